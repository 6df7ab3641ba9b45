package stats

import (
	"math"
	"slices"
)

// Unpaired estimates a/b from independent samples that are not negative: the Hodges-Lehmann
// estimate, with the Mann-Whitney interval in its normal approximation.
func Unpaired(a, b []float64, alpha float64) Estimate {
	a, b = thin(a), thin(b)
	var ratios []float64
	for _, x := range a {
		for _, y := range b {
			ratios = append(ratios, Ratio(x, y))
		}
	}
	slices.Sort(ratios)
	if chanceOfFallingApart(len(a), len(b)) > alpha {
		return Unbounded(Median(ratios))
	}
	pairs := float64(len(ratios))
	deviation := math.Sqrt(pairs * float64(len(a)+len(b)+1) / 12)
	cut := max(0, int(math.Floor(pairs/2-math.Sqrt2*math.Erfinv(1-alpha)*deviation-0.5)))
	return Estimate{Median(ratios), ratios[cut], ratios[len(ratios)-1-cut]}
}

// chanceOfFallingApart is how often all the samples of one side lie above all those of the other, by luck alone.
func chanceOfFallingApart(n, m int) float64 {
	chance := 2.0
	for i := range m {
		chance *= float64(i+1) / float64(n+i+1)
	}
	return chance
}

// SamplesNeeded is the least number a side with which Unpaired gives an interval.
func SamplesNeeded(alpha float64) int {
	n := 1
	for chanceOfFallingApart(n, n) > alpha {
		n++
	}
	return n
}

// thin keeps evenly spaced order statistics of a large sample, which bounds the number of pairs.
func thin(values []float64) []float64 {
	const most = 500
	if len(values) <= most {
		return values
	}
	sorted, kept := slices.Sorted(slices.Values(values)), make([]float64, most)
	for i := range kept {
		kept[i] = sorted[(2*i+1)*len(sorted)/(2*most)]
	}
	return kept
}

// FromFewSamples estimates a/b from two samples a side or more, which can only show a change far beyond any noise.
func FromFewSamples(a, b []float64) Estimate {
	value := Ratio(Median(a), Median(b))
	if min(len(a), len(b)) < 2 {
		return Unbounded(value)
	}
	return Estimate{value, Ratio(slices.Min(a), slices.Max(b)) / worstNoise, Ratio(slices.Max(a), slices.Min(b)) * worstNoise}
}
