package verdict

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// LeastRounds is the number of rounds before a Sequence first looks at its ratios.
const LeastRounds = 6

// A Sequence estimates a ratio while its rounds come in, and may be stopped at any look.
//
// Looking again and again would find a difference by luck in the end. So the chance of error is
// shared out: the first look gets half of it, the second a sixth, the third a twelfth, and so on.
// The look at the end of the budget gets all that is left.
type Sequence struct {
	Alpha   float64 // for all the looks together
	Layouts int     // round r is taken under link layout r % Layouts
	looks   int
}

// Due reports whether it is time for a look after so many rounds: 6, 12, 24, and so on.
func (s *Sequence) Due(rounds int) bool { return rounds >= LeastRounds<<s.looks }

// Look estimates the ratio from those of the rounds so far. Rounds under one layout share its
// luck, so they count as one observation.
func (s *Sequence) Look(ratios []float64, last bool) Estimate {
	s.looks++
	share := 1 / float64(s.looks*(s.looks+1))
	if last {
		share = 1 / float64(s.looks)
	}
	logs := make([][]float64, min(s.Layouts, len(ratios)))
	for round, ratio := range ratios {
		logs[round%s.Layouts] = append(logs[round%s.Layouts], math.Log(ratio))
	}
	var byLayout []float64
	for _, own := range logs {
		byLayout = append(byLayout, Middle(own))
	}
	return trimmedMean(byLayout, s.Alpha*share).exp()
}

// trimmedMean leaves out the highest and the lowest sixth of the values, once there are enough,
// so that one disturbed round does not spoil the rest. The interval is Tukey and McLaughlin's.
func trimmedMean(values []float64, alpha float64) Estimate {
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	trim := 0
	if n >= 2*LeastRounds {
		trim = n / 6
	}
	kept := sorted[trim : n-trim]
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
