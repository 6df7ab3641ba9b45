package history

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

const (
	// commitsAllowedFor is how many commits share the one chance in twenty of a false step. It is fixed, so that a range can grow.
	commitsAllowedFor = 50
	// CountThreshold is the least step in allocations or their bytes. Counts have no noise to hide a small one.
	CountThreshold = 0.005
	mostExplained  = 50
)

// measureChange finds what a commit did to its base.
func (w Walk) measureChange(ctx context.Context, commit *record.Commit) error {
	sides, err := w.Steps.Pair(ctx, commit.Base, commit.Hash)
	if err != nil {
		return err
	}
	if commit.Failure = sides.NewFailure; commit.Failure != "" {
		return nil
	}
	commit.Marks = sides.Marks
	o := w.Options
	o.Progress = func(string) func(float64) { return func(float64) {} }
	o.Sampling.OnlyDifferences, o.Sampling.Repeats = true, commitsAllowedFor
	o.Explained, o.Profiles = mostExplained, profile.SampleNever
	o.Only = func(id record.ID) bool {
		return !sides.Has(id, record.Added) && (sides.AreAlike || !sides.Has(id, record.Edited))
	}
	c, err := gate.Measure(ctx, sides, o)
	if err != nil && !errors.Is(err, gate.ErrNothingInCommon) {
		return err
	}

	commit.IsIncomplete = hasFailures(c)
	for side, kind := range [2]record.MarkKind{record.Removed, record.Added} {
		for _, id := range c.Alone[side] {
			if !sides.Has(id, kind) {
				commit.Marks = append(commit.Marks, record.Mark{Package: id.Package, Name: id.Name, Kind: kind})
			}
		}
	}
	for _, row := range c.Rows {
		switch {
		case row.Failed():
			commit.Marks = append(commit.Marks, record.Mark{Package: row.ID.Package, Name: row.ID.Name, Kind: record.Failed})
		case row.Role == record.Time && !row.IsUnchanged:
			commit.Reached = append(commit.Reached, row.ID.Name)
		}
	}
	commit.Steps = stepsOf(c)
	return nil
}

func hasFailures(c *gate.Comparison) bool {
	isOfFailure := func(w record.Warning) bool { return w.Kind == record.FailsOnBoth || w.Kind == record.FailsOnOld }
	return len(c.Select((*gate.Row).Failed)) > 0 || slices.ContainsFunc(c.Warnings, isOfFailure)
}

// stepsOf returns the largest first.
func stepsOf(c *gate.Comparison) (steps []record.Step) {
	moved := c.Select(func(r *gate.Row) bool { return isFollowed(r) && r.IsPastThreshold() })
	slices.SortStableFunc(moved, func(a, b *gate.Row) int { return cmp.Compare(b.Size(), a.Size()) })
	for _, row := range moved {
		step := record.Step{Key: keyOf(row), Change: changeOf(row)}
		if at := slices.IndexFunc(c.Explanations, func(e gate.Explanation) bool { return e.Name == row.Name }); at >= 0 {
			step.Counted, step.Lines = linesOf(c.Explanations[at], row)
		}
		steps = append(steps, step)
	}
	return steps
}

// linesOf returns the lines that moved most in a step's own direction, and what is counted on them.
func linesOf(e gate.Explanation, row *gate.Row) (counted string, lines []record.LineChange) {
	counted, lines = "statements", slices.Clone(e.Counted)
	if row.Role.IsCount() {
		counted, lines = "allocations", slices.Clone(e.Allocating)
	}
	isRise := row.New > row.Old
	if !isRise {
		slices.Reverse(lines)
	}
	const most = 5
	lines = slices.DeleteFunc(lines, func(c record.LineChange) bool { return c.New > c.Old != isRise })
	return counted, lines[:min(most, len(lines))]
}

func isFollowed(row *gate.Row) bool {
	return !row.Failed() && (row.Role == record.Time || row.Role.IsCount() || row.Gated)
}

func keyOf(row *gate.Row) record.Key {
	return record.Key{Package: row.ID.Package, Benchmark: row.ID.Name, Procs: row.ID.Procs, Unit: row.Unit}
}

func changeOf(row *gate.Row) record.Change {
	ratio := row.Ratio
	if row.IsUnchanged {
		ratio = stats.Exactly(1)
	}
	return record.Change{Ratio: stats.Finite(ratio.Value), Low: stats.Finite(ratio.Low), High: stats.Finite(ratio.High), Old: row.Old, New: row.New}
}
