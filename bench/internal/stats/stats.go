// Package stats turns noisy samples into estimates with intervals, and holds the one rule for
// whether a difference is real.
package stats

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"
	"gonum.org/v1/gonum/stat"
)

// Alpha is the chance of a wrong interval that a whole family of comparisons may have.
const Alpha = 0.05

// An Estimate is a positive value with an interval. If the samples cannot earn the confidence
// that was asked for, the interval runs from 0 to infinity.
type Estimate struct{ Value, Low, High float64 }

// Exactly is an estimate with no doubt in it.
func Exactly(value float64) Estimate { return Estimate{value, value, value} }

// Unbounded is an estimate with no interval.
func Unbounded(value float64) Estimate { return Estimate{value, 0, math.Inf(1)} }

func (e Estimate) exp() Estimate {
	return Estimate{math.Exp(e.Value), math.Exp(e.Low), math.Exp(e.High)}
}

// Bounded reports whether the estimate has an interval.
func (e Estimate) Bounded() bool { return e.Low > 0 || !math.IsInf(e.High, 1) }

// Inverse is the estimate of 1 over the value.
func (e Estimate) Inverse() Estimate { return Estimate{1 / e.Value, 1 / e.High, 1 / e.Low} }

// Scaled multiplies the value and its interval.
func (e Estimate) Scaled(factor float64) Estimate {
	return Estimate{e.Value * factor, e.Low * factor, e.High * factor}
}

// Around gives the estimate another value, and stretches the interval to lie round both.
func (e Estimate) Around(value float64) Estimate {
	moved := e.Scaled(value / e.Value)
	return Estimate{value, min(e.Low, moved.Low), max(e.High, moved.High)}
}

// Widened stretches the interval to at least a fraction on either side.
func (e Estimate) Widened(fraction float64) Estimate {
	return Estimate{e.Value, min(e.Low, e.Value/(1+fraction)), max(e.High, e.Value*(1+fraction))}
}

// Allowing adds to each end a fraction by which the value may be off, unseen by its samples.
func (e Estimate) Allowing(fraction float64) Estimate {
	return Estimate{e.Value, e.Low / (1 + fraction), e.High * (1 + fraction)}
}

// Spread is the larger relative distance from centre to an end of the interval.
func (e Estimate) Spread(centre float64) float64 { return max(e.High/centre, centre/e.Low) - 1 }

// Middle is the median of values, which it leaves in their order. It is 0 if there are none.
func Middle(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return sorted[(len(sorted)-1)/2]/2 + sorted[len(sorted)/2]/2
}

// MiddleHalf is the mean of values without their lowest and their highest quarter.
func MiddleHalf(values []float64) float64 {
	sorted, quarter := slices.Sorted(slices.Values(values)), (len(values)+1)/4
	return stat.Mean(sorted[quarter:len(sorted)-quarter], nil)
}

// Median estimates the median of positive values, of which there must be one. The interval comes
// from order statistics. With too few values for that it covers their range and a t-interval of their logarithms.
func Median(values []float64, alpha float64) Estimate {
	sample := benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
	summary := benchmath.AssumeNothing.Summary(sample, 1-alpha)
	if !math.IsInf(summary.Lo, 0) && !math.IsInf(summary.Hi, 0) {
		return Estimate{summary.Center, summary.Lo, summary.Hi}
	}
	logs := make([]float64, len(values))
	for i, value := range values {
		logs[i] = math.Log(value)
	}
	normal := trimmedMean(logs, alpha).exp()
	return Estimate{summary.Center, min(normal.Low, slices.Min(values)), max(normal.High, slices.Max(values))}
}

// Paired estimates a/b from samples taken in pairs, as the median of their ratios. A pair with a 0
// in it is left out, and if none remains the estimate is 1, without an interval.
func Paired(a, b []float64, alpha float64) Estimate {
	var ratios []float64
	for i := range min(len(a), len(b)) {
		if a[i] > 0 && b[i] > 0 {
			ratios = append(ratios, a[i]/b[i])
		}
	}
	if len(ratios) == 0 {
		return Unbounded(1)
	}
	return Median(ratios, alpha)
}

// Ratio is a/b, where equal values give 1 even if they are 0.
func Ratio(a, b float64) float64 {
	if a == b {
		return 1
	}
	return a / b
}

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
		return Unbounded(Middle(ratios))
	}
	pairs := float64(len(ratios))
	deviation := math.Sqrt(pairs * float64(len(a)+len(b)+1) / 12)
	cut := max(0, int(math.Floor(pairs/2-math.Sqrt2*math.Erfinv(1-alpha)*deviation-0.5)))
	return Estimate{Middle(ratios), ratios[cut], ratios[len(ratios)-1-cut]}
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
