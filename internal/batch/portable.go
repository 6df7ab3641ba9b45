package batch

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
	untried, stackMoves = untried[:len(frees)], stackMoves[:len(stackFree)]
	// Two short loops keep their values in registers; one long loop spills them.
	for i, before := range frees {
		rest := untried[i] & (untried[i] - 1)
		untried[i] ^= rest
		stackFree[parents], stackMoves[parents] = before, rest
		parents += nonzero(rest)
		tours += uint64(1 - nonzero(untried[i]&g.goal[0]^before))
	}
	for i, before := range frees {
		head := untried[i]
		east, south, west, north := g.around(before)
		across, along := east&west, south&north
		east, south, west, north = g.around(head)
		moves := before & ((east|west)&(across|^along) | (south|north)&(along|^across))
		frees[children], untried[children] = before^head, moves
		children += nonzero(moves)
	}
	return children, parents, tours
}

// lookaheadPortable expands the lookahead tree.
func lookaheadPortable(g *geometry, frees, untried, stackFree, stackMoves []uint64) (children, parents int, tours uint64) {
	untried, stackMoves = untried[:len(frees)], stackMoves[:len(stackFree)]
	cols, goal := g.cols[0]&63, g.goal[0]
	for i, before := range frees {
		rest := untried[i] & (untried[i] - 1)
		head := untried[i] ^ rest
		free := before ^ head
		stackFree[parents], stackMoves[parents] = before, rest
		parents += nonzero(rest)
		tours += uint64(1 - nonzero(head&goal^before))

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
