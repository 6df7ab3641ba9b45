package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A mean is an estimate of a logarithm, with what Student's interval needs.
type mean struct {
	value float64
	// variance is that of the estimate, and not of the values behind it.
	variance float64
	// freedom is the degrees of freedom of that variance.
	freedom float64
}

// plus adds an independent estimate. The degrees of freedom are Welch and Satterthwaite's.
func (m mean) plus(other mean) mean {
	sum := mean{m.value + other.value, m.variance + other.variance, m.freedom + other.freedom}
	if sum.variance > 0 {
		sum.freedom = sum.variance * sum.variance / (m.variance*m.variance/m.freedom + other.variance*other.variance/other.freedom)
	}
	return sum
}

// pooled joins independent estimates of one value, each weighted by its precision. If they disagree by more than their
// variances allow, its own grows to match, as Birge proposed.
func pooled(estimates []mean) mean {
	var values, weights []float64
	var freedom float64
	for _, m := range estimates {
		values, weights = append(values, m.value), append(weights, 1/m.variance)
		freedom += m.freedom
	}
	scatter := stat.PopVariance(values, weights) / float64(max(1, len(values)-1))
	return mean{stat.Mean(values, weights), max(1/floats.Sum(weights), scatter), freedom}
}

// interval leaves the logarithms behind.
func (m mean) interval(alpha float64) Estimate {
	if m.freedom < 1 {
		return Unbounded(math.Exp(m.value))
	}
	margin := distuv.StudentsT{Sigma: 1, Nu: m.freedom}.Quantile(1-alpha/2) * math.Sqrt(m.variance)
	return Estimate{math.Exp(m.value), math.Exp(m.value - margin), math.Exp(m.value + margin)}
}

// trimmedMean leaves out the highest and the lowest quarter, since most processes agree closely and a few are far off.
// Its variance is Tukey and McLaughlin's.
func trimmedMean(values []float64) mean {
	const fewestToTrim = 8 // below that, trimming costs more freedom than it saves
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	kept := sorted
	if n >= fewestToTrim {
		kept = sorted[n/4 : n-n/4]
	}
	if len(kept) < 2 {
		return mean{value: stat.Mean(kept, nil)}
	}
	winsorised := make([]float64, n)
	for i, value := range sorted {
		winsorised[i] = min(max(value, kept[0]), kept[len(kept)-1])
	}
	k := float64(len(kept))
	return mean{stat.Mean(kept, nil), variance(winsorised) * float64(n-1) / (k * (k - 1)), k - 1}
}

// variance is 0 for fewer than two values.
func variance(values []float64) float64 {
	if len(values) < 2 {
		return 0
	}
	return max(0, stat.Variance(values, nil))
}

// NoiseVariance is the variance of values in a row, from the differences between neighbours, as von Neumann proposed.
// A trend, such as a cache that fills, is then no noise.
func NoiseVariance(values []float64) float64 {
	var squares float64
	for i := 1; i < len(values); i++ {
		step := values[i] - values[i-1]
		squares += step * step
	}
	return squares / float64(2*max(1, len(values)-1))
}

// GeometricMean is 1 for no values.
func GeometricMean(values []float64) float64 {
	if len(values) == 0 {
		return 1
	}
	return stat.GeometricMean(values, nil)
}
