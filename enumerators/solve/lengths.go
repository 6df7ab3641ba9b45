package solve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"

	"github.com/tourbench/tourbench/enumerators/internal/cost"
	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
	"github.com/tourbench/tourbench/enumerators/internal/lengths"
	"github.com/tourbench/tourbench/enumerators/internal/subsets"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// forLengths returns the strategies that are made for lengths. See enumerators/internal/lengths.
func forLengths() []Strategy {
	searchLimit := fmt.Sprintf("graphs of up to %d vertices", lengths.MaxSearchVertices)
	walk := byLength(lengths.ByWalk, tour.Info{Name: "length-walk", Idea: "every short path, one by one", Boards: "any graph"})
	walk.estimate = walkCost
	return []Strategy{
		walk,
		byLength(lengths.BySearch, tour.Info{Name: "length-search", Idea: "a search that remembers what lies within reach", Boards: searchLimit}),
		byLength(lengths.BySweep, tour.Info{Name: "length-sweep", Idea: "a sweep with a count for each length", Tree: tour.Frontier, Boards: "any graph"}),
	}
}

func byLength(method lengths.Method, info tour.Info) Strategy {
	row := Strategy{Info: info, refusal: onlyPartial}
	row.estimate = func(q *posed, _ cost.Cost) cost.Cost {
		if q.needsLengths() {
			return cost.Unknown
		}
		return cost.Never
	}
	row.count = func(ctx context.Context, q *posed) (Answer, error) {
		p, err := q.lengths()
		if err != nil {
			return Answer{}, err
		}
		counts, work, err := method.Count(ctx, p, lengths.Job{Account: q.account, OnlySum: !q.ByLength, Progress: q.Progress})
		return q.answerOf(counts, work), err
	}
	return row
}

// walkCost is known where the walk takes a moment, or where it takes seconds and the graph is too large for the others to be quick.
func walkCost(q *posed, _ cost.Cost) cost.Cost {
	if !q.needsLengths() {
		return cost.Never
	}
	p, err := q.lengths()
	if err != nil {
		return cost.Never
	}
	const moment, seconds, large, eachStep = 1e7, 5e9, 2000, 5
	hasFreeEnds := p.Start == graphsweep.Anywhere && p.End == graphsweep.Anywhere
	steps := p.WalkSteps(seconds)
	if steps <= moment || steps <= seconds && len(p.Neighbours) > large && hasFreeEnds {
		return cost.Cost(eachStep * steps)
	}
	return cost.Never
}

// withLengthsBySubsets lets graph-subsets give the lengths, which it finds anyway.
func withLengthsBySubsets(whole Strategy) Strategy {
	row := whole
	row.refusal = func(q *posed) string {
		isTooLarge := q.needsLengths() && q.vertices() > subsets.MaxVertices
		return when(isTooLarge, fmt.Sprintf("takes at most %d vertices", subsets.MaxVertices))
	}
	row.estimate = func(q *posed, best cost.Cost) cost.Cost {
		const mostVertices, eachSet = 20, 200 // which take a fraction of a second
		switch {
		case !q.needsLengths():
			return whole.estimate(q, best)
		case q.vertices() > mostVertices:
			return cost.Never
		}
		const fewVertices, edgesEach = 12, 3
		query, err := q.query()
		if isSparse := len(query.Edges) <= edgesEach*query.Vertices; err != nil || isSparse && query.Vertices > fewVertices {
			return cost.Never // a sweep is then narrow
		}
		return cost.Cost(math.Ldexp(eachSet, q.vertices()))
	}
	row.count = func(ctx context.Context, q *posed) (Answer, error) {
		if !q.needsLengths() {
			return whole.count(ctx, q)
		}
		p, err := q.lengths()
		if err != nil {
			return Answer{}, err
		}
		counts, sets, err := subsets.Count(ctx, p.Problem, q.Memory)
		return q.answerOf(counts[:min(len(counts), p.Limit+1)], sets), err
	}
	return row
}

// lengthProblem returns the question in the terms of package lengths.
func (q *posed) lengthProblem() (lengths.Problem, error) {
	query, err := q.query()
	if err = cmp.Or(err, query.Validate()); err != nil {
		return lengths.Problem{}, err
	}
	p := lengths.Problem{Limit: max(0, q.wholeLength())}
	if q.MaxLength != nil {
		p.Limit = min(p.Limit, *q.MaxLength)
	}
	p.Neighbours = graphsweep.NeighboursOf(query.Vertices, query.Edges)
	p.Start, p.End, p.Closed, p.Partial = query.Start-1, query.End-1, query.Closed, true
	for _, order := range query.Orders {
		hint := make([]int, len(order))
		for i, vertex := range order {
			hint[i] = vertex - 1
		}
		p.Hints = append(p.Hints, hint)
	}
	return p, nil
}

// answerOf sums some counts by length, and keeps them if they were asked for.
func (q *posed) answerOf(counts []*big.Int, work uint64) Answer {
	a := Answer{Result: tour.Result{Tours: new(big.Int), Work: work}}
	for length, count := range counts {
		a.Tours.Add(a.Tours, count)
		if q.ByLength && count.Sign() > 0 {
			a.ByLength = counts[:length+1]
		}
	}
	return a
}
