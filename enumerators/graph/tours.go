package graph

import (
	"context"
	"fmt"
	"iter"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
	"github.com/tourbench/tourbench/enumerators/internal/uniform"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// A Path is the vertices of a tour, in order. A closed one does not repeat its first.
type Path []int

// All lists the tours of q, each once, in little memory. It tries the move with the fewest onward
// moves first, which finds tours of large boards soon. An error, if there is one, comes last.
func All(ctx context.Context, q Query) iter.Seq2[Path, error] {
	return func(yield func(Path, error) bool) {
		err := q.Validate()
		if q.Vertices > maxSearchVertices {
			err = fmt.Errorf("cannot list the tours of %d vertices: the limit is %d", q.Vertices, maxSearchVertices)
		}
		if err != nil {
			yield(nil, err)
			return
		}
		p := q.problem()
		if p.Hopeless() {
			return
		}
		for r := range roots(p) {
			l := lister{Problem: p, root: r, ctx: ctx, yield: yield}
			if !l.visit() {
				return
			}
		}
	}
}

type lister struct {
	graphsweep.Problem
	root
	ctx   context.Context
	yield func(Path, error) bool
	last  []int // the vertex on which the tour must end, once there is one
}

func (l *lister) freeNeighbours(v int) (count int) {
	for _, next := range l.Neighbours[v] {
		if l.free[next] {
			count++
		}
	}
	return count
}

// visit lists the tours that begin with the path, and reports whether to go on. It prunes as bitboard does.
func (l *lister) visit() bool {
	head, isWhole := l.path[len(l.path)-1], len(l.path) == len(l.free)
	switch {
	case l.ctx.Err() != nil:
		l.yield(nil, l.ctx.Err())
		return false
	case (isWhole || l.Partial) && l.goals[head] && !l.yield(renumbered(slices.Clone(l.path), 1), nil):
		return false
	case !l.hasGoalLeft():
		return true
	}
	moves := slices.DeleteFunc(slices.Clone(l.Neighbours[head]), func(v int) bool { return !l.free[v] })
	slices.SortStableFunc(moves, func(a, b int) int { return l.moveRank(a) - l.moveRank(b) })
	needy := slices.DeleteFunc(slices.Clone(moves), func(v int) bool { return l.Partial || l.freeNeighbours(v) > 1 })
	last := l.last
	for _, next := range moves {
		behind := slices.DeleteFunc(slices.Concat(last, needy), func(v int) bool { return v == next })
		behind = slices.Compact(behind)
		if len(behind) > 1 || len(behind) == 1 && !l.goals[behind[0]] {
			continue
		}
		l.path, l.free[next], l.last = append(l.path, next), false, behind
		goOn := l.visit()
		l.path, l.free[next] = l.path[:len(l.path)-1], true
		if !goOn {
			return false
		}
	}
	return true
}

// moveRank is Warnsdorff's rule, except that a cycle keeps its way home for last.
func (l *lister) moveRank(v int) int {
	if l.Closed && l.goals[v] {
		return len(l.free)
	}
	return l.freeNeighbours(v)
}

func (l *lister) hasGoalLeft() bool {
	switch {
	case l.Closed:
		return slices.ContainsFunc(l.Neighbours[l.path[0]], func(v int) bool { return l.goals[v] && l.free[v] })
	case l.End != graphsweep.Anywhere:
		return l.free[l.End]
	}
	return true
}

// Sample draws n tours of q, independently and exactly uniformly. The same seed gives the same
// tours, whatever n is. It keeps every layer of a sweep in memory. An error, if there is one, comes last.
func Sample(ctx context.Context, q Query, n int, seed uint64) iter.Seq2[Path, error] {
	return func(yield func(Path, error) bool) {
		plan, err := newSweepPlan(ctx, q)
		sampler := &graphsweep.Sampler{Total: new(big.Int)}
		if err == nil && plan.order.Vertices != nil {
			if sampler, err = graphsweep.NewSampler(ctx, plan.problem, plan.order); err == nil {
				defer sampler.Close()
			}
		}
		if err == nil && plan.tours(sampler.Total).Sign() == 0 {
			err = tour.ErrNoTours
		}
		random := uniform.New(seed)
		for ; n > 0 && err == nil; n, err = n-1, ctx.Err() {
			path := plan.path(sampler, random.Below(plan.tours(sampler.Total)))
			if !yield(renumbered(path, 1), nil) {
				return
			}
		}
		if err != nil {
			yield(nil, fmt.Errorf("cannot sample: %w", err))
		}
	}
}

// path returns the tour with a rank: the single vertices come first, and then each swept path in each direction.
func (plan *sweepPlan) path(sampler *graphsweep.Sampler, rank *big.Int) []int {
	singles := big.NewInt(int64(len(plan.singles)))
	if rank.Cmp(singles) < 0 {
		return []int{plan.singles[rank.Int64()]}
	}
	rank, direction := rank.Sub(rank, singles).QuoRem(rank, big.NewInt(plan.directions), new(big.Int))
	path := sampler.Path(rank)
	beginsAtItsEnd := plan.problem.Start == graphsweep.Anywhere && plan.problem.End != graphsweep.Anywhere
	if direction.Sign() != 0 || beginsAtItsEnd {
		slices.Reverse(path)
	}
	return path
}
