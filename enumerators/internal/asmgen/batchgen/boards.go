package main

// The operations on boards, in terms of those on words.

func (r rules) each(word func(i int) *value) board {
	b := make(board, r.words)
	for i := range b {
		b[i] = word(i)
	}
	return b
}

func (r rules) pairwise(op operation, a, b board) board {
	return r.each(func(i int) *value { return r.apply(op, a[i], b[i]) })
}

func (r rules) and(a, b board) board    { return r.pairwise(and, a, b) }
func (r rules) or(a, b board) board     { return r.pairwise(or, a, b) }
func (r rules) xor(a, b board) board    { return r.pairwise(xor, a, b) }
func (r rules) andNot(a, b board) board { return r.pairwise(andNot, a, b) }

func (r rules) constantBoard(name string) board {
	return r.each(func(i int) *value { return r.constant(name, i) })
}

// anyOf is 0 in the lanes whose board is empty.
func (r rules) anyOf(b board) *value {
	if r.words == 1 {
		return b[0]
	}
	return r.apply(or, b[0], b[1])
}

// up and down shift by one cell, and upRow and downRow by one row.
func (r rules) up(b board) board {
	shifted := r.pairwise(add, b, b)
	if r.words == 2 {
		shifted[1] = r.apply(or, shifted[1], r.shift(downBy, b[0], 63))
	}
	return shifted
}

func (r rules) down(b board) board {
	shifted := r.each(func(i int) *value { return r.shift(downBy, b[i], 1) })
	if r.words == 2 {
		shifted[0] = r.apply(or, shifted[0], r.shift(upBy, b[1], 63))
	}
	return shifted
}

func (r rules) upRow(b board) board {
	shifted := r.each(func(i int) *value { return r.apply(shiftUp, b[i], r.constant("stride", 0)) })
	if r.words == 2 {
		shifted[1] = r.apply(or, shifted[1], r.shiftDown(b[0], "carry"))
	}
	return shifted
}

func (r rules) downRow(b board) board {
	shifted := r.each(func(i int) *value { return r.shiftDown(b[i], "stride") })
	if r.words == 2 {
		shifted[0] = r.apply(or, shifted[0], r.apply(shiftUp, b[1], r.constant("carry", 0)))
	}
	return shifted
}

func (r rules) shiftDown(word *value, by string) *value {
	if r.target.shiftsBySign {
		return r.apply(shiftUp, word, r.constant(by, 1)) // the second word of a distance is its negative
	}
	return r.apply(shiftDown, word, r.constant(by, 0))
}

func (r rules) withoutLowest(b board) board {
	lessOne := func(word *value) *value { return r.apply(add, word, r.constant("ones", 0)) }
	low := r.apply(and, b[0], lessOne(b[0]))
	switch {
	case r.words == 1:
		return board{low}
	case r.target.hasMasks:
		return board{low, r.apply(maskedAnd, b[1], lessOne(b[1]), r.test(testNone, b[0]))}
	}
	return board{low, r.apply(and, b[1], r.apply(add, b[1], r.isZero(b[0])))}
}

// whereAny keeps b in the lanes where the condition has a cell, and whereNone in the others.
func (r rules) whereAny(condition, b board) board {
	return r.each(func(i int) *value {
		if r.target.hasMasks {
			return r.apply(keep, b[i], r.test(testAny, r.anyOf(condition)))
		}
		return r.apply(andNot, b[i], r.isZero(r.anyOf(condition)))
	})
}

func (r rules) whereNone(condition, b board) board {
	return r.each(func(i int) *value {
		if r.target.hasMasks {
			return r.apply(keep, b[i], r.test(testNone, r.anyOf(condition)))
		}
		return r.apply(and, b[i], r.isZero(r.anyOf(condition)))
	})
}

// narrow keeps only the allowed cells of b, in the lanes where the condition has a cell.
func (r rules) narrow(b, condition, allowed board) board {
	return r.each(func(i int) *value {
		if r.target.hasMasks {
			return r.apply(maskedAnd, b[i], allowed[i], r.test(testAny, r.anyOf(condition)))
		}
		return r.apply(and, b[i], r.apply(or, allowed[i], r.isZero(r.anyOf(condition))))
	})
}
