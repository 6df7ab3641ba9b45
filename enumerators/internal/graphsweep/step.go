package graphsweep

import "math/bits"

// A step takes one vertex.
type step struct {
	*layout
	vertex     int
	slot       uint64 // its own; 0 if it was never in the frontier
	initial    uint64 // its field in that case
	entering   state  // the terminals that join the frontier, which have a loose mate from the first
	neighbours uint64 // flags
	ahead      []neighbour
	unchanged  uint64 // flags: the rest of the frontier
	freeEnds   uint64 // that may be placed here
	optional   bool   // the vertex may stay bare
	closed     bool
	// needs are those of the vertices to come that this step may starve of edges.
	needs     []need
	endsAhead uint64 // the free ends that can still be placed after it
	// For a finished state to count, the slots of mustBeDone must be done, and no vertex that must be visited be beyond the frontier.
	frontier, mustBeDone uint64
	mayFinish            bool
}

type neighbour struct {
	vertex int
	slot   uint64
}

// A need describes a vertex to come, which wants two edges in all.
type need struct {
	own, among uint64 // flags: its slot if it has one, and its neighbours in the frontier
	edges      int    // two, less those that it is sure to be able to get
	mayEnd     uint64
}

// successors appends each state that can follow from.
func (st *step) successors(from state, next []state) []state {
	own := st.field(st.slot)
	mate := own.read(from) | st.initial
	from = from.without(own.mask).with(st.entering)
	if mate != bare && mate == st.slot {
		return append(next, from)
	}
	open := st.open(from) & st.neighbours
	if mate != bare {
		return st.extend(from, mate, open, next)
	}
	if st.optional {
		next = append(next, from)
	}
	for open != 0 {
		first, far := st.attach(from, st.lowestSlot(open))
		open &= open - 1
		next = st.extend(first, far, open, next)
	}
	return next
}

// extend appends each way to give the vertex its last edge, or to end the path on it. Its fragment goes back to end.
func (st *step) extend(from state, end, open uint64, next []state) []state {
	for ; open != 0; open &= open - 1 {
		slot := st.lowestSlot(open)
		s, far := st.attach(from, slot)
		switch {
		case slot != end:
			next = append(next, st.pair(s, end, far))
		case st.closed:
			s.low |= finished
			next = append(next, s)
		}
	}
	if unplaced := st.freeEnds &^ from.low; unplaced != 0 {
		from.low |= unplaced & -unplaced
		next = append(next, st.pair(from, end, st.loose))
	}
	return next
}

// isTour reports whether a finished state leaves no other fragment, and no vertex that had to be visited.
func (st *step) isTour(s state) bool {
	open := st.open(s) & st.frontier
	return st.mayFinish && open&(st.touched(s)|st.mustBeDone) == 0
}

// isStarved reports whether more vertices lack edges than the free ends can excuse.
func (st *step) isStarved(s state, touched, open uint64) bool {
	excuses := st.endsAhead &^ s.low
	for i := range st.needs {
		n := &st.needs[i]
		has := bits.OnesCount64(touched&n.own|open&n.among) + bits.OnesCount64(n.own&^open)
		if has >= n.edges {
			continue
		}
		excuse := excuses & n.mayEnd
		if excuse == 0 || has+1 < n.edges {
			return true
		}
		excuses &^= excuse & -excuse
	}
	return false
}

// bucket is the same for a state before the step and for its successors.
func (st *step) bucket(touched, open uint64, buckets int) int {
	pattern := touched&st.unchanged | open&st.unchanged>>2
	return int((pattern^pattern>>29)*goldenRatio>>48) & (buckets - 1)
}

const goldenRatio = 0x9E3779B97F4A7C15
