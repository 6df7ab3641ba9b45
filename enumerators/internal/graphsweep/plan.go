package graphsweep

// A planner gives out the slots, and works out the steps of an order.
type planner struct {
	Problem
	*layout
	freeEnds []uint64
	taken    []bool
	slots    []uint64 // by vertex; 0 outside the frontier
	spare    []uint64
	frontier uint64 // flags
	required uint64 // flags: those of the frontier that must be visited
	unmet    int    // vertices that must be visited, and are neither taken nor in the frontier
	listedAt []int  // for each vertex, 1 more than the last step that has it among its needs
}

// plan returns a step for each vertex, and an empty one after them.
func plan(p Problem, order Order) []step {
	n := len(order.Vertices)
	pl := &planner{
		Problem: p, layout: newLayout(order.Width), freeEnds: p.freeEnds(),
		taken: make([]bool, n), slots: make([]uint64, n), listedAt: make([]int, n),
	}
	for slot := order.Width; slot > 0; slot-- {
		pl.spare = append(pl.spare, uint64(slot))
	}
	for v := range n {
		if pl.isRequired(v) {
			pl.unmet++
		}
	}
	steps := make([]step, n+1)
	for i, v := range order.Vertices {
		steps[i] = pl.take(v)
		if !p.Partial {
			steps[i].needs = pl.needsNear(v, i+1)
		}
	}
	steps[n].layout = pl.layout
	for i := n - 1; i >= 0; i-- {
		steps[i].endsAhead = steps[i+1].endsAhead | steps[i+1].freeEnds
	}
	return steps
}

func (pl *planner) isRequired(v int) bool { return !pl.Partial || v == pl.Start || v == pl.End }

func (pl *planner) flag(v int) uint64 { return pl.field(pl.slots[v]).flag }

func (pl *planner) take(v int) step {
	st := step{layout: pl.layout, vertex: v, slot: pl.slots[v], freeEnds: pl.freeEnds[v], optional: !pl.isRequired(v), closed: pl.Closed}
	pl.taken[v] = true
	if st.slot == 0 {
		st.initial = pl.meet(v)
	} else {
		pl.frontier &^= pl.flag(v)
		pl.required &^= pl.flag(v)
		pl.spare = append(pl.spare, st.slot)
	}
	for _, next := range pl.Neighbours[v] {
		if pl.taken[next] {
			continue
		}
		if pl.slots[next] == 0 {
			pl.giveSlot(next)
			st.entering = pl.field(pl.slots[next]).write(st.entering, pl.meet(next))
		}
		st.neighbours |= pl.flag(next)
		st.ahead = append(st.ahead, neighbour{next, pl.slots[next]})
	}
	st.frontier, st.unchanged = pl.frontier, pl.frontier&^st.neighbours
	st.mustBeDone, st.mayFinish = pl.required, pl.unmet == 0
	return st
}

// meet returns the first field of a vertex.
func (pl *planner) meet(v int) uint64 {
	if pl.isRequired(v) {
		pl.unmet--
	}
	if pl.isTerminal(v) {
		return pl.loose
	}
	return bare
}

func (pl *planner) giveSlot(v int) {
	last := len(pl.spare) - 1
	pl.slots[v], pl.spare = pl.spare[last], pl.spare[:last]
	pl.frontier |= pl.flag(v)
	if pl.isRequired(v) {
		pl.required |= pl.flag(v)
	}
}

// needsNear lists the vertices to come, within two edges of v, that could run out of edges.
func (pl *planner) needsNear(v, stamp int) (needs []need) {
	consider := func(u int) {
		if pl.taken[u] || pl.listedAt[u] == stamp || len(pl.Neighbours[u]) > hubDegree {
			return
		}
		pl.listedAt[u] = stamp
		if n := pl.needOf(u); n.edges > 0 {
			needs = append(needs, n)
		}
	}
	for _, next := range pl.Neighbours[v] {
		if pl.taken[next] || len(pl.Neighbours[next]) > hubDegree {
			continue
		}
		consider(next)
		for _, further := range pl.Neighbours[next] {
			consider(further)
		}
	}
	return needs
}

func (pl *planner) needOf(v int) need {
	n := need{own: pl.flag(v), edges: 2, mayEnd: pl.freeEnds[v]}
	if pl.slots[v] == 0 && pl.isTerminal(v) {
		n.edges--
	}
	for _, next := range pl.Neighbours[v] {
		switch {
		case n.edges == 0:
			return n
		case pl.taken[next]:
		case pl.slots[next] == 0:
			n.edges--
		default:
			n.among |= pl.flag(next)
		}
	}
	return n
}
