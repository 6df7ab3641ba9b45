package graph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/checkpoint"
	"github.com/tourbench/tourbench/enumerators/internal/cost"
	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
	"github.com/tourbench/tourbench/enumerators/internal/subsets"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/memory"
)

// sweep draws no tour. It finds an order of the vertices with a narrow frontier, and carries a count
// for each way in which fragments can cross it; see enumerators/internal/graphsweep. An update is
// one state carried past one vertex.
type sweep struct{}

const sweepName = "graph-sweep"

func (sweep) Info() tour.Info {
	return tour.Info{
		Name: sweepName, Idea: "a frontier sweep in an order of its own, bucket by bucket", Improves: "graph-bitboard", Tree: tour.Frontier, Threads: true,
		Boards: fmt.Sprintf("graphs of width up to %d", graphsweep.MaxWidth),
	}
}

func (sweep) Supports(q Query) error {
	_, err := newSweepPlan(context.Background(), q)
	return withAdvice(err, q)
}

// Cost is that of cost.Estimator. It takes finding an order, so it is left out where the choice is clear.
func (sweep) Cost(q Query, best cost.Cost) cost.Cost {
	isDense := 3*len(q.Edges) > q.Vertices*q.Vertices // so that no order is narrow
	switch {
	case q.Vertices <= fewVertices || isDense && q.Vertices <= subsets.MaxVertices || best == 0:
		return cost.Never
	case q.Vertices > wordVertices && best == cost.Never:
		return cost.Unknown
	}
	plan, err := newSweepPlan(context.Background(), q)
	if err != nil {
		return cost.Never
	}
	return plan.order.Time()
}

// errTooWide is wrapped by the refusal of a graph for its width.
var errTooWide = fmt.Errorf("%s holds a frontier of at most %d vertices", sweepName, graphsweep.MaxWidth)

func withAdvice(err error, q Query) error {
	if !errors.Is(err, errTooWide) {
		return err
	}
	return fmt.Errorf("%w%s", err, cmp.Or(recommendation(q, sweepName), ": choose a narrower graph"))
}

// A sweepPlan divides the tours of a query between the sweep and the paths that have no edge.
type sweepPlan struct {
	problem    graphsweep.Problem
	order      graphsweep.Order // empty if there is nothing to sweep
	directions int64            // in which each path of the sweep counts
	singles    []int            // the vertices that are tours by themselves, and that the sweep does not find
}

func newSweepPlan(ctx context.Context, q Query) (*sweepPlan, error) {
	if err := q.Validate(); err != nil {
		return nil, err
	}
	plan := &sweepPlan{problem: q.problem(), directions: 1}
	hasEqualEnds := !q.Closed && q.Start == q.End
	switch {
	case q.Vertices == 1 && !q.Closed:
		plan.singles = []int{0}
		return plan, nil
	case hasEqualEnds && q.Partial:
		plan.singles = starts(plan.problem)
	}
	if hasEqualEnds && q.Start != Anywhere || plan.problem.Hopeless() || q.obstacle(plan.problem) != "" {
		return plan, nil
	}
	if hasEqualEnds {
		plan.directions = 2
	}
	var hints [][]int
	for _, order := range q.Orders {
		hints = append(hints, renumbered(slices.Clone(order), -1))
	}
	plan.order = graphsweep.FindOrder(ctx, plan.problem, hints...)
	if plan.order.Width > graphsweep.MaxWidth {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w, and the narrowest order that it found has %d", errTooWide, plan.order.Width))
	}
	return plan, ctx.Err()
}

func renumbered(vertices []int, by int) []int {
	for i := range vertices {
		vertices[i] += by
	}
	return vertices
}

func (plan *sweepPlan) tours(swept *big.Int) *big.Int {
	tours := new(big.Int).Mul(swept, big.NewInt(plan.directions))
	return tours.Add(tours, big.NewInt(int64(len(plan.singles))))
}

func (sweep) Count(ctx context.Context, q Query, o tour.Options) (tour.Result, error) {
	plan, err := newSweepPlan(ctx, q)
	if err != nil {
		return tour.Result{}, withAdvice(err, q)
	}
	if plan.order.Vertices == nil {
		return tour.Result{Tours: plan.tours(new(big.Int))}, nil
	}
	job := graphsweep.Job{Threads: o.Threads, Memory: o.Memory, Progress: o.Progress}
	if p := plan.problem; o.Checkpoint != "" {
		// Checkpoints know their query by this text, so it must never change.
		name := fmt.Sprintln(sweepName, p.Neighbours, p.Start, p.End, p.Closed, p.Partial)
		if job.Store, err = checkpoint.Open(o.Checkpoint, name, o.Notify); err != nil {
			return tour.Result{}, err
		}
		defer job.Store.Close()
	}
	swept, updates, err := graphsweep.Count(ctx, plan.problem, plan.order, job)
	if _, short := errors.AsType[*memory.ShortError](err); short {
		err = fmt.Errorf("%s stopped: %w; allow more, or choose a narrower graph", sweepName, err)
	}
	if err != nil {
		return tour.Result{}, err
	}
	return tour.Result{Tours: plan.tours(swept), Work: updates}, nil
}
