package stats

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// LeastRounds is the number of rounds before the first look at a ratio.
const LeastRounds = 6

// Due reports whether it is time for a look after so many rounds: every third from 6 to 24, and then every twelfth.
func Due(rounds int) bool {
	return rounds >= LeastRounds && rounds%3 == 0 && (rounds <= 24 || rounds%12 == 0)
}

// An Observation is one round's ratio of costs, new over old, and the link layout that it was taken under.
type Observation struct {
	Ratio  float64
	Layout int
}

// A Finding is what the rounds so far say of a ratio of costs.
type Finding struct {
	Ratio      Estimate // with the interval that the verdict rests on
	Verdict    Verdict
	Regression bool
	Settled    bool    // more rounds would hardly change it
	Shortfall  float64 // roughly how many times as many rounds would settle it
}

// A Question asks whether one of so many rows has changed by more than a threshold.
type Question struct {
	Threshold float64
	Rows      int
}

const (
	// ownAlpha is for calling one row the same. Many rows do not make that easier to do wrongly.
	ownAlpha = 0.02
	// looksAllowedFor pays for looking again and again. Later looks share most of their rounds, so they count for less than one each.
	looksAllowedFor = 5
)

// Look judges the rounds so far. If there are several accounts of the same rounds, its intervals cover them all.
//
// A difference is claimed only from an interval that allows for every row and every look, so that
// identical code fails a whole comparison at most one time in twenty.
func (q Question) Look(accounts ...[]Observation) Finding {
	own := covering(accounts, ownAlpha)
	claimed := covering(accounts, Alpha/looksAllowedFor/float64(max(1, q.Rows)))

	f := Finding{Ratio: claimed, Verdict: Judge(claimed, q.Threshold), Regression: Regressed(claimed, q.Threshold)}
	isClaimed := f.Verdict == Worse || f.Verdict == Better
	if !isClaimed && own.Spread(1) <= q.Threshold {
		f.Ratio, f.Verdict = own, Same
	}
	f.Settled = f.Verdict != Undecided && Settled(own, q.Threshold)

	change, limit := math.Abs(math.Log(own.Value)), math.Log1p(q.Threshold)
	f.Shortfall = math.Pow(math.Log(own.High/own.Low)/2/(change-limit), 2)
	if change > limit {
		f.Shortfall = max(f.Shortfall, math.Pow(math.Log(claimed.High/claimed.Low)/2/change, 2))
	}
	return f
}

func covering(accounts [][]Observation, alpha float64) Estimate {
	all := estimate(accounts[0], alpha)
	for _, other := range accounts[1:] {
		e := estimate(other, alpha)
		all.Low, all.High = min(all.Low, e.Low), max(all.High, e.High)
	}
	return all
}

// estimate counts the rounds under one layout as one observation, since they share its luck.
func estimate(rounds []Observation, alpha float64) Estimate {
	logs := map[int][]float64{}
	for _, o := range rounds {
		logs[o.Layout] = append(logs[o.Layout], math.Log(o.Ratio))
	}
	var byLayout []float64
	for _, layout := range slices.Sorted(maps.Keys(logs)) {
		byLayout = append(byLayout, Middle(logs[layout]))
	}
	const fewest = 4
	if len(byLayout) < fewest {
		return Unbounded(math.Exp(Middle(byLayout)))
	}
	return trimmedMean(byLayout, alpha).exp()
}

// Trimmed is how many of so many values are left out at each end.
func Trimmed(values int) int {
	const fewest = 9
	if values < fewest {
		return 0
	}
	return values / 6
}

// trimmedMean leaves out the highest and the lowest values, so that one disturbed round does not
// spoil the rest. The interval is Tukey and McLaughlin's.
func trimmedMean(values []float64, alpha float64) Estimate {
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	kept := sorted[Trimmed(n) : n-Trimmed(n)]
	centre := stat.Mean(kept, nil)
	if len(kept) < 2 {
		return Estimate{centre, math.Inf(-1), math.Inf(1)}
	}
	winsorised := make([]float64, n)
	for i, value := range sorted {
		winsorised[i] = min(max(value, kept[0]), kept[len(kept)-1])
	}
	k := float64(len(kept))
	standardError := math.Sqrt(stat.Variance(winsorised, nil) * float64(n-1) / (k * (k - 1)))
	margin := distuv.StudentsT{Sigma: 1, Nu: k - 1}.Quantile(1-alpha/2) * standardError
	return Estimate{centre, centre - margin, centre + margin}
}
