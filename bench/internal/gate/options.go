// Package gate sets new results against old, and says whether they may pass.
//
// Each side becomes a record.Set: [Stored] is given two, and [Measure] takes them from the [Sides] that [Builds] has made
// of two revisions. pairs.go matches their benchmarks, rows.go judges each unit of each pair, and outcome.go sums the rows up.
package gate

import (
	"regexp"
	"slices"
	"time"

	"golang.org/x/perf/benchunit"

	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
)

// Options say how to judge, and how to measure.
type Options struct {
	// Threshold is the least change that matters, as a fraction.
	Threshold float64
	Rules     []Rule
	// CountThreshold, if it is set, is that of allocations and their bytes.
	CountThreshold float64
	// Gate has the units that can fail. If it is empty, that is the time.
	Gate []string
	// Strict lets no undecided row pass.
	Strict bool

	// Sampling is how the rounds are taken. If it has no Budget, that follows the rows.
	Sampling sampler.Comparison
	// BudgetPerRow is for each benchmark that is timed.
	BudgetPerRow time.Duration
	// Only chooses the benchmarks, if it is set.
	Only func(record.ID) bool
	// GHz is the core's clock, by which a benchmark that does nothing is known.
	GHz float64
	// Explained is the most regressions to explain, and the most improvements.
	Explained int
	Profiles  profile.Sampling
	Progress  func(label string) func(done float64)
}

// A Rule gives the benchmarks that match a threshold of their own.
type Rule struct {
	Match     *regexp.Regexp
	Threshold float64
}

// threshold is that of the last rule to match.
func (o Options) threshold(benchmark string) float64 {
	for _, rule := range slices.Backward(o.Rules) {
		if rule.Match.MatchString(benchmark) || rule.Match.MatchString("Benchmark"+benchmark) {
			return rule.Threshold
		}
	}
	return o.Threshold
}

// GatedUnits are those that can fail.
func (o Options) GatedUnits() []string {
	if len(o.Gate) == 0 {
		return []string{record.TimeUnit}
	}
	return o.Gate
}

func (o Options) gates(unit string) bool {
	return slices.ContainsFunc(o.GatedUnits(), func(gated string) bool { return sameUnit(gated, unit) })
}

// sameUnit takes ns/op for sec/op, and MB/s for B/s.
func sameUnit(a, b string) bool {
	_, a = benchunit.Tidy(1, a)
	_, b = benchunit.Tidy(1, b)
	return a == b
}
