package history

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/compare"
	"github.com/tourbench/tourbench/bench/internal/flame"
	"github.com/tourbench/tourbench/bench/internal/sample"
	"github.com/tourbench/tourbench/bench/internal/turns"
	"github.com/tourbench/tourbench/bench/internal/verdict"
)

// screeningRounds pick out the rows that are worth confirming.
const screeningRounds = 3

// measureChange finds what a commit did to the base.
func (w *walk) measureChange(ctx context.Context, commit *Commit, build *compare.Build) error {
	old, marks, err := w.likeForLike(ctx, w.base, build)
	if err != nil {
		return err
	}
	if old != w.base {
		defer old.Remove()
	}
	builds := [2]*compare.Build{old, build}
	o := w.Options
	o.OnlyReached, o.Rounds, o.Sieve = true, screeningRounds, turns.Screening
	o.Only = func(id sample.ID) bool { return !marks.has(id, Added) && (old != w.base || !marks.has(id, Edited)) }
	screened, err := compare.Builds(ctx, builds, o)
	if commit.Failure = build.NewFailure(old); commit.Failure != "" {
		return nil
	}
	commit.Marks = marks
	if err != nil { // nothing could be compared, which is so before the first benchmark
		return ctx.Err()
	}
	for side, kind := range [2]MarkKind{Removed, Added} {
		for _, id := range screened.AloneIDs[side] {
			if !marks.has(id, kind) {
				commit.Marks = append(commit.Marks, Mark{id.Package, id.Name, kind})
			}
		}
	}
	var suspects []sample.ID
	for _, row := range screened.Rows {
		switch {
		case row.Fault != "":
			commit.Marks = append(commit.Marks, Mark{row.ID.Package, row.ID.Name, Failed})
		case row.Role == sample.Time:
			commit.Reached = append(commit.Reached, row.ID.Name)
		}
		const suspicious = 0.6 // of the threshold
		if row.Fault == "" && isFollowed(row) && !row.Dismissed() && size(row.Ratio.Value) > math.Log1p(suspicious*row.Threshold) {
			suspects = append(suspects, row.ID)
		}
	}
	if len(suspects) > 0 {
		commit.Steps = w.confirm(ctx, builds, suspects)
	}
	return nil
}

// likeForLike returns the old side to measure a build against. If the benchmarks were edited, that
// is the old code with the new test files, provided that they compile together.
func (w *walk) likeForLike(ctx context.Context, old, build *compare.Build) (*compare.Build, marks, error) {
	found := markEdits(ctx, old, build)
	if !slices.ContainsFunc(found, func(m Mark) bool { return m.Kind == Edited }) {
		return old, found, ctx.Err()
	}
	borrower, err := w.workshop.CheckOut(ctx, old.Revision, 0)
	if err != nil {
		return nil, nil, err
	}
	if borrower.BorrowTests(ctx, build) != nil || !borrower.Compiles(ctx) {
		borrower.Remove()
		return old, found, ctx.Err()
	}
	return borrower, found, nil
}

func (w *walk) confirm(ctx context.Context, builds [2]*compare.Build, suspects []sample.ID) (steps []Step) {
	o := w.Options
	o.OnlyReached, o.Unsampled = true, true
	o.FirstLayout, o.Sieve = screeningRounds, turns.Confirming
	o.Only = func(id sample.ID) bool { return slices.Contains(suspects, id) }
	c, err := compare.Builds(ctx, builds, o)
	if err != nil { // they ran a moment ago, and what is this flaky is no step
		return nil
	}
	moved := slices.DeleteFunc(slices.Clone(c.Rows), func(row *compare.Row) bool {
		isReal := row.Verdict == verdict.Better || row.Verdict == verdict.Worse
		return !isFollowed(row) || !isReal || size(row.Ratio.Value) <= math.Log1p(row.Threshold)
	})
	slices.SortStableFunc(moved, func(a, b *compare.Row) int { return cmp.Compare(size(b.Ratio.Value), size(a.Ratio.Value)) })
	const mostExplained = 100
	explanations := c.Explain(ctx, moved, mostExplained)
	for _, row := range moved {
		step := Step{Key: keyOf(row), Ratio: ratioOf(row), Old: row.Old, New: row.New}
		if at := slices.IndexFunc(explanations, func(e compare.Explanation) bool { return e.Name == row.Name }); at >= 0 {
			step.explain(explanations[at], row)
		}
		steps = append(steps, step)
	}
	return steps
}

// explain keeps the lines that moved most in the step's own direction.
func (s *Step) explain(e compare.Explanation, row *compare.Row) {
	lines, isRise := slices.Clone(e.Counted), row.New > row.Old
	s.Counted = "statements"
	if row.Role == sample.Count {
		lines, s.Counted = slices.Clone(e.Allocating), "allocations"
	}
	if !isRise {
		slices.Reverse(lines)
	}
	const most = 5
	lines = slices.DeleteFunc(lines, func(c flame.Change) bool { return c.New > c.Old != isRise })
	s.Lines = lines[:min(most, len(lines))]
}

func isFollowed(row *compare.Row) bool {
	return row.Role == sample.Time || row.Role == sample.Count || row.Gated
}

// size is how far a ratio is from 1, either way.
func size(ratio float64) float64 { return math.Abs(math.Log(ratio)) }
