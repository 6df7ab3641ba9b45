package graph

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
)

// A rotator looks for one tour through every vertex, by Pósa's rotations. It cannot show that there is none.
//
// It extends a path by Warnsdorff's rule. When the end e is stuck, it joins e to a neighbour p on the path,
// and turns the tail round, which gives a path of the same vertices with another end:
//
//	s ... p q ... e    becomes    s ... p e ... q
//
// It prefers the rotations that bring the end nearer to where it is wanted.
type rotator struct {
	graphsweep.Problem
	colours []int // all 0 unless every edge joins two
	starts  []int
	random  *rand.Rand

	path   []int32
	place  []int32 // on the path, or -1
	onward []int   // the neighbours of each vertex that are not on the path
	effort int     // that is left, in vertices looked at or moved
}

func newRotator(p graphsweep.Problem) *rotator {
	r := &rotator{Problem: p, colours: p.Colouring(), starts: starts(p), random: rand.New(rand.NewPCG(1, 1))}
	if len(r.starts) > 1 { // a tour can most likely end where it has the fewest ways on
		mayStart := p.PossibleEnds()
		r.starts = slices.DeleteFunc(r.starts, func(v int) bool { return !mayStart[v] })
		slices.SortStableFunc(r.starts, func(a, b int) int { return len(p.Neighbours[a]) - len(p.Neighbours[b]) })
	}
	return r
}

// find returns a tour, or nil if the effort is spent first.
func (r *rotator) find(ctx context.Context, effort int) []int {
	r.effort = effort
	for try := 0; r.effort > 0 && ctx.Err() == nil && len(r.starts) > 0; try++ {
		if r.try(r.starts[r.random.IntN(min(1+try, len(r.starts)))]) {
			path := make([]int, len(r.path))
			for i, v := range r.path {
				path[i] = int(v)
			}
			return path
		}
	}
	return nil
}

func (r *rotator) try(start int) bool {
	n := len(r.Neighbours)
	r.path, r.place, r.onward = r.path[:0], slices.Repeat([]int32{-1}, n), make([]int, n)
	for v, neighbours := range r.Neighbours {
		r.onward[v] = len(neighbours)
	}
	r.effort -= n
	for r.extend(start); len(r.path) < n; {
		if next := r.bestMove(); next >= 0 {
			r.extend(next)
		} else if !r.steer(r.besideFreeVertices()) {
			return false
		}
	}
	return !r.Closed || r.steer(r.Neighbours[start])
}

func (r *rotator) end() int { return int(r.path[len(r.path)-1]) }

func (r *rotator) extend(v int) {
	r.place[v] = int32(len(r.path))
	r.path = append(r.path, int32(v))
	for _, next := range r.Neighbours[v] {
		r.onward[next]--
	}
	r.effort -= 4 * len(r.Neighbours[v])
}

// mayEnter keeps a fixed end for last.
func (r *rotator) mayEnter(v int) bool {
	return r.place[v] < 0 && (v != r.End || len(r.path) == len(r.place)-1)
}

func (r *rotator) bestMove() int {
	best, least := -1, 0.0
	for _, next := range r.Neighbours[r.end()] {
		if rank := float64(r.onward[next]) + r.random.Float64(); r.mayEnter(next) && (best < 0 || rank < least) {
			best, least = next, rank
		}
	}
	return best
}

func (r *rotator) besideFreeVertices() (beside []int) {
	for v, neighbours := range r.Neighbours {
		if r.mayEnter(v) {
			beside = append(beside, neighbours...)
		}
	}
	return slices.DeleteFunc(beside, func(v int) bool { return r.place[v] < 0 })
}

// steer rotates until the end is one of some targets, and reports whether it got there.
func (r *rotator) steer(targets []int) bool {
	colour := r.colours[r.end()] // no rotation changes it
	targets = slices.DeleteFunc(slices.Clone(targets), func(v int) bool { return r.colours[v] != colour })
	distances := distancesFrom(r.Neighbours, targets, nil)
	r.effort -= 10 * len(r.place)
	for rotations := 0; distances[r.end()] != 0; rotations++ {
		// The longer it takes, the more chance has a say.
		chance := 2.5 + float64(rotations)/16
		pivot, least := -1, 0.0
		for _, next := range r.Neighbours[r.end()] {
			at := int(r.place[next])
			if at < 0 || at >= len(r.path)-2 {
				continue
			}
			if rank := float64(distances[r.path[at+1]]) + min(chance, 12)*r.random.Float64(); pivot < 0 || rank < least {
				pivot, least = at, rank
			}
		}
		if pivot < 0 || len(targets) == 0 || r.effort < 0 || rotations > 200+20*len(r.place) {
			return false
		}
		r.rotate(pivot)
	}
	return true
}

func (r *rotator) rotate(pivot int) {
	tail := r.path[pivot+1:]
	slices.Reverse(tail)
	for i, v := range tail {
		r.place[v] = int32(pivot + 1 + i)
	}
	r.effort -= 30 + len(tail)/2
}
