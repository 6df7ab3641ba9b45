package graphsweep

import (
	"cmp"
	"context"
	"maps"
	"math/big"
	"slices"
	"sort"
)

// A Sampler draws paths exactly uniformly. It keeps every layer, and goes back through them,
// choosing each earlier state in proportion to its count.
type Sampler struct {
	*sweeper
	layers []*layer
	totals []*big.Int // the paths that are finished before each step
	Total  *big.Int
}

// NewSampler sweeps as Count does. The caller must Close it.
func NewSampler(ctx context.Context, p Problem, order Order) (*Sampler, error) {
	sweeper, err := newSweeper(p, order, Job{})
	s := &Sampler{sweeper: sweeper, Total: sweeper.total}
	s.keep = true
	for err == nil && !s.isDone() {
		s.layers, s.totals = append(s.layers, s.layer), append(s.totals, new(big.Int).Set(s.total))
		err = s.advance(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close frees the layers.
func (s *Sampler) Close() { s.release() }

// Path returns the path or cycle with a rank below Total. It begins at the start or else the end,
// if either is fixed, and otherwise at its lowest end, or for a cycle its lowest vertex.
func (s *Sampler) Path(rank *big.Int) []int {
	last := sort.Search(len(s.totals), func(i int) bool { return s.totals[i].Cmp(rank) > 0 }) - 1
	rank = new(big.Int).Sub(rank, s.totals[last])
	edges := map[int][]int{}
	wanted := func(to state) bool { return to.low&finished != 0 && s.steps[last].isTour(to) }
	buckets := s.layers[last].buckets
	for i := last; ; i-- {
		from, to := s.predecessor(i, buckets, wanted, rank)
		s.steps[i].addEdges(edges, from, to)
		if i == 0 {
			return s.trace(edges)
		}
		st, earlier := &s.steps[i-1], s.layers[i-1].buckets
		wanted = func(to state) bool { return to == from }
		buckets = earlier[st.bucket(st.touched(from), st.open(from), len(earlier)):][:1]
	}
}

// predecessor finds the move to a wanted state within whose ways the rank lies, and makes the rank relative to those.
func (s *Sampler) predecessor(i int, buckets [][][]uint64, wanted func(state) bool, rank *big.Int) (from, to state) {
	var next []state
	for from, count := range s.layers[i].entries(buckets) {
		next = s.steps[i].successors(from, next[:0])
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
