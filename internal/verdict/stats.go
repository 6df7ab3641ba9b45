// Package verdict turns noisy timings into medians and ratios with distribution-free intervals.
package verdict

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"
)

// Alpha is the chance of a wrong interval that a whole family of comparisons may have.
const Alpha = 0.05

// An Estimate is a value with an interval. If the samples are too few for the confidence that was
// asked for, the interval is the widest that they give, and Confidence is what that earns.
type Estimate struct {
	Value, Low, High float64
	Confidence       float64
}

func (e Estimate) exp() Estimate {
	return Estimate{math.Exp(e.Value), math.Exp(e.Low), math.Exp(e.High), e.Confidence}
}

// Spread is the larger relative distance from centre to an end of the interval.
func (e Estimate) Spread(centre float64) float64 { return max(e.High/centre, centre/e.Low) - 1 }

// Median estimates the median of values, which it leaves in their order. There must be one.
func Median(values []float64, alpha float64) Estimate {
	sample := benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
	summary := benchmath.AssumeNothing.Summary(sample, 1-alpha)
	if math.IsInf(summary.Lo, 0) || math.IsInf(summary.Hi, 0) {
		return Estimate{summary.Center, sample.Values[0], sample.Values[len(values)-1], 1 - math.Ldexp(1, 1-len(values))}
	}
	return Estimate{summary.Center, summary.Lo, summary.Hi, summary.Confidence}
}

// Paired estimates a/b from samples taken in pairs, as the median of the log ratios.
func Paired(a, b []float64, alpha float64) Estimate {
	logs := make([]float64, min(len(a), len(b)))
	for i := range logs {
		logs[i] = math.Log(a[i] / b[i])
	}
	return Median(logs, alpha).exp()
}

// Unpaired estimates a/b from independent samples: the Hodges-Lehmann estimate, with the
// Mann-Whitney interval in its normal approximation.
func Unpaired(a, b []float64, alpha float64) Estimate {
	a, b = thin(a), thin(b)
	var logs []float64
	for _, x := range a {
		for _, y := range b {
			logs = append(logs, math.Log(x/y))
		}
	}
	slices.Sort(logs)
	pairs, n := float64(len(logs)), len(logs)
	deviation := math.Sqrt(pairs * float64(len(a)+len(b)+1) / 12)
	e := Estimate{Value: (logs[(n-1)/2] + logs[n/2]) / 2, Confidence: 1 - alpha}
	cut := int(math.Floor(pairs/2 - math.Sqrt2*math.Erfinv(1-alpha)*deviation - 0.5))
	if cut < 0 { // the whole range misses only if the two samples fall apart by chance
		cut, e.Confidence = 0, 2
		for i := range b {
			e.Confidence *= float64(i+1) / float64(len(a)+i+1)
		}
		e.Confidence = 1 - e.Confidence
	}
	e.Low, e.High = logs[cut], logs[n-1-cut]
	return e.exp()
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
