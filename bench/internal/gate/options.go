package gate

import (
	"regexp"
	"slices"
	"time"

	"golang.org/x/perf/benchunit"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/turns"
)

// Options say how to compare. All but the first three are for revisions.
type Options struct {
	Threshold float64 // a fraction
	Rules     []Rule
	Gate      []string // the units that can fail; the time if it is empty

	// Target has the package, from the module's root, and how to build and run it.
	build.Target
	Prepare             string // a shell command for each checkout
	Variants            [2]Variant
	BenchmarksFromNew   bool
	All                 bool                 // time even what the change cannot reach
	Only                func(record.ID) bool // if it is set, it chooses the benchmarks
	OnlyReached         bool                 // do not even run what the change cannot reach
	Rounds, FirstLayout int                  // as for a turns.Contest
	Sieve               turns.Sieve
	Repeats             int // as for a turns.Contest
	Budget              time.Duration
	LostBudget          time.Duration // as for a turns.Contest

	Explained int  // the most regressions to explain
	Profiled  bool // even those that their statements explain
	Unsampled bool // none of them
	Progress  func(label string) func(done float64)
	Notify    func(message string)
}

// A Rule gives the benchmarks that match a threshold of their own.
type Rule struct {
	Match     *regexp.Regexp
	Threshold float64
}

// A Variant is what one side has that the other need not.
type Variant struct{ Env, Flags []string }

func (v Variant) equals(other Variant) bool {
	return slices.Equal(v.Env, other.Env) && slices.Equal(v.Flags, other.Flags)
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

func (o Options) gatedUnits() []string {
	if len(o.Gate) == 0 {
		return []string{record.TimeUnit}
	}
	return o.Gate
}

func (o Options) gates(unit string) bool {
	return slices.ContainsFunc(o.gatedUnits(), func(gated string) bool { return sameUnit(gated, unit) })
}

// sameUnit takes ns/op for sec/op, and MB/s for B/s.
func sameUnit(a, b string) bool {
	_, a = benchunit.Tidy(1, a)
	_, b = benchunit.Tidy(1, b)
	return a == b
}
