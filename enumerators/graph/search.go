package graph

import (
	"context"
	"fmt"
	"iter"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/cost"
	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// A root is one search for paths. A query may take several.
type root struct {
	path  []int  // from which it goes on
	free  []bool // the vertices that it may enter
	goals []bool // and those on which it may stop
}

// roots yields the searches of a problem, such that each tour is found in exactly one. They share their slices.
func roots(p graphsweep.Problem) iter.Seq[root] {
	n := len(p.Neighbours)
	return func(yield func(root) bool) {
		r := root{free: slices.Repeat([]bool{true}, n), goals: make([]bool, n)}
		for _, start := range starts(p) {
			r.free[start] = false
			if p.Closed && !r.closing(start, p.Neighbours[start], yield) {
				return
			}
			if p.Closed { // every cycle through this start has been found, so it stays out
				continue
			}
			for v := range r.goals {
				r.goals[v] = p.End == graphsweep.Anywhere || p.End == v
			}
			r.path = []int{start}
			if !yield(r) {
				return
			}
			r.free[start] = true
		}
	}
}

// closing yields a search for each first move. A cycle must come back by a higher neighbour, which fixes its direction.
func (r root) closing(start int, neighbours []int, yield func(root) bool) bool {
	for i, first := range neighbours {
		if !r.free[first] || i == len(neighbours)-1 {
			continue
		}
		clear(r.goals)
		for _, last := range neighbours[i+1:] {
			r.goals[last] = true
		}
		r.path, r.free[first] = []int{start, first}, false
		if !yield(r) {
			return false
		}
		r.free[first] = true
	}
	return true
}

func starts(p graphsweep.Problem) []int {
	all := everyVertex(len(p.Neighbours))
	switch {
	case p.Start != graphsweep.Anywhere:
		return []int{p.Start}
	case p.Closed && !p.Partial && len(all) > 0: // any one will do, and the fewest neighbours give the fewest searches
		return []int{slices.MinFunc(all, func(a, b int) int { return len(p.Neighbours[a]) - len(p.Neighbours[b]) })}
	}
	return all
}

// A tally is what a search has found. It has room for centuries.
type tally struct {
	ctx               context.Context
	tours, recursions uint64
	stopped           bool
}

// enter counts a recursion, and reports whether to go on. It polls every few tens of microseconds.
func (t *tally) enter() bool {
	t.recursions++
	if t.recursions%(1<<11) == 0 {
		t.stopped = t.ctx.Err() != nil
	}
	return !t.stopped
}

// A search is a strategy that reaches every tour.
type search struct {
	name, idea  string
	improves    string
	maxVertices int
	glances     bool // at the graph first, for a plain obstacle
	run         func(p graphsweep.Problem, t *tally)
}

func (s *search) Info() tour.Info {
	return tour.Info{Name: s.name, Idea: s.idea, Improves: s.improves, Boards: fmt.Sprintf("graphs of up to %d vertices", s.maxVertices)}
}

func (s *search) Supports(q Query) error {
	if q.Vertices > s.maxVertices {
		return tooManyVertices(s.name, s.maxVertices, q)
	}
	return q.Validate()
}

// Cost is that of cost.Estimator. Nothing tells the size of a graph's search tree.
func (s *search) Cost(q Query, _ cost.Cost) cost.Cost {
	if q.Vertices > min(s.maxVertices, wordVertices) {
		return cost.Never
	}
	return cost.Unknown
}

func (s *search) Count(ctx context.Context, q Query, o tour.Options) (tour.Result, error) {
	if err := s.Supports(q); err != nil {
		return tour.Result{}, err
	}
	if o.Checkpoint != "" {
		return tour.Result{}, noCheckpoints(s.name)
	}
	t := &tally{ctx: ctx}
	if p := q.problem(); q.obstacle(p) == "" || !s.glances {
		s.run(p, t)
	}
	if err := ctx.Err(); err != nil {
		return tour.Result{}, err
	}
	return tour.Result{Tours: new(big.Int).SetUint64(t.tours), Work: t.recursions}, nil
}
