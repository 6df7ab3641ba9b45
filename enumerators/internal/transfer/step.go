package transfer

import (
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
)

// A state has five bits for each vertex of the frontier, in their order: bare, done, loose, or the place of
// its mate plus firstPlace. The top of the second word counts the free ends that have been placed.
type state [2]uint64

const (
	bare = iota
	done
	loose // the fragment's other end is an end of the whole path
	firstPlace

	perWord    = 12
	maxWidth   = 2 * perWord
	endsShift  = 5 * perWord
	fieldCount = 32
)

// finished follows a whole tour. Where every vertex must be visited, it comes only once none is left bare.
var finished = state{1 << 63}

// fields are a state unpacked, in the places of the next frontier.
type fields struct {
	of   [fieldCount]uint8
	ends uint64
}

// A step takes one vertex.
type step struct {
	placeAfter [fieldCount]uint8 // for each place of the frontier before; the vertex's own is ownPlace
	relabel    [fieldCount]uint8 // the same for the values of fields
	before     int
	after      int
	entering   []uint8 // the places of fixed ends that join the frontier, which are loose from the first
	ahead      []uint8
	spare      [fieldCount]uint8 // for each place, up to 2: the edges that it has still to be offered

	closed, partial bool
	freeEnds        uint64
	mayFinish       bool // no vertex that must be visited lies beyond the frontier
}

// ownPlace holds the vertex that is being taken.
const ownPlace = maxWidth

func plan(p graphsweep.Problem) ([]step, error) {
	isFixedEnd := func(v int) bool { return !p.Closed && (v == p.Start || v == p.End) }
	steps := make([]step, len(p.Neighbours))
	var frontier []int
	for v, neighbours := range p.Neighbours {
		ahead := slices.DeleteFunc(slices.Clone(neighbours), func(next int) bool { return next < v })
		next := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(slices.Concat(frontier, ahead)))), func(u int) bool { return u == v })
		if len(next) > maxWidth {
			return nil, ErrTooWide
		}
		place := func(u int) uint8 {
			if u == v {
				return ownPlace
			}
			return uint8(slices.Index(next, u))
		}
		st := &steps[v]
		*st = step{before: len(frontier), after: len(next), closed: p.Closed, partial: p.Partial, mayFinish: true}
		st.relabel[done], st.relabel[loose] = done, loose
		for i, u := range frontier {
			st.placeAfter[i], st.relabel[i+firstPlace] = place(u), place(u)+firstPlace
		}
		for _, u := range append(ahead, v) {
			if isFixedEnd(u) && !slices.Contains(frontier, u) {
				st.entering = append(st.entering, place(u))
			}
		}
		for _, u := range ahead {
			st.ahead = append(st.ahead, place(u))
		}
		for i, u := range next {
			st.spare[i] = uint8(min(2, len(slices.DeleteFunc(slices.Clone(p.Neighbours[u]), func(w int) bool { return w <= v }))))
		}
		for u := v + 1; u < len(p.Neighbours); u++ {
			st.mayFinish = st.mayFinish && (slices.Contains(next, u) || p.Partial && !isFixedEnd(u))
		}
		for _, end := range []int{p.Start, p.End} {
			if end == graphsweep.Anywhere && !p.Closed {
				st.freeEnds++
			}
		}
		frontier = next
	}
	return steps, nil
}

func (st *step) unpack(s state) (f fields) {
	f.ends = s[1] >> endsShift
	word := s[0]
	for i := range st.before {
		if i == perWord {
			word = s[1]
		}
		f.of[st.placeAfter[i]%fieldCount] = st.relabel[word%fieldCount]
		word >>= 5
	}
	for _, place := range st.entering {
		f.of[place] = loose
	}
	return f
}

// emit appends a state, unless more of its vertices are sure to lack an edge than there are free ends to excuse them.
func (st *step) emit(f *fields, next []state) []state {
	var s state
	lacking := uint64(0)
	for i := st.after - 1; i >= 0; i-- {
		field := f.of[i%fieldCount]
		s[i/perWord%2] = s[i/perWord%2]<<5 | uint64(field)
		if spare := st.spare[i%fieldCount]; spare < 2 && (field >= loose && spare == 0 || field == bare && !st.partial) {
			lacking++
		}
	}
	if lacking+f.ends > st.freeEnds {
		return next
	}
	s[1] |= f.ends << endsShift
	return append(next, s)
}

func (st *step) successors(from state, next []state) []state {
	if from == finished {
		return append(next, from)
	}
	f := st.unpack(from)
	mate := f.of[ownPlace]
	switch mate {
	case done:
		return st.emit(&f, next)
	case bare:
		if st.partial {
			next = st.emit(&f, next)
		}
		for i, place := range st.ahead {
			if g := f; g.of[place] != done {
				next = st.lastEdge(&g, g.attach(place), st.ahead[i+1:], next)
			}
		}
		return next
	}
	return st.lastEdge(&f, mate, st.ahead, next)
}

// attach gives a place one more edge, and returns the far end of its fragment.
func (f *fields) attach(place uint8) (far uint8) {
	if far = f.of[place%fieldCount]; far == bare {
		far = place + firstPlace
	}
	f.of[place%fieldCount] = done
	return far
}

// lastEdge gives the vertex, whose fragment goes back to end, an edge to one of some places, or ends the path on it.
func (st *step) lastEdge(f *fields, end uint8, places []uint8, next []state) []state {
	for _, place := range places {
		g := *f
		switch {
		case place+firstPlace == end:
			if g.of[place] = done; st.closed {
				next = st.finish(&g, next)
			}
		case g.of[place] != done:
			next = st.join(&g, end, g.attach(place), next)
		}
	}
	if g := *f; g.ends < st.freeEnds {
		g.ends++
		isSingleVertex := end == loose && slices.Contains(st.entering, ownPlace)
		if !isSingleVertex {
			next = st.join(&g, end, loose, next)
		}
	}
	return next
}

func (st *step) join(f *fields, a, b uint8, next []state) []state {
	if a == loose && b == loose {
		return st.finish(f, next)
	}
	if a != loose {
		f.of[(a-firstPlace)%fieldCount] = b
	}
	if b != loose {
		f.of[(b-firstPlace)%fieldCount] = a
	}
	return st.emit(f, next)
}

func (st *step) finish(f *fields, next []state) []state {
	isLeftOver := func(field uint8) bool { return field >= loose || field == bare && !st.partial }
	if !st.mayFinish || slices.ContainsFunc(f.of[:st.after], isLeftOver) {
		return next
	}
	return append(next, finished)
}
