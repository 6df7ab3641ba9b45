package history

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/turns"
)

// screeningRounds pick out the rows that are worth confirming.
const screeningRounds = 3

// commitsAllowedFor is how many commits share the one chance in twenty of a false step. It is fixed, so that a range can grow.
const commitsAllowedFor = 50

// measureChange finds what a commit did to the base.
func (w *walk) measureChange(ctx context.Context, commit *Commit, build *gate.Build) error {
	sides, err := w.likeForLike(ctx, w.base, build)
	if err != nil {
		return err
	}
	defer sides.release()
	builds, marks := sides.builds, sides.marks
	o := w.Options
	o.OnlyReached, o.Rounds, o.Sieve = true, screeningRounds, turns.Screening
	o.Only = func(id record.ID) bool { return !marks.has(id, Added) && sides.isAlike(id) }
	screened, err := gate.Builds(ctx, builds, o)
	if commit.Failure = build.NewFailure(builds[0]); commit.Failure != "" {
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
	var suspects []record.ID
	for _, row := range screened.Rows {
		switch {
		case row.Fault != "":
			commit.Marks = append(commit.Marks, Mark{row.ID.Package, row.ID.Name, Failed})
		case row.Role == record.Time:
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

func (w *walk) confirm(ctx context.Context, builds [2]*gate.Build, suspects []record.ID) (steps []Step) {
	o := w.Options
	o.OnlyReached, o.Unsampled = true, true
	o.FirstLayout, o.Sieve, o.Repeats = screeningRounds, turns.Confirming, commitsAllowedFor
	o.Only = func(id record.ID) bool { return slices.Contains(suspects, id) }
	c, err := gate.Builds(ctx, builds, o)
	if err != nil { // they ran a moment ago, and what is this flaky is no step
		return nil
	}
	moved := slices.DeleteFunc(slices.Clone(c.Rows), func(row *gate.Row) bool {
		isReal := row.Verdict == stats.Better || row.Verdict == stats.Worse
		return !isFollowed(row) || !isReal || size(row.Ratio.Value) <= math.Log1p(row.Threshold)
	})
	slices.SortStableFunc(moved, func(a, b *gate.Row) int { return cmp.Compare(size(b.Ratio.Value), size(a.Ratio.Value)) })
	const mostExplained = 100
	explanations := c.Explain(ctx, moved, mostExplained)
	for _, row := range moved {
		step := Step{Key: keyOf(row), Ratio: ratioOf(row), Old: row.Old, New: row.New}
		if at := slices.IndexFunc(explanations, func(e gate.Explanation) bool { return e.Name == row.Name }); at >= 0 {
			step.explain(explanations[at], row)
		}
		steps = append(steps, step)
	}
	return steps
}

// explain keeps the lines that moved most in the step's own direction.
func (s *Step) explain(e gate.Explanation, row *gate.Row) {
	lines, isRise := slices.Clone(e.Counted), row.New > row.Old
	s.Counted = "statements"
	if row.Role == record.Count {
		lines, s.Counted = slices.Clone(e.Allocating), "allocations"
	}
	if !isRise {
		slices.Reverse(lines)
	}
	const most = 5
	lines = slices.DeleteFunc(lines, func(c profile.Change) bool { return c.New > c.Old != isRise })
	s.Lines = lines[:min(most, len(lines))]
}

func isFollowed(row *gate.Row) bool {
	return row.Role == record.Time || row.Role == record.Count || row.Gated
}

// size is how far a ratio is from 1, either way.
func size(ratio float64) float64 { return math.Abs(math.Log(ratio)) }
