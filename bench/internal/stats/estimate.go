// Package stats turns noisy samples into estimates with intervals, and holds the one rule for whether a difference is real.
//
// [Paired] is for rounds in which two sides took turns, [Unpaired] for samples that were taken apart, and
// [MedianInterval] for one series by itself. [Judge] gives the verdict on any ratio.
package stats

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/tourbench/tourbench/bench/internal/record"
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

// Covering stretches the interval to hold another.
func (e Estimate) Covering(other Estimate) Estimate {
	return Estimate{e.Value, min(e.Low, other.Low), max(e.High, other.High)}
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

// Allowing adds to each end a fraction by which the value may be off, unseen by its samples.
func (e Estimate) Allowing(fraction float64) Estimate {
	return Estimate{e.Value, e.Low / (1 + fraction), e.High * (1 + fraction)}
}

// Joined adds an independent error, which may reach some fraction, to each end. Such errors add as their squares.
func (e Estimate) Joined(fraction float64) Estimate {
	below := math.Hypot(math.Log(e.Value/e.Low), math.Log1p(fraction))
	above := math.Hypot(math.Log(e.High/e.Value), math.Log1p(fraction))
	return Estimate{e.Value, e.Value * math.Exp(-below), e.Value * math.Exp(above)}
}

// Spread is the larger relative distance from centre to an end of the interval.
func (e Estimate) Spread(centre float64) float64 { return max(e.High/centre, centre/e.Low) - 1 }

// Median is the median of values, which it leaves in their order. It is 0 if there are none.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return sorted[(len(sorted)-1)/2]/2 + sorted[len(sorted)/2]/2
}

// MedianInterval estimates the median of positive values, of which there must be one. The interval comes
// from order statistics. With too few values for that it covers their range and a t-interval of their logarithms.
func MedianInterval(values []float64, alpha float64) Estimate {
	sample := benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
	summary := benchmath.AssumeNothing.Summary(sample, 1-alpha)
	if !math.IsInf(summary.Lo, 0) && !math.IsInf(summary.Hi, 0) {
		return Estimate{summary.Center, summary.Lo, summary.Hi}
	}
	logs := make([]float64, len(values))
	for i, value := range values {
		logs[i] = math.Log(value)
	}
	normal := trimmedMean(logs).interval(alpha)
	return Estimate{summary.Center, min(normal.Low, slices.Min(values)), max(normal.High, slices.Max(values))}
}

// Ratio is a/b, where equal values give 1 even if they are 0.
func Ratio(a, b float64) float64 {
	if a == b {
		return 1
	}
	return a / b
}

// Over divides by another estimate. Its interval holds every quotient of the two.
func (e Estimate) Over(other Estimate) Estimate {
	return Estimate{e.Value / other.Value, e.Low / other.High, e.High / other.Low}
}

// OverIndependent is Over for an estimate whose error is independent. Such errors add as their squares.
func (e Estimate) OverIndependent(other Estimate) Estimate {
	value := e.Value / other.Value
	below := math.Hypot(math.Log(e.Value/e.Low), math.Log(other.High/other.Value))
	above := math.Hypot(math.Log(e.High/e.Value), math.Log(other.Value/other.Low))
	return Estimate{value, value * math.Exp(-below), value * math.Exp(above)}
}

// Finite returns nil for a value that JSON cannot hold.
func Finite(value float64) *float64 {
	if math.IsInf(value, 0) || math.IsNaN(value) {
		return nil
	}
	return &value
}

// Stored is the ratio of a change that was measured, and stored with Finite.
func Stored(c record.Change) Estimate {
	figure := func(value *float64) float64 { return *cmp.Or(value, new(math.Inf(1))) }
	return Estimate{Value: figure(c.Ratio), Low: figure(c.Low), High: figure(c.High)}
}
