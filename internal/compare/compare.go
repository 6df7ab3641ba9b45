// Package compare sets new timings against old: from run folders, Go benchmark files or git revisions.
package compare

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tourbench/tourbench/internal/gate"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/runfile"
	"github.com/tourbench/tourbench/internal/verdict"
)

// Options say how to compare. All but the threshold are for revisions.
type Options struct {
	Threshold float64 // a fraction
	Package   string  // that holds the benchmarks, from the module's root
	Bench     string  // as for go test -bench
	Budget    time.Duration
	Progress  func(label string) func(done float64)
}

// A Row is one benchmark on both sides.
type Row struct {
	Name     string
	Old, New *series
	Ratio    verdict.Estimate // new time over old
	Fault    string           // a wrong count or a failure, in place of a ratio
}

// A Comparison is the rows, and what to bear in mind about them.
type Comparison struct {
	Threshold float64
	Rows      []Row
	Warnings  []string
}

// Run compares two stored results, or two revisions. An error means that there was nothing to compare.
func Run(ctx context.Context, before, after string, o Options) (*Comparison, error) {
	isStored := func(argument string) bool {
		info, err := os.Stat(argument)
		if err != nil || !info.IsDir() {
			return err == nil
		}
		return storedIn(argument) != ""
	}
	switch {
	case isStored(before) && isStored(after):
		return stored(before, after, o.Threshold)
	case isStored(before) && before != ".":
		return nil, notStored(after)
	case isStored(after) && after != ".":
		return nil, notStored(before)
	}
	return revisions(ctx, [2]string{before, after}, o)
}

func notStored(argument string) error {
	return fmt.Errorf("%s is not a run folder or a benchmark file, as the other side is", argument)
}

// storedIn returns the file with the results of a folder, if it has one.
func storedIn(dir string) string {
	for _, name := range []string{runfile.JSONName, runfile.BenchName} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

func stored(oldPath, newPath string, threshold float64) (*Comparison, error) {
	before, oldErr := load(oldPath)
	after, newErr := load(newPath)
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, err
	}
	c, err := match(before, after, threshold)
	if err != nil {
		return nil, err
	}
	for i, row := range c.Rows {
		if row.Fault == "" {
			ratio := verdict.Unpaired(row.New.seconds, row.Old.seconds, verdict.Alpha/float64(len(c.Rows)))
			// Between two runs the machine drifts at least as far as within one.
			noise := 1 + max(row.Old.noise, row.New.noise)
			ratio.Low, ratio.High = min(ratio.Low, ratio.Value/noise), max(ratio.High, ratio.Value*noise)
			c.Rows[i].Ratio = ratio
		}
	}
	c.Warnings = append(c.Warnings, "stored results were not interleaved, so a change in the machine's load reads as a change in the code; compare revisions to rule that out")
	return c, nil
}

// match pairs the benchmarks of two sides, and finds the faults that need no statistics.
func match(before, after *results, threshold float64) (*Comparison, error) {
	c := &Comparison{Threshold: threshold, Warnings: slices.Concat(before.warnings, after.warnings)}
	shared := 0
	for _, now := range after.series {
		row := Row{Name: after.label(now), Old: before.find(now, after), New: now}
		if row.Old != nil {
			shared++
		}
		switch {
		case now.failure != "":
			row.Fault = "FAILED: " + now.failure
		case row.Old == nil:
			continue
		case row.Old.failure != "":
			c.Warnings = append(c.Warnings, now.name+" failed on the old side, so it is left out")
			continue
		case row.Old.answer != "" && now.answer != "" && row.Old.answer != now.answer:
			row.Fault = fmt.Sprintf("WRONG COUNT: %s became %s", row.Old.answer, now.answer)
		}
		c.Rows = append(c.Rows, row)
	}
	if len(c.Rows) == 0 {
		return nil, errors.New("the two sides have no benchmark in common")
	}
	if alone := len(before.series) + len(after.series) - 2*shared; alone > 0 {
		c.Warnings = append(c.Warnings, fmt.Sprintf("left out, as on one side only: %s", human.Plural(alone, "benchmark")))
	}
	if before.machine != after.machine {
		c.Warnings = append(c.Warnings, fmt.Sprintf("the machines differ: %q and %q", before.machine, after.machine))
	}
	if before.cycles != after.cycles && before.cycles != "" && after.cycles != "" {
		c.Warnings = append(c.Warnings, fmt.Sprintf("the cycle sources differ (%s and %s), so their cycles cannot be compared", before.cycles, after.cycles))
	}
	return c, nil
}

// Err returns nil unless there is a wrong count, a failure or a regression.
func (c *Comparison) Err() error {
	faults, regressions := 0, 0
	for _, row := range c.Rows {
		if row.Fault != "" {
			faults++
		} else if gate.Regressed(row.Ratio, c.Threshold) {
			regressions++
		}
	}
	switch {
	case faults > 0:
		return fmt.Errorf("a wrong count or a failure in %s", human.Plural(faults, "benchmark"))
	case regressions > 0:
		return fmt.Errorf("%s past the threshold of %.3g%%", human.Plural(regressions, "regression"), 100*c.Threshold)
	}
	return nil
}

// Table lays out the rows.
func (c *Comparison) Table() human.Table {
	t := human.Table{Header: []string{"benchmark", "old", "new", "change", "interval", "n", "verdict", "work"}, Align: "lrrrrrll"}
	change := func(ratio float64) string { return fmt.Sprintf("%+.1f%%", 100*(ratio-1)) }
	median := func(s *series) string { return human.Seconds(verdict.Median(s.seconds, verdict.Alpha).Value) }
	for _, row := range c.Rows {
		if row.Fault != "" {
			t.Add(row.Name, row.Fault)
			continue
		}
		outcome, interval, work := string(gate.Judge(row.Ratio, c.Threshold)), change(row.Ratio.Low)+" to "+change(row.Ratio.High), ""
		if gate.Regressed(row.Ratio, c.Threshold) {
			outcome += ": REGRESSION"
		}
		if row.Ratio.Confidence < 1-verdict.Alpha {
			interval = "too few samples"
		}
		switch before, after := row.Old.work, row.New.work; {
		case before == 0 || after == 0:
		case before == after:
			work = "same"
		default:
			work = fmt.Sprintf("%s → %s %s (%+d)", human.Int(before), human.Int(after), row.New.unit, int64(after-before))
		}
		t.Add(row.Name, median(row.Old), median(row.New), change(row.Ratio.Value), interval, human.Int(min(len(row.Old.seconds), len(row.New.seconds))), outcome, work)
	}
	return t
}
