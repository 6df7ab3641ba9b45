package graph

import (
	"context"
	"fmt"
	"iter"
	"math"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
)

// A Path is the vertices of a tour, in order. A closed one does not repeat its first.
type Path []int

// All lists the tours of q, each once and always in the same order. An error, if there is one, comes last.
//
// A search goes through them. Where it finds nothing for long, two helpers take turns with it: one
// mends a stuck path by turning its tail round, and the other is a sweep, which on a narrow graph
// knows every tour, or that there is none.
func All(ctx context.Context, q Query) iter.Seq2[Path, error] { return AllWithin(ctx, q, NoLimit) }

// AllWithin is [All] for the tours of at most so many edges.
func AllWithin(ctx context.Context, q Query, maxLength int) iter.Seq2[Path, error] {
	return func(yield func(Path, error) bool) {
		err := q.Validate()
		if q.Vertices > maxSearchVertices {
			err = fmt.Errorf("cannot list the tours of %d vertices: the limit is %d", q.Vertices, maxSearchVertices)
		}
		if err != nil {
			yield(nil, err)
			return
		}
		l := &listing{query: q, ctx: ctx, yield: yield, seen: map[string]bool{}, patience: firstPatience, maxLength: maxLength}
		if l.backwards = !q.Closed && q.Start == Anywhere && q.End != Anywhere; l.backwards {
			l.query.Start, l.query.End = q.End, q.Start
		}
		l.Problem = l.query.problem()
		if maxLength == NoLimit {
			l.maxLength = q.Vertices
		}
		if l.Hopeless() || l.query.obstacle(l.Problem) != "" || !q.Partial && q.wholeLength() > l.maxLength {
			return
		}
		l.search()
		if ctx.Err() != nil && !l.unwanted {
			yield(nil, ctx.Err())
		}
	}
}

// NoLimit is a greatest length that allows any.
const NoLimit = -1

// wholeLength is that of a tour through every vertex.
func (q Query) wholeLength() int {
	if q.Closed {
		return q.Vertices
	}
	return q.Vertices - 1
}

// A listing hands out tours from any source, and keeps them from coming twice.
type listing struct {
	graphsweep.Problem
	query     Query
	maxLength int
	backwards bool // the ends have been swapped, since it is easier to start from a fixed one
	ctx       context.Context
	yield     func(Path, error) bool
	unwanted  bool

	seen       map[string]bool
	remembered int // vertices, in all the tours seen
	idle       int // steps of the search since its last tour
	patience   int // steps after which the helpers get a turn
	rotator    *rotator
	plan       *sweepPlan
	isTooWide  bool
}

const (
	firstPatience = 1 << 14
	// mostRemembered bounds the memory. Once it is reached, the helpers are not called again.
	mostRemembered = 1 << 22
)

// offer reports whether a tour is new. A cycle may begin anywhere.
func (l *listing) offer(path []int) (isNew bool) {
	if l.remembered < mostRemembered || l.rotator != nil {
		key := l.keyOf(path)
		if l.seen[key] {
			return false
		}
		if l.remembered < mostRemembered {
			l.seen[key] = true
			l.remembered += len(path) + 32 // for the map's own
		}
	}
	tour := renumbered(slices.Clone(path), 1)
	if l.backwards {
		slices.Reverse(tour)
	}
	l.unwanted = !l.yield(tour, nil)
	return true
}

func (l *listing) keyOf(path []int) string {
	first, step := 0, 1
	if n := len(path); l.Closed {
		first = slices.Index(path, slices.Min(path))
		if path[(first+1)%n] > path[(first+n-1)%n] {
			step = n - 1
		}
	}
	key := make([]byte, 0, 2*len(path))
	for i := range path {
		v := path[(first+i*step)%len(path)]
		key = append(key, byte(v), byte(v>>8))
	}
	return string(key)
}

func (l *listing) isOver() bool { return l.unwanted || l.ctx.Err() != nil }

// step counts one of the search, and reports whether that should go on.
func (l *listing) step() bool {
	if l.idle++; l.idle < l.patience+l.query.Vertices || l.Partial || l.remembered >= mostRemembered {
		return !l.isOver()
	}
	if l.rotator == nil {
		l.rotator = newRotator(l.Problem)
	}
	for !l.isOver() && l.remembered < mostRemembered {
		path := l.rotator.find(l.ctx, rotationsPerStep*(l.patience+l.query.Vertices))
		if path == nil || !l.offer(path) {
			break
		}
	}
	isFinished := !l.isOver() && l.listBySweep(updatesPerStep*l.patience)
	l.idle, l.patience = 0, min(2*l.patience, 1<<26)
	return !isFinished && !l.isOver()
}

// These give the helpers somewhat more time than the search.
const rotationsPerStep, updatesPerStep = 1000, 20

// listBySweep lists all the rest, if a sweep needs no more than so many updates, and reports whether it did.
func (l *listing) listBySweep(updates int) bool {
	if l.plan == nil && !l.isTooWide {
		plan, err := newSweepPlan(l.ctx, l.query)
		l.plan, l.isTooWide = plan, err != nil
	}
	const mostUpdates = 1 << 25 // each is a state to keep
	if l.isTooWide || updates > mostUpdates {
		return false
	}
	sampler, err := l.plan.newSampler(l.ctx, graphsweep.Budget{Updates: uint64(updates), Words: math.MaxInt})
	if err != nil {
		return false
	}
	defer sampler.Close()
	tours, one := l.plan.tours(sampler.Total), big.NewInt(1)
	for rank := new(big.Int); rank.Cmp(tours) < 0 && !l.isOver(); rank.Add(rank, one) {
		paths, err := l.plan.paths(l.ctx, sampler, []*big.Int{rank})
		if err != nil {
			return false
		}
		l.offer(paths[0])
	}
	return true
}
