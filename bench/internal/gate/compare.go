// Package gate sets new results against old: from run folders, Go benchmark files or git revisions.
//
// Each side becomes a record.Set: stored.go reads one, and live.go measures one from what workshop.go
// has built. pairs.go matches their benchmarks, rows.go judges each unit of each pair, and explain.go
// looks into the regressions.
package gate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/human"
)

// A Comparison is the rows, and what to bear in mind about them.
type Comparison struct {
	Options
	Sides        [2]string
	Rows         []*Row
	Warnings     []string
	Explanations []Explanation
	AloneIDs     [2][]record.ID // the benchmarks that only one side has
	Interrupted  bool

	sides    [2]*record.Set
	pairs    []*pair
	lacking  map[string]string // for each unit that a side lacks, the first benchmark to lack it
	needed   int               // stored samples a side, if there were too few to decide a gated unit
	measured bool              // here and now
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

// checkGate refuses to pass on a unit that nothing was compared in.
func (c *Comparison) checkGate() error {
	if len(c.Rows) == 0 || c.count((*Row).failed) > 0 {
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
	failed := slices.IndexFunc(c.Rows, (*Row).failed)
	regressed := slices.IndexFunc(c.Rows, func(r *Row) bool { return r.Regression })
	undecided := c.count(func(r *Row) bool { return r.Gated && r.Verdict == stats.Undecided })
	switch {
	case failed >= 0:
		return console.Failure(fmt.Errorf("%s: %s", c.Rows[failed].Name, c.Rows[failed].Fault))
	case regressed >= 0:
		regressions := human.Plural(c.count(func(r *Row) bool { return r.Regression }), "regression")
		return console.Failure(fmt.Errorf("%s past the threshold of %.3g%%", regressions, 100*c.Rows[regressed].Threshold))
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
