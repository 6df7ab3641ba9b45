package graphsweep

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"math"
	"math/big"
	"slices"
	"sort"
)

// A Sampler draws paths exactly uniformly. It goes back through the layers of a sweep, choosing each earlier
// state in proportion to its count. It keeps them all until they grow large. From then on it keeps only the
// first of each segment, and sweeps the others again when it needs them.
type Sampler struct {
	*sweeper
	layers    []*layer   // nil where one is not kept
	totals    []*big.Int // the paths that are finished before each step
	keptWords int
	Total     *big.Int
}

const segment = 32 // steps

// A Budget bounds the work of a sampler.
type Budget struct {
	Updates uint64 // after which it gives up
	Words   int    // after which it no longer keeps every layer
}

// Unbounded keeps every layer, and never gives up.
var Unbounded = Budget{Updates: math.MaxUint64, Words: math.MaxInt}

// NewSampler sweeps as Count does. The caller must Close it.
func NewSampler(ctx context.Context, p Problem, order Order, budget Budget) (*Sampler, error) {
	sweeper, err := newSweeper(p, order, Job{})
	s := &Sampler{sweeper: sweeper, layers: make([]*layer, len(order.Vertices))}
	for err == nil && !s.isDone() {
		s.totals = append(s.totals, new(big.Int).Set(s.total))
		if s.keep = s.keptWords <= budget.Words || s.next%segment == 0; s.keep {
			s.layers[s.next] = s.layer
			s.keptWords += s.layer.states * s.layer.stride()
			err = s.layer.shrink(s.pool)
		}
		if err == nil {
			err = s.advance(ctx)
		}
		if err == nil && s.updates > budget.Updates {
			err = errors.New("the sweep is too long")
		}
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	s.Total = new(big.Int).Set(s.total)
	return s, nil
}

// Close frees the layers.
func (s *Sampler) Close() {
	if s.sweeper != nil {
		s.release()
	}
}

// A draw is a path that is being traced back.
type draw struct {
	rank  *big.Int
	last  int   // the step that finishes it
	state state // after the next step to undo
	edges map[int][]int
}

// Paths returns the paths or cycles with some ranks below Total. Each begins at the start or else the end,
// if either is fixed, and otherwise at its lowest end, or for a cycle its lowest vertex.
func (s *Sampler) Paths(ctx context.Context, ranks []*big.Int) ([][]int, error) {
	draws, latest := make([]draw, len(ranks)), -1
	for i, rank := range ranks {
		last := sort.Search(len(s.totals), func(i int) bool { return s.totals[i].Cmp(rank) > 0 }) - 1
		draws[i] = draw{rank: new(big.Int).Sub(rank, s.totals[last]), last: last, edges: map[int][]int{}}
		latest = max(latest, last)
	}
	for at := latest; at >= 0; {
		layers, err := s.layersUpTo(ctx, at)
		if err != nil {
			return nil, err
		}
		for back, l := range slices.Backward(layers) {
			for i := range draws {
				s.undo(&draws[i], at, l)
			}
			if wasSweptAgain := back > 0; wasSweptAgain {
				s.pool.give(slices.Concat(l.buckets...))
			}
			at--
		}
	}
	paths := make([][]int, len(draws))
	for i, d := range draws {
		paths[i] = s.trace(d.edges)
	}
	return paths, nil
}

// layersUpTo returns the layer before a step, with those that lead to it from the last one kept.
func (s *Sampler) layersUpTo(ctx context.Context, at int) ([]*layer, error) {
	kept := at
	for s.layers[kept] == nil {
		kept--
	}
	s.layer, s.next, s.keep = s.layers[kept], kept, true
	layers := []*layer{s.layer}
	for s.next < at {
		if err := s.advance(ctx); err != nil {
			return nil, err
		}
		layers = append(layers, s.layer)
	}
	return layers, nil
}

// undo takes a draw back over a step, to the layer before it.
func (s *Sampler) undo(d *draw, at int, before *layer) {
	if at > d.last {
		return
	}
	st, buckets := &s.steps[at], before.buckets
	wanted := func(to state) bool { return to.low&finished != 0 && st.isTour(to) }
	if at < d.last {
		wanted = func(to state) bool { return to == d.state }
		buckets = buckets[st.bucket(st.touched(d.state), st.open(d.state), len(buckets)):][:1]
	}
	from, to := st.predecessor(before.entries(buckets), wanted, d.rank)
	st.addEdges(d.edges, from, to)
	d.state = from
}

// predecessor finds the move to a wanted state within whose ways the rank lies, and makes the rank relative to those.
func (st *step) predecessor(entries iter.Seq2[state, []uint64], wanted func(state) bool, rank *big.Int) (from, to state) {
	var next []state
	for from, count := range entries {
		next = st.successors(from, next[:0])
		for _, to := range next {
			if !wanted(to) {
				continue
			}
			ways := bigCount(count)
			if rank.Cmp(ways) < 0 {
				return from, to
			}
			rank.Sub(rank, ways)
		}
	}
	panic("graphsweep: a rank beyond the total")
}

// addEdges records the edges that a move chose: those to the neighbours that went from bare to an end, or from that to done.
func (st *step) addEdges(edges map[int][]int, from, to state) {
	from = from.without(st.field(st.slot).mask).with(st.entering)
	changed := (st.touched(from) ^ st.touched(to)) | (st.open(from) ^ st.open(to))
	for _, next := range st.ahead {
		if changed&st.field(next.slot).flag != 0 {
			edges[st.vertex] = append(edges[st.vertex], next.vertex)
			edges[next.vertex] = append(edges[next.vertex], st.vertex)
		}
	}
}

func (s *Sampler) trace(edges map[int][]int) []int {
	first := s.problem.Start
	if first == Anywhere {
		first = s.problem.End
	}
	if first == Anywhere {
		first = slices.MinFunc(slices.Collect(maps.Keys(edges)), func(a, b int) int { return cmp.Or(len(edges[a])-len(edges[b]), a-b) })
	}
	path := []int{first}
	for previous := Anywhere; ; {
		at := path[len(path)-1]
		onward := slices.DeleteFunc(edges[at], func(v int) bool { return v == previous })
		if len(onward) == 0 || slices.Min(onward) == first {
			return path
		}
		previous, path = at, append(path, slices.Min(onward))
	}
}
