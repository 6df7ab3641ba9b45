package solve

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// A Strategy is a row of the table.
type Strategy struct {
	tour.Info
	// hasModuli says that it can confirm its count with a spare one.
	hasModuli bool
	// refusal says why it cannot answer a kind of question, or is empty. It may still refuse one for its size.
	refusal func(q Question, o tour.Options) string
	count   func(ctx context.Context, q Question, o tour.Options) (Answer, error)
	// shards returns what divides its count among machines. It is nil if nothing can.
	shards func(q Question) tour.Strategy
}

// The names that Choose and the table need.
const (
	denseSweep  = "frontier"
	densePaths  = "path-dense"
	hashedPaths = "path-hashed"
	graphSweep  = "graph-sweep"
	subsets     = "graph-subsets"
)

// Strategies returns the table.
func Strategies() (all []Strategy) {
	for _, s := range tour.Strategies() {
		all = append(all, forGrids(s))
	}
	for _, s := range graph.Strategies() {
		all = append(all, forGraphs(s))
	}
	return append(all, ForPaths()...)
}

// ForPaths returns the strategies that count only the paths and cycles that may leave cells empty.
func ForPaths() []Strategy {
	hashed := forGraphs(graph.Named(graphSweep))
	hashed.Info = tour.Info{Name: hashedPaths, Idea: "the graph sweep, which hashes its states", Tree: tour.Frontier, Threads: true, Boards: "any graph"}
	hashed.refusal = func(q Question, _ tour.Options) string { return cmp.Or(onlyPartial(q), noLengths(q)) }

	dense := forGrids(tour.Named(denseSweep))
	dense.Name, dense.Idea, dense.Improves = densePaths, tour.SelfAvoiding().Info().Idea, hashedPaths
	asFrontier := dense.refusal
	dense.refusal = func(q Question, o tour.Options) string { return cmp.Or(onlyPartial(q), asFrontier(q, o)) }

	all := []Strategy{hashed, dense}
	for _, info := range graph.LengthMethods() {
		all = append(all, Strategy{
			Info: info, refusal: func(q Question, o tour.Options) string { return cmp.Or(onlyPartial(q), noCheckpoints(o)) },
			count: func(ctx context.Context, q Question, o tour.Options) (Answer, error) {
				return countLengths(ctx, q, info.Name, o)
			},
		})
	}
	return all
}

func when(holds bool, reason string) string {
	if holds {
		return reason
	}
	return ""
}

func onlyPartial(q Question) string {
	return when(!q.Partial, "counts only the paths that may leave cells empty, which --visit any asks for")
}
func noLengths(q Question) string         { return when(q.needsLengths(), "knows no lengths") }
func noCheckpoints(o tour.Options) string { return when(o.Checkpoint != "", "has no checkpoints") }

func forGrids(s tour.Strategy) Strategy {
	isDense := s.Info().Name == denseSweep
	row := Strategy{Info: s.Info(), hasModuli: isDense}
	row.refusal = func(q Question, o tour.Options) string {
		takesSeveralCounts := q.isThroughStart() || q.AnyStart && !q.Board.Closed && !isDense
		return cmp.Or(
			when(!q.IsGrid() || q.Partial && !isDense, "counts only the wazir's tours of a flat board"), noLengths(q),
			when(takesSeveralCounts && o.Checkpoint != "", "has no checkpoints for that"),
		)
	}
	row.count = func(ctx context.Context, q Question, o tour.Options) (a Answer, err error) {
		switch {
		case q.isThroughStart():
			a.Result, err = cyclesThroughStart(ctx, q.Board, o)
		case q.Partial && q.AnyStart:
			a.Result, err = tour.CountSelfAvoidingAnyStart(ctx, q.Board, o)
		case q.Partial:
			a.Result, err = tour.SelfAvoiding().Count(ctx, q.Board, o)
		case !q.AnyStart || q.Board.Closed:
			a.Result, err = s.Count(ctx, q.Board, o)
		case isDense:
			a.Result, err = tour.CountAnyStart(ctx, q.Board, o)
		default:
			return sumOverStarts(ctx, s, q.Board, o)
		}
		return a, err
	}
	row.shards = func(q Question) tour.Strategy {
		if q.Partial {
			return tour.SelfAvoiding()
		}
		return s
	}
	return row
}

func sumOverStarts(ctx context.Context, s tour.Strategy, b tour.Board, o tour.Options) (sum Answer, _ error) {
	sum.Tours = zero()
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
func cyclesThroughStart(ctx context.Context, b tour.Board, o tour.Options) (tour.Result, error) {
	all, err := tour.SelfAvoiding().Count(ctx, b, o)
	if err != nil || all.Tours.Sign() == 0 {
		return all, err
	}
	b.Holes, b.Start = append(slices.Clone(b.Holes), b.Start), tour.Cell{}
	missing, err := tour.SelfAvoiding().Count(ctx, b, o)
	if err != nil {
		return tour.Result{}, err
	}
	return tour.Result{Tours: all.Tours.Sub(all.Tours, missing.Tours), Work: all.Work + missing.Work}, nil
}

func forGraphs(s graph.Strategy) Strategy {
	name := s.Info().Name
	return Strategy{
		Info: s.Info(),
		refusal: func(q Question, o tour.Options) string {
			return cmp.Or(when(name != subsets, noLengths(q)), when(name != graphSweep, noCheckpoints(o)))
		},
		count: func(ctx context.Context, q Question, o tour.Options) (Answer, error) {
			query, err := q.Query()
			if err != nil {
				return Answer{}, err
			}
			if q.needsLengths() {
				return countLengths(ctx, q, name, o)
			}
			result, err := s.Count(ctx, query, o)
			return Answer{Result: result}, err
		},
	}
}

// countLengths lets package graph choose the method if none is given.
func countLengths(ctx context.Context, q Question, method string, o tour.Options) (Answer, error) {
	query, err := q.Query()
	if err != nil {
		return Answer{}, err
	}
	if o.Confirm {
		return Answer{}, errors.New("a count by length uses no moduli, and so takes no --confirm")
	}
	r, err := graph.CountLengths(ctx, query, graph.Lengths{Max: *cmp.Or(q.MaxLength, new(graph.NoLimit)), Each: q.ByLength, Method: method}, o)
	return Answer{r.Result, r.By, r.ByLength}, err
}
