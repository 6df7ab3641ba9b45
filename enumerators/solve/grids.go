package solve

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/cost"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// A widener is a strategy for grids that also takes questions beyond the tours from one start.
type widener interface {
	For(k grid.Kind) tour.Strategy
}

// A gridRow puts questions to a strategy of package tour.
type gridRow struct {
	tour.Strategy
	wide   widener
	isWide bool
}

func newGridRow(s tour.Strategy) gridRow {
	wide, isWide := s.(widener)
	return gridRow{s, wide, isWide}
}

func forGrids(s tour.Strategy) Strategy {
	row := newGridRow(s)
	return Strategy{
		Info: s.Info(), hasCheckpoints: true, hasShards: tour.HasShards(s), hasModuli: row.isWide,
		refusal: row.refusal, estimate: row.estimate, count: row.count, shard: row.shard,
	}
}

// densePaths is frontier, under the name by which it is raced on paths.
func densePaths() Strategy {
	s := forGrids(tour.Named("frontier"))
	s.Name, s.Idea, s.Improves = "path-dense", "the dense sweep, with cells that may stay empty", hashedPathsName
	asFrontier := s.refusal
	s.refusal = func(q *posed) string { return cmp.Or(onlyPartial(q), asFrontier(q)) }
	return s
}

// gridQuestion returns the board and the kind of a question. The tours from anywhere to a cell are those from that cell, backwards.
func (q Question) gridQuestion() (tour.Board, grid.Kind) {
	b, kind := q.Board, grid.Kind{Partial: q.Partial}
	if q.AnyStart {
		b.Start, b.End = b.End, tour.Cell{}
		kind.AnyStart = b.Start == tour.Cell{} && !b.Closed
	}
	return b, kind
}

func (r gridRow) refusal(q *posed) string {
	_, kind := q.gridQuestion()
	takesSeveralCounts := q.isThroughStart() || kind.AnyStart && !r.isWide
	return cmp.Or(
		when(!q.IsGrid() || q.Partial && !r.isWide, "counts only the wazir's tours of a flat board"),
		noLengths(q),
		when(takesSeveralCounts && q.Checkpoint != "", "has no checkpoints for that"),
	)
}

// of returns the strategy for a kind that it does not refuse.
func (r gridRow) of(kind grid.Kind) tour.Strategy {
	if r.isWide {
		return r.wide.For(kind)
	}
	return r.Strategy
}

func (r gridRow) estimate(q *posed, best cost.Cost) cost.Cost {
	b, kind := q.gridQuestion()
	if kind.AnyStart && !r.isWide {
		return cost.Never
	}
	return cost.Of(r.of(kind), b, best)
}

func (r gridRow) count(ctx context.Context, q *posed) (a Answer, err error) {
	b, kind := q.gridQuestion()
	switch s := r.of(kind); {
	case q.isThroughStart():
		a.Result, err = cyclesThroughStart(ctx, s, b, q.Options)
	case kind.AnyStart && !r.isWide:
		return sumOverStarts(ctx, s, b, q.Options)
	default:
		a.Result, err = s.Count(ctx, b, q.Options)
	}
	return a, err
}

func (r gridRow) shard(ctx context.Context, q *posed, k, n int) (tour.Shard, error) {
	b, kind := q.gridQuestion()
	return tour.CountShard(ctx, r.of(kind), b, q.Options, k, n)
}

func sumOverStarts(ctx context.Context, s tour.Strategy, b tour.Board, o tour.Options) (sum Answer, _ error) {
	sum.Tours = new(big.Int)
	for _, b.Start = range FreeCells(b) {
		one, err := s.Count(ctx, b, o)
		if err != nil {
			return sum, err
		}
		sum.Add(Answer{Result: one})
	}
	return sum, nil
}

// cyclesThroughStart takes those that miss the start from all that there are.
func cyclesThroughStart(ctx context.Context, s tour.Strategy, b tour.Board, o tour.Options) (tour.Result, error) {
	all, err := s.Count(ctx, b, o)
	if err != nil || all.Tours.Sign() == 0 {
		return all, err
	}
	b.Holes, b.Start = append(slices.Clone(b.Holes), b.Start), tour.Cell{}
	missing, err := s.Count(ctx, b, o)
	if err != nil {
		return tour.Result{}, err
	}
	return tour.Result{Tours: all.Tours.Sub(all.Tours, missing.Tours), Work: all.Work + missing.Work}, nil
}
