package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// A Bisection looks for the first commit that is a regression from a good one.
type Bisection struct {
	Options
	Revisions Revisions
	// Suspects lists the commits that lead to a bad one and to none of the good, the best to try first.
	Suspects func(ctx context.Context, bad string, good []string) ([]string, error)
	// Tried is told of each commit: of the rows that are watched, with the telling one first, or else of why it is skipped.
	Tried func(commit string, isBad bool, watched []*Row, skipped error)

	// Good and Bad are as far as it has got. Every commit is measured against the first of Good.
	Good []string
	Bad  string
	// Skipped are the commits before Bad that may be to blame too, since they could not be judged.
	Skipped []string

	regressed []*Row
}

// ErrNoRegression marks a bad commit that is not.
var ErrNoRegression = errors.New("is no regression")

// Run narrows Bad down. If ctx ends, Good and Bad say how far it had got.
func (b *Bisection) Run(ctx context.Context) error {
	whole, err := b.compare(ctx, b.Bad)
	if err != nil {
		return err
	}
	if b.regressed = whole.Select(func(r *Row) bool { return r.Regression }); len(b.regressed) == 0 {
		return errors.Join(fmt.Errorf("%.12s %w from %.12s", b.Bad, ErrNoRegression, b.Good[0]), whole.Outcome().Reason)
	}
	b.Tried(b.Bad, true, b.regressed, nil)
	b.Only = func(id record.ID) bool {
		return slices.ContainsFunc(b.regressed, func(r *Row) bool { return r.ID.Name == id.Name })
	}
	var tried []string
	for {
		suspects, err := b.Suspects(ctx, b.Bad, b.Good)
		if err != nil {
			return err
		}
		next := slices.IndexFunc(suspects, func(commit string) bool { return !slices.Contains(tried, commit) })
		if next < 0 {
			b.Skipped = suspects
			return nil
		}
		tried = append(tried, suspects[next])
		if b.try(ctx, suspects[next]); ctx.Err() != nil {
			return ctx.Err()
		}
	}
}

func (b *Bisection) compare(ctx context.Context, commit string) (*Comparison, error) {
	sides, err := b.Revisions.Pair(ctx, b.Good[0], commit)
	if err != nil {
		return nil, err
	}
	c, err := Measure(ctx, sides, b.Options)
	return c, cmp.Or(ctx.Err(), err)
}

func (b *Bisection) isWatched(row *Row) bool {
	return !row.Failed() && slices.ContainsFunc(b.regressed, func(r *Row) bool { return r.ID.Name == row.ID.Name && r.Unit == row.Unit })
}

// try skips a commit that it cannot judge, since one wrong guess would lead to an innocent commit.
func (b *Bisection) try(ctx context.Context, commit string) {
	c, err := b.compare(ctx, commit)
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		b.Tried(commit, false, nil, err)
		return
	}
	watched := c.Select(b.isWatched)
	slices.SortStableFunc(watched, func(x, y *Row) int { return cmp.Compare(y.Cost().Value, x.Cost().Value) })
	isBad := slices.ContainsFunc(watched, func(r *Row) bool { return r.Regression || r.Leans })
	// An undecided row still shows a commit to be good if it rules out the bad commit's slowdown.
	isOpen := slices.ContainsFunc(watched, func(r *Row) bool {
		bad := b.regressed[slices.IndexFunc(b.regressed, func(known *Row) bool { return known.ID.Name == r.ID.Name && known.Unit == r.Unit })]
		return r.Verdict == record.Undecided && r.Cost().High >= bad.Cost().Value
	})
	switch {
	case isBad:
		b.Bad = commit
	case len(watched) == 0 || isOpen:
		b.Tried(commit, false, nil, cmp.Or(c.Outcome().Reason, errors.New("it lacks the benchmarks, or they could not be decided")))
		return
	default:
		b.Good = append(b.Good, commit)
	}
	b.Tried(commit, isBad, watched, nil)
}
