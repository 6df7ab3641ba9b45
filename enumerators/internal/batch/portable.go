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

// aroundWord marks the cells whose neighbour to the east, south, west or north is in b.
func (l *layout) aroundWord(b uint64) (east, south, west, north uint64) {
	stride := l.stride & 63
	return b >> 1 & l.notLast.low, b >> stride, b << 1 & l.notFirst.low, b << stride
}

// splitPortable expands the split tree. Two short loops keep their values in registers; one long loop spills them.
func splitPortable(r *round) {
	frees, untried := r.pushParents()
	r.children = r.splitChildren(frees, untried)
}

// pushParents stacks the entries that have more than one move, and counts the first moves that finish a tour.
//
//go:noinline
func (r *round) pushParents() (frees, untried []uint64) {
	frees = r.batch[:r.entries]
	untried = r.batch[r.batchPitch:][:len(frees)]
	stackFree := r.stack[:len(frees)]
	stackMoves := r.stack[r.stackPitch:][:len(stackFree)]
	goal, parents, others := r.layout.goal.low, 0, 0
	for i, before := range frees {
		moves := untried[i]
		rest := moves & (moves - 1)
		stackFree[parents], stackMoves[parents] = before, rest
		parents += nonzero(rest)
		others += nonzero((moves^rest)&goal ^ before)
	}
	r.parents = parents
	r.tours[0] += uint64(len(frees) - others)
	return frees, untried
}

//go:noinline
func (l *layout) splitChildren(frees, untried []uint64) (children int) {
	untried = untried[:len(frees)]
	stride, inner := l.stride&63, l.notFirst.low&l.notLast.low
	for i, before := range frees {
		head := untried[i] & -untried[i]
		beside := &l.beside[bits.TrailingZeros64(head|1<<63)]
		across, along := before>>1&(before<<1)&inner, before>>stride&(before<<stride)
		moves := before & (beside.sideways&(across|^along) | beside.upright&(along|^across))
		frees[children], untried[children] = before^head, moves
		children += nonzero(moves)
	}
	return children
}

// lookaheadPortable expands the lookahead tree.
func lookaheadPortable(r *round) {
	frees, untried := r.pushParents()
	r.children = r.lookaheadChildren(frees, untried)
}

//go:noinline
func (l *layout) lookaheadChildren(frees, untried []uint64) (children int) {
	untried = untried[:len(frees)]
	stride, goal := l.stride&63, l.goal.low
	for i, before := range frees {
		head := untried[i] & -untried[i]
		free := before ^ head

		east, south, west, north := l.aroundWord(free)
		dead := free &^ atLeastTwo(east, south, west, north)
		pairs := free & east
		squares := pairs & (pairs >> stride) // by their top left cells
		below := squares << stride
		cuts := atLeastTwo(east&^squares, south&^(squares<<1), west&^(below<<1), north&^below)

		beside := &l.beside[bits.TrailingZeros64(head|1<<63)]
		moves := (beside.sideways | beside.upright) & free &^ cuts &^ ifZero(free&goal)

		// One dead end may stay, if a tour can end there. One in excess of that must be cured now, and two cannot be.
		stranded, lastCells := dead&^goal, dead&goal
		excess := stranded | lastCells&(lastCells-1)
		moves &= stranded | ifZero(stranded)
		moves &= dead | ifZero(excess)
		moves &= ifZero(excess & (excess - 1))

		frees[children], untried[children] = free, moves
		children += nonzero(moves)
	}
	return children
}
