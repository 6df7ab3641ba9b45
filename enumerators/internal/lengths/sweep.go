package lengths

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
)

// MaxWidth is the most vertices that a frontier can hold.
const MaxWidth = 47

// A state has a byte for each slot: bare, done, loose, or the slot of the mate plus firstSlot. The last counts the free ends placed.
type state [MaxWidth + 1]byte

const (
	bare = iota
	done
	loose // the fragment's other end is an end of the whole path
	firstSlot

	placedEnds = MaxWidth
)

type sweeper struct {
	Problem
	Job
	ctx      context.Context
	freeEnds byte
	slots    []int // by vertex; -1 outside the frontier
	vertexAt [MaxWidth]int
	width    int // the slots in use lie below it
	decided  map[[2]int]bool
	unmet    []int // the fixed ends that have yet to enter

	// between has the distances among the slots by the edges to come, and then those of the unmet ends.
	between [MaxWidth + 2][MaxWidth + 2]int32

	layer, spare *layer
	total        []*big.Int
	updates      uint64
}

// Sweep returns the counts by length, and its updates: the states carried past an edge or a vertex.
func Sweep(ctx context.Context, p Problem, job Job) ([]*big.Int, uint64, error) {
	s := &sweeper{Problem: p, Job: job, ctx: ctx, total: zeros(p.Limit + 1), decided: map[[2]int]bool{}}
	if p.edges() == 0 {
		return s.total, 0, nil
	}
	p.Partial = true
	order := graphsweep.FindOrder(ctx, p.Problem, p.Hints...)
	if order.Width >= MaxWidth {
		return nil, 0, fmt.Errorf("the sweep holds a frontier of fewer than %d vertices, and the narrowest order that it found has %d", MaxWidth, order.Width)
	}
	s.slots, s.vertexAt = slices.Repeat([]int{-1}, len(p.Neighbours)), [MaxWidth]int(slices.Repeat([]int{-1}, MaxWidth))
	for _, end := range []int{p.Start, p.End} {
		switch {
		case end != anywhere:
			s.unmet = append(s.unmet, end)
		case !p.Closed:
			s.freeEnds++
		}
	}
	s.layer, s.spare = newLayer(job.Account, order.Width+1), newLayer(job.Account, order.Width+1)
	defer func() { s.layer.release(); s.spare.release() }()
	s.layer.seed(p.Limit)
	for taken, v := range order.Vertices {
		if err := s.take(v); err != nil {
			return nil, 0, err
		}
		if job.Progress != nil {
			job.Progress(float64(taken+1) / float64(len(order.Vertices)))
		}
	}
	return s.total, s.updates, nil
}

// take decides the edges of a vertex. It leaves the frontier with the last of them.
func (s *sweeper) take(v int) error {
	ahead := slices.DeleteFunc(slices.Clone(s.Neighbours[v]), func(next int) bool { return s.decided[edge(v, next)] })
	if len(ahead) == 0 && s.slots[v] < 0 {
		return nil
	}
	// Neighbours that are in the frontier already go first, which keeps it narrow for longer.
	slices.SortStableFunc(ahead, func(a, b int) int { return min(0, s.slots[b]) - min(0, s.slots[a]) })
	if len(ahead) == 0 {
		return s.advance(move{from: s.slots[v], to: -1, leaves: true})
	}
	for i, next := range ahead {
		m := move{leaves: i == len(ahead)-1}
		m.from, m.to = s.enter(v, &m), s.enter(next, &m)
		s.decided[edge(v, next)] = true
		if err := s.advance(m); err != nil {
			return err
		}
	}
	return nil
}

func edge(a, b int) [2]int { return [2]int{min(a, b), max(a, b)} }

// A move decides the edge between two slots, if to is not -1. Then the first may leave the frontier.
type move struct {
	from, to int
	leaves   bool
	entering []int // the slots of fixed ends, which are loose from the first
}

func (s *sweeper) enter(v int, m *move) (slot int) {
	if s.slots[v] >= 0 {
		return s.slots[v]
	}
	slot = slices.Index(s.vertexAt[:], -1)
	s.slots[v], s.vertexAt[slot], s.width = slot, v, max(s.width, slot+1)
	if at := slices.Index(s.unmet, v); at >= 0 {
		s.unmet, m.entering = slices.Delete(s.unmet, at, at+1), append(m.entering, slot)
	}
	return slot
}

