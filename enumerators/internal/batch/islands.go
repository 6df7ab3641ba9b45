package batch

// hasIslands reports whether connected free cells surround any occupied ones.
// By Euler's formula, cells - edges + squares is 1 less the number of islands.
func (l *layout) hasIslands(free wide) bool {
	across, upright := free.and(free.down(1)).and(l.notLast), free.and(free.down(l.stride))
	squares := across.and(across.down(l.stride))
	return !free.isEmpty() && free.count()-across.count()-upright.count()+squares.count() < 1
}

// isConnected floods the cells from those next to one place.
func (l *layout) isConnected(free, near wide) bool {
	wanted := l.neighbours(near).and(free)
	reached := wanted.lowest()
	for !wanted.andNot(reached).isEmpty() {
		further := reached.or(l.neighbours(reached).and(free))
		if further == reached {
			return false
		}
		reached = further
	}
	return true
}

// searchRoundIslands tries moves that are known to keep the free cells connected.
func (s *Searcher) searchRoundIslands(before, moves wide) {
	for ; !moves.isEmpty() && !s.stopped; moves = moves.withoutLowest() {
		head := moves.lowest()
		if free := before.andNot(head); s.hasIslands(free) {
			s.visitRoundIslands(head, free)
		} else {
			s.handOver(before, head)
		}
	}
}

// visitRoundIslands visits a node that has islands. A move between two arcs either cuts the
// board or joins an island to the path, and any other move leaves the islands as they are.
func (s *Searcher) visitRoundIslands(head, free wide) {
	s.nodes++
	s.steps++
	if s.steps%1024 == 0 {
		s.stopped = s.stopped || !s.poll(s.nodes)
	}
	moves, cuts := s.lookahead(head, free)
	for ; !moves.isEmpty() && !s.stopped; moves = moves.withoutLowest() {
		switch next := moves.lowest(); {
		case next.and(cuts).isEmpty():
			s.visitRoundIslands(next, free.andNot(next))
		case s.isConnected(free.andNot(next), next):
			s.searchRoundIslands(free, next)
		}
	}
}
