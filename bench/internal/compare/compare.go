// Package compare sets new results against old: from run folders, Go benchmark files or git revisions.
package compare

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/perf/benchunit"

	"github.com/tourbench/tourbench/bench/internal/benchtext"
	"github.com/tourbench/tourbench/bench/internal/verdict"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/human"
)

// Options say how to compare. All but the first two are for revisions.
type Options struct {
	Threshold float64  // a fraction
	Gate      []string // the units that can fail; the time if it is empty

	Package  string // that holds the benchmarks, from the module's root
	Bench    string // as for go test -bench
	Flags    []string
	RunEnv   []string
	Budget   time.Duration
	Profiled int // the most regressions to profile
	Progress func(label string) func(done float64)
	Notify   func(message string)
}

// A Row is one benchmark in one unit.
type Row struct {
	Name, Unit string
	Old, New   float64
	Ratio      verdict.Estimate // new over old
	Samples    int              // on the side that has fewer
	Verdict    verdict.Verdict
	Regression bool
	Gated      bool
	Fault      string // a wrong count or a failure, in place of figures
	Work       string // how the benchmark's work changed, if it counts any

	pair *pair
}

// A Comparison is the rows, and what to bear in mind about them.
type Comparison struct {
	Options
	Sides       [2]string
	Rows        []*Row
	Warnings    []string
	Differences []Difference

	sides      [2]*side
	pairs      []*pair
	alternated []string          // the benchmarks that could not share a core
	lacking    map[string]string // for each unit that a side lacks, the first benchmark to lack it
	needed     int               // samples a side, if there were too few to decide anything
}

// Run compares two stored results, or two revisions. An error means that there was nothing to compare.
func Run(ctx context.Context, before, after string, o Options) (*Comparison, error) {
	c := &Comparison{Options: o, Sides: [2]string{before, after}}
	var err error
	switch {
	case before == "-" && after == "-":
		err = errors.New("only one side can be standard input")
	case isStored(before) && isStored(after):
		err = c.stored()
	case isStored(before) && before != ".":
		err = notStored(after)
	case isStored(after) && after != ".":
		err = notStored(before)
	default:
		err = c.revisions(ctx)
	}
	if err != nil {
		return nil, err
	}
	return c, c.checkGate()
}

func isStored(argument string) bool {
	info, err := os.Stat(argument)
	if err != nil || !info.IsDir() {
		return err == nil || argument == "-"
	}
	return storedIn(argument) != ""
}

func notStored(argument string) error {
	return fmt.Errorf("%s is not a run folder or a benchmark file, as the other side is", argument)
}

func (c *Comparison) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(c.Warnings, warning) {
		c.Warnings = append(c.Warnings, warning)
	}
}

// gates takes ns/op for sec/op, and MB/s for B/s.
func (o Options) gates(unit string) bool {
	if len(o.Gate) == 0 {
		return unit == benchtext.TimeUnit
	}
	return slices.ContainsFunc(o.Gate, func(gated string) bool { return sameUnit(gated, unit) })
}

func sameUnit(a, b string) bool {
	_, a = benchunit.Tidy(1, a)
	_, b = benchunit.Tidy(1, b)
	return a == b
}

// checkGate refuses to pass on a unit that nothing was compared in.
func (c *Comparison) checkGate() error {
	if c.count(func(r *Row) bool { return r.Fault != "" }) > 0 {
		return nil
	}
	var units []string
	for _, row := range c.Rows {
		if !slices.Contains(units, row.Unit) {
			units = append(units, row.Unit)
		}
	}
	for _, gated := range c.Gate {
		if !slices.ContainsFunc(units, func(unit string) bool { return sameUnit(unit, gated) }) {
			return fmt.Errorf("--gate names %s, but the two sides share only %s", gated, human.List(units))
		}
	}
	if c.count(func(r *Row) bool { return r.Gated }) == 0 {
		c.warn("no benchmark reports a time, so nothing can fail: choose from %s with --gate", human.List(units))
	}
	return nil
}

// alpha shares the chance of a false alarm among the rows that can fail, and again among those of each other unit.
func (c *Comparison) alpha(unit string) float64 {
	rows := 0
	for _, p := range c.pairs {
		for _, other := range p.units() {
			if other == unit || c.gates(unit) && c.gates(other) {
				rows++
			}
		}
	}
	return verdict.Alpha / float64(max(1, rows))
}

