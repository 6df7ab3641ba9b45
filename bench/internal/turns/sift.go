package turns

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// A Sieve ends the matches that show no sign of a difference, where only differences are wanted.
// That can lose a real one on a noisy host, but never claims a false one.
type Sieve int

// The sieves.
const (
	NoSieve Sieve = iota
	// Screening looks after every round, and does without the referee. What it leaves must be confirmed.
	Screening
	// Confirming looks after every third round.
	Confirming
)

const siftedRounds = 3

func (s Sieve) dismisses(m *Match) bool {
	rounds := len(m.Rounds)
	isDue := rounds > 0 && (s == Screening || s == Confirming && rounds%siftedRounds == 0)
	if !isDue {
		return false
	}
	for unit := range m.Rounds[0][New].Values {
		if m.mayDifferIn(unit) {
			return false
		}
	}
	return true
}

func (m *Match) mayDifferIn(unit string) bool {
	const shareOfThreshold, standardErrors = 0.6, 1.5
	logs := make([]float64, len(m.Rounds))
	for i, round := range m.Rounds {
		before, after := round[Old].Values[unit], round[New].Values[unit]
		if unit == record.AllocsUnit || unit == record.BytesUnit { // which may be 0
			before, after = max(before, 0.5), max(after, 0.5)
		}
		if before != after {
			logs[i] = math.Log(after / before)
		}
	}
	mean, deviation := stat.MeanStdDev(logs, nil)
	isSmall := math.Abs(mean) <= math.Log1p(shareOfThreshold*m.Threshold)
	isScattered := len(logs) >= siftedRounds && math.Abs(mean) < standardErrors*stat.StdErr(deviation, float64(len(logs)))
	return !isSmall && !isScattered
}
