package batch

import "math/bits"

// nonzero compiles to a flag, not to a branch.
func nonzero(x uint64) int {
	if x != 0 {
		return 1
	}
	return 0
}

// ifZero is all ones if x is 0, and otherwise 0.
func ifZero(x uint64) uint64 { return uint64(nonzero(x)) - 1 }

func atLeastTwo(a, b, c, d uint64) uint64 { return a&b | c&d | (a|b)&(c|d) }

// around marks the cells whose neighbour to the east, south, west or north is in b.
func (g *geometry) around(b uint64) (east, south, west, north uint64) {
	cols := g.cols[0] & 63
	return b >> 1 & g.notLast[0], b >> cols, b << 1 & g.notFirst[0], b << cols
}

// splitPortable expands the split tree. With the head still counted as free, a move splits the
// board when the cell has free neighbours on both sides across the move, but not along it.
func splitPortable(g *geometry, frees, untried, stackFree, stackMoves []uint64) (children, parents int, tours uint64) {
	// Two short loops keep their values in registers; one long loop spills them.
	parents, tours = g.pushParents(frees, untried, stackFree, stackMoves)
	return g.splitChildren(frees, untried), parents, tours
}

// pushParents stacks the entries that have more than one move, and counts the first moves that finish a tour.
//
//go:noinline
func (g *geometry) pushParents(frees, untried, stackFree, stackMoves []uint64) (parents int, tours uint64) {
	untried, stackMoves = untried[:len(frees)], stackMoves[:len(stackFree)]
	goal, others := g.goal[0], 0
	for i, before := range frees {
		moves := untried[i]
		rest := moves & (moves - 1)
		stackFree[parents], stackMoves[parents] = before, rest
		parents += nonzero(rest)
		others += nonzero((moves^rest)&goal ^ before)
	}
	return parents, uint64(len(frees) - others)
}

//go:noinline
func (g *geometry) splitChildren(frees, untried []uint64) (children int) {
	untried = untried[:len(frees)]
	cols, inner := g.cols[0]&63, g.inner[0]
	for i, before := range frees {
		head := untried[i] & -untried[i]
		beside := &g.beside[bits.TrailingZeros64(head|1<<63)]
		across, along := before>>1&(before<<1)&inner, before>>cols&(before<<cols)
		moves := before & (beside.sideways&(across|^along) | beside.upright&(along|^across))
		frees[children], untried[children] = before^head, moves
		children += nonzero(moves)
	}
	return children
}

// lookaheadPortable expands the lookahead tree.
func lookaheadPortable(g *geometry, frees, untried, stackFree, stackMoves []uint64) (children, parents int, tours uint64) {
	parents, tours = g.pushParents(frees, untried, stackFree, stackMoves)
	untried = untried[:len(frees)]
	cols, goal := g.cols[0]&63, g.goal[0]
	for i, before := range frees {
		head := untried[i] & -untried[i]
		free := before ^ head

		// A cell cuts the board when its free neighbours form two arcs. Going clockwise, an arc
		// stops at each free side that no free 2x2 square joins to the next side.
		east, south, west, north := g.around(free)
		dead := free &^ atLeastTwo(east, south, west, north)
		pairs := free & east
		squares := pairs & (pairs >> cols)
		below := squares << cols
		cuts := atLeastTwo(east&^squares, south&^(squares<<1), west&^(below<<1), north&^below)
		east, south, west, north = g.around(head)
		moves := (east | south | west | north) & free &^ cuts &^ ifZero(free&goal)

		// One dead end may stay, if a tour can end there. Any other must be entered now.
		stranded, others := dead&^goal, dead&(dead-1)
		forced := stranded | dead&ifZero(stranded)
		moves &= ifZero(others|stranded) | forced&ifZero(others&(others-1)|stranded&(stranded-1))

		frees[children], untried[children] = free, moves
		children += nonzero(moves)
	}
	return children, parents, tours
}
