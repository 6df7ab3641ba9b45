package batch

import "math/bits"

// A wide is a board of up to two words.
type wide struct{ low, high uint64 }

func bitAt(place uint) wide { return wide{1 << place, 1 << (place - wordCells)} }

func (a wide) and(b wide) wide    { return wide{a.low & b.low, a.high & b.high} }
func (a wide) or(b wide) wide     { return wide{a.low | b.low, a.high | b.high} }
func (a wide) andNot(b wide) wide { return wide{a.low &^ b.low, a.high &^ b.high} }
func (a wide) isEmpty() bool      { return a.low|a.high == 0 }
func (a wide) count() int         { return bits.OnesCount64(a.low) + bits.OnesCount64(a.high) }

// up and down shift by 1 to 63 places.
func (a wide) up(by uint) wide   { return wide{a.low << (by & 63), a.high<<(by&63) | a.low>>(-by&63)} }
func (a wide) down(by uint) wide { return wide{a.low>>(by&63) | a.high<<(-by&63), a.high >> (by & 63)} }

func (a wide) withoutLowest() wide {
	low, borrow := bits.Sub64(a.low, 1, 0)
	return wide{a.low & low, a.high & (a.high - borrow)}
}

func (a wide) lowest() wide { return a.andNot(a.withoutLowest()) }

func twoOf(a, b, c, d wide) wide {
	return wide{atLeastTwo(a.low, b.low, c.low, d.low), atLeastTwo(a.high, b.high, c.high, d.high)}
}

// neighbours marks the cells next to one of b.
func (l *layout) neighbours(b wide) wide {
	return b.down(1).and(l.notLast).or(b.up(1).and(l.notFirst)).or(b.down(l.stride)).or(b.up(l.stride))
}

// lookahead returns the moves that the rule for dead ends allows, and the cells whose neighbours form two arcs or more.
func (l *layout) lookahead(head, free wide) (moves, cuts wide) {
	east, south := free.down(1).and(l.notLast), free.down(l.stride)
	west, north := free.up(1).and(l.notFirst), free.up(l.stride)
	dead := free.andNot(twoOf(east, south, west, north))
	stranded := dead.andNot(l.goal)
	excess := stranded.or(dead.and(l.goal).withoutLowest())
	moves = l.neighbours(head).and(free)
	switch {
	case free.and(l.goal).isEmpty() || !excess.withoutLowest().isEmpty():
		return wide{}, wide{}
	case !stranded.isEmpty():
		moves = moves.and(stranded)
	case !excess.isEmpty():
		moves = moves.and(dead)
	}
	pairs := free.and(east)
	squares := pairs.and(pairs.down(l.stride))
	below := squares.up(l.stride)
	return moves, twoOf(east.andNot(squares), south.andNot(squares.up(1)), west.andNot(below.up(1)), north.andNot(below))
}

func lookaheadWidePortable(r *round) {
	r.children, r.parents = 0, 0
	for i := range r.entries {
		before := wide{r.batch[i], r.batch[i+r.batchPitch]}
		untried := wide{r.batch[i+2*r.batchPitch], r.batch[i+3*r.batchPitch]}
		head, rest := untried.lowest(), untried.withoutLowest()
		r.putEntry(r.stack[r.parents:], r.stackPitch, before, rest)
		r.parents += nonzero(rest.low | rest.high)
		if head.and(r.layout.goal) == before {
			r.tours[0]++
		}
		free := before.andNot(head)
		moves, cuts := r.lookahead(head, free)
		moves = moves.andNot(cuts)
		r.putEntry(r.batch[r.children:], r.batchPitch, free, moves)
		r.children += nonzero(moves.low | moves.high)
	}
}