// addRows judges each unit of each pair. estimate gives the ratio for values that vary.
func (c *Comparison) addRows(estimate func(p *pair, unit string, alpha float64) verdict.Estimate) {
	alphas := map[string]float64{}
	for _, p := range c.pairs {
		if fault := p.fault(); fault != "" {
			c.Rows = append(c.Rows, &Row{Name: p.label, Unit: benchtext.TimeUnit, Fault: fault, Gated: true, pair: p})
			continue
		}
		for _, unit := range p.units() {
			before, after := p.old.Values[unit], p.new.Values[unit]
			row := &Row{
				Name: p.label, Unit: unit, Old: verdict.Middle(before), New: verdict.Middle(after),
				Samples: min(len(before), len(after)), Gated: c.gates(unit), pair: p,
			}
			if alphas[unit] == 0 {
				alphas[unit] = c.alpha(unit)
			}
			switch {
			case c.isExact(unit, before, after):
				row.Ratio = verdict.Exactly(verdict.Ratio(row.New, row.Old))
			case min(slices.Min(before), slices.Min(after)) < 0:
				row.Ratio = verdict.Unbounded(1)
				c.warn("%s has negative values in %s, which have no ratio", p.label, unit)
			default:
				row.Ratio = estimate(p, unit, alphas[unit])
			}
			c.judge(row)
			c.Rows = append(c.Rows, row)
		}
	}
}

func (c *Comparison) judge(row *Row) {
	// The figures of a row must agree, so one side follows from the other and the ratio.
	if row.Old > 0 && row.New > 0 && row.Ratio.Value > 0 && row.Ratio.Low != row.Ratio.High {
		row.New = row.Old * row.Ratio.Value
	}
	cost := row.Ratio
	if c.sides[0].HigherIsBetter(row.Unit) || c.sides[1].HigherIsBetter(row.Unit) {
		cost = cost.Inverse()
	}
	row.Verdict = verdict.Judge(cost, c.Threshold)
	row.Regression = row.Gated && verdict.Regressed(cost, c.Threshold)
	if row.Unit == benchtext.TimeUnit {
		row.Work = row.pair.work()
	}
}

// isExact reports whether a unit is a count that came out the same every time.
func (c *Comparison) isExact(unit string, before, after []float64) bool {
	const repeats = 3
	constant := slices.Min(before) == slices.Max(before) && slices.Min(after) == slices.Max(after)
	declared := unit == "allocs/op" || unit == "B/op" || c.sides[0].IsExact(unit) || c.sides[1].IsExact(unit)
	return constant && (declared || unit != benchtext.TimeUnit && min(len(before), len(after)) >= repeats)
}

func (c *Comparison) count(matches func(*Row) bool) (rows int) {
	for _, row := range c.Rows {
		if matches(row) {
			rows++
		}
	}
	return rows
}

// Err returns nil if the comparison passes, and otherwise the reason with its exit status.
func (c *Comparison) Err(strict bool) error {
	failed := slices.IndexFunc(c.Rows, func(r *Row) bool { return r.Fault != "" })
	regressions := c.count(func(r *Row) bool { return r.Regression })
	undecided := c.count(func(r *Row) bool { return r.Gated && r.Verdict == verdict.Undecided })
	switch {
	case failed >= 0:
		return console.Failure(fmt.Errorf("%s: %s", c.Rows[failed].Name, c.Rows[failed].Fault))
	case regressions > 0:
		return console.Failure(fmt.Errorf("%s past the threshold of %.3g%%", human.Plural(regressions, "regression"), 100*c.Threshold))
	case c.needed > 0:
		return fmt.Errorf("too few samples to decide any row: it takes %d samples a side, as from go test -count=%[1]d", c.needed)
	case strict && undecided > 0:
		return console.WithStatus(
			console.ExitUndecided,
			fmt.Errorf("%s could not be decided, and --strict is set", human.Plural(undecided, "row")),
		)
	case strict && c.count(func(r *Row) bool { return r.Gated }) == 0:
		return console.WithStatus(console.ExitUndecided, errors.New("no row can fail, and --strict is set"))
	}
	return nil
}
