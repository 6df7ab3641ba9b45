package stats

import (
	"math"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// LeastRounds is the number of rounds before the first look at a ratio.
const LeastRounds = 6

// Due reports whether it is time for a look after so many rounds: every third from 6 to 24, and then every sixth.
func Due(rounds int) bool {
	return rounds >= LeastRounds && rounds%3 == 0 && (rounds <= 24 || rounds%6 == 0)
}

// A Question asks whether one of so many rows has changed by more than a threshold.
type Question struct {
	Threshold float64
	Rows      int
	// SizeError is the share of a change by which its size may be off, however many rounds agree.
	SizeError float64
}

// A Finding is the answer so far. Its ratios are of costs, new over old.
type Finding struct {
	// Ratio has the row's own interval, at OwnLevel.
	Ratio   Estimate
	Verdict record.Verdict
	// Regression is a change for the worse that is real and past the threshold.
	Regression bool
	// Leans says that the row by itself looks like a regression, though among so many rows that may be luck.
	Leans bool
	// Bounded says that the row is undecided, but does not lean and is not badly slower.
	Bounded bool
	// Settled says that more rounds would hardly change it.
	Settled bool
	// Shortfall is roughly how many times as many rounds would settle it.
	Shortfall float64
}

const (
	// OwnLevel is the confidence of a row's own interval. Many rows do not make it easier to call one the same wrongly.
	OwnLevel = 0.98
	// looksAllowedFor pays for looking again and again. Later looks share most of their rounds, so they count for less than one each.
	looksAllowedFor = 5
)

// TimeSizeError is the SizeError of a time. A neighbour on the core slows some work by half and other work not at all,
// turns add up to a tenth to code that allocates, and changed code falls otherwise on cache lines than in an ordinary build.
// None of that makes a change out of nothing.
const TimeSizeError = 0.4

// mostSizeError is the most by which that can put a ratio off, as a share of it. Those effects do not grow with a large change.
const mostSizeError = 0.15

// Bound is the slowdown that an undecided row must rule out: a quarter, or twice the threshold if that is more.
func (q Question) Bound() float64 { return max(0.25, 2*q.Threshold) }

// Look judges rounds that are looked at again and again, given their interval for any chance of error.
func (q Question) Look(interval func(alpha float64) Estimate) Finding {
	return q.find(interval(1-OwnLevel), interval(Alpha/looksAllowedFor/float64(max(1, q.Rows))))
}

// LookOnce is Look for stored samples. They are few, so a row's own interval is at 95%.
func (q Question) LookOnce(interval func(alpha float64) Estimate) Finding {
	return q.find(interval(Alpha), interval(Alpha/float64(max(1, q.Rows))))
}

// find claims a difference only from the interval with Bonferroni's correction, so that identical code fails a whole
// comparison at most one time in twenty.
func (q Question) find(sampled, corrected Estimate) Finding {
	own := q.withSizeError(sampled)
	f := Finding{Ratio: own, Verdict: Judge(corrected, q.Threshold)}
	f.Regression = f.Verdict == record.Worse && own.Value > 1+q.Threshold
	if !f.Verdict.IsDifference() && own.Spread(1) <= q.Threshold {
		f.Verdict = record.Same
	}
	f.Leans = !f.Regression && own.Value > 1+q.Threshold && sampled.Low > 1
	f.Bounded = f.Verdict == record.Undecided && !f.Leans && own.High <= 1+q.Bound()
	isClearOfThreshold := sampled.High < 1/(1+q.Threshold) || sampled.Low > 1+q.Threshold || sampled.Spread(1) <= q.Threshold
	f.Settled = f.Verdict != record.Undecided && isClearOfThreshold

	// An interval shrinks with the square root of the rounds.
	timesTooWide := func(e Estimate, room float64) float64 { return math.Pow(math.Log(e.High/e.Low)/2/room, 2) }
	change, limit := math.Abs(math.Log(own.Value)), math.Log1p(q.Threshold)
	f.Shortfall = timesTooWide(sampled, max(math.Abs(change-limit), limit/4, 1e-4))
	if change > limit {
		f.Shortfall = max(f.Shortfall, timesTooWide(corrected, change))
	}
	return f
}

func (q Question) withSizeError(ratio Estimate) Estimate {
	smaller := min(ratio.Value, 1/ratio.Value)
	if q.SizeError == 0 || smaller == 0 {
		return ratio
	}
	return ratio.Joined(min(q.SizeError*(1-smaller), mostSizeError))
}

// WantsWhole reports whether another whole round would narrow the interval more than short rounds that take as long.
// A whole round costs so many short ones.
func WantsWhole(rounds []Observation, cost float64) bool {
	s := summarise(rounds)
	switch {
	case s.wholeRounds == 0:
		return true
	case s.layouts < fewestLayouts:
		return false
	case s.shortRoundsMislead():
		return true
	case !s.hasHeads: // the interval must hold the whole rounds, which short ones cannot change
		own := s.heads.interval(1 - OwnLevel)
		return math.Exp(s.wholes.value) < own.Low || math.Exp(s.wholes.value) > own.High
	}
	fromWhole := s.excess.variance / float64(s.wholeRounds+1)
	fromShort := s.heads.variance * cost / (float64(len(rounds)) + cost)
	return fromWhole > fromShort
}