func (s *sweeper) measureDistances() {
	places := append(s.vertexAt[:], s.unmet...)
	isAhead := func(a, b int) bool { return !s.decided[edge(a, b)] }
	near := nearby{neighbours: s.Neighbours, passable: isAhead, limit: s.Limit}
	for i, v := range places {
		if v < 0 {
			continue
		}
		found := near.distances(v)
		for j, other := range places {
			s.between[i][j] = found(other)
		}
	}
}

// advance makes the next layer in two passes: first its states with the lengths that they need, and then their counts.
func (s *sweeper) advance(m move) error {
	if m.leaves {
		s.vertexAt[m.from] = -1
	}
	s.measureDistances()
	before, after := s.layer, s.spare
	if err := after.reset(before); err != nil {
		return err
	}
	for index := range before.len() {
		if index%(1<<10) == 0 && s.ctx.Err() != nil {
			return s.ctx.Err()
		}
		from := before.state(index)
		for _, slot := range m.entering {
			from[slot] = loose
		}
		s.settle(m, &from, index, 0)
		if m.to >= 0 && from[m.from] != done && from[m.to] != done {
			s.join(m, &from, index)
		}
		if after.err != nil {
			return after.err
		}
	}
	s.updates += uint64(before.len())
	s.layer, s.spare = after, before
	return after.fill(before)
}

// join takes the edge.
func (s *sweeper) join(m move, st *state, index int) {
	farEnd := func(slot int) byte {
		if st[slot] == bare {
			return byte(slot) + firstSlot
		}
		return st[slot]
	}
	a, b := farEnd(m.from), farEnd(m.to)
	st[m.from], st[m.to] = done, done
	closesCycle := a == byte(m.to)+firstSlot
	switch {
	case closesCycle && s.Closed, a == loose && b == loose:
		s.finish(st, index, 1)
	case !closesCycle:
		pair(st, a, b)
		s.settle(m, st, index, 1)
	}
}

func pair(st *state, a, b byte) {
	if a != loose {
		st[a-firstSlot] = b
	}
	if b != loose {
		st[b-firstSlot] = a
	}
}

// settle lets the vertex leave, if it is time, and hands the state on.
func (s *sweeper) settle(m move, from *state, index, edges int) {
	st := *from
	if mate := st[m.from]; m.leaves {
		st[m.from] = bare
		if mate != bare && mate != done { // the path must end here
			if st[placedEnds] == s.freeEnds {
				return
			}
			st[placedEnds]++
			if mate == loose {
				s.finish(&st, index, edges)
				return
			}
			pair(&st, mate, loose)
		}
	}
	s.spare.link(&st, s.layer, index, edges, s.longest)
}

// finish counts a whole path or cycle, if no other fragment is left.
func (s *sweeper) finish(st *state, index, edges int) {
	if len(s.unmet) > 0 || slices.ContainsFunc(st[:s.width], func(field byte) bool { return field >= loose }) {
		return
	}
	for length, count := range s.layer.counts(index) {
		if length += edges; length >= 1 && length <= s.Limit {
			s.total[length].Add(s.total[length], bigOf(count))
		}
	}
}

// longest is the greatest length so far from which a state can be finished.
func (s *sweeper) longest(st *state) int {
	var places [MaxWidth + 2]int
	ends := places[:0]
	for slot, field := range st[:s.width] {
		if field >= loose {
			ends = append(ends, slot)
		}
	}
	for i := range s.unmet {
		ends = append(ends, MaxWidth+i)
	}
	var sum int32
	var largest [2]int32
	for _, end := range ends {
		nearest := int32(far)
		for _, other := range ends {
			isOwnMate := end < MaxWidth && st[end] == byte(other)+firstSlot && (!s.Closed || len(ends) > 2)
			if other != end && !isOwnMate {
				nearest = min(nearest, s.between[end][other])
			}
		}
		sum += nearest
		largest = [2]int32{max(largest[0], nearest), max(largest[1], min(largest[0], nearest))}
	}
	for _, spared := range largest[:s.freeEnds-st[placedEnds]] { // a free end need not be joined to anything
		sum -= spared
	}
	return s.Limit - int(sum+1)/2
}
