package main

import "slices"

// This file states each rule once, over whole boards. Package batch has the portable twins, and explains the algebra.

// A shape is how a board is held: in one word or two, and with or without an occupied column between its rows.
type shape struct {
	words   int
	guarded bool
}

// A board is a value for each word, the low one first.
type board []*value

// rules builds the values of one kernel.
type rules struct {
	*graph
	shape
}

// A rule gives the moves from a new head. The cells before still include that head, and those that are free do not.
type rule func(r rules, before, head, free board) board

func (r rules) splitMoves(before, head, _ board) board {
	across := r.and(r.down(before), r.up(before))
	if !r.guarded {
		across = r.and(across, r.constantBoard("inner"))
	}
	along := r.and(r.downRow(before), r.upRow(before))
	east, south, west, north := r.around(head)
	sideways := r.andNot(r.or(east, west), r.andNot(along, across))
	upright := r.andNot(r.or(south, north), r.andNot(across, along))
	return r.and(r.or(sideways, upright), before)
}

func (r rules) lookaheadMoves(_, head, free board) board {
	east, south, west, north := r.around(free)
	dead := r.andNot(free, r.atLeastTwo(east, south, west, north))
	pairs := r.and(free, east)
	squares := r.and(pairs, r.downRow(pairs))
	below := r.upRow(squares)
	cuts := r.atLeastTwo(r.andNot(east, squares), r.andNot(south, r.up(squares)), r.andNot(west, r.up(below)), r.andNot(north, below))

	east, south, west, north = r.around(head)
	moves := r.andNot(r.and(r.or(r.or(east, west), r.or(south, north)), free), cuts)

	goal := r.constantBoard("goal")
	stranded := r.andNot(dead, goal)
	excess := r.or(stranded, r.withoutLowest(r.and(dead, goal)))
	moves = r.whereAny(r.and(free, goal), moves)
	moves = r.narrow(moves, stranded, stranded)
	moves = r.narrow(moves, excess, dead)
	return r.whereNone(r.withoutLowest(excess), moves)
}

// expand takes the lowest move of each entry in one vector.
func (r rules) expand(before, untried board, moves rule) {
	rest := r.withoutLowest(untried)
	head := r.xor(untried, rest)
	r.push(toStack, r.anyOf(rest), slices.Concat(before, rest))
	r.tally(r.anyOf(r.xor(r.and(head, r.constantBoard("goal")), before)))
	free := r.xor(before, head)
	next := moves(r, before, head, free)
	r.push(toBatch, r.anyOf(next), slices.Concat(free, next))
}

func (r rules) around(b board) (east, south, west, north board) {
	east, south, west, north = r.down(b), r.downRow(b), r.up(b), r.upRow(b)
	if r.guarded {
		return east, south, west, north
	}
	return r.and(east, r.constantBoard("notLast")), south, r.and(west, r.constantBoard("notFirst")), north
}

func (r rules) atLeastTwo(a, b, c, d board) board {
	either := r.or(a, b)
	twoOfThree, oneOfThree := r.or(r.and(a, b), r.and(either, c)), r.or(either, c)
	return r.or(twoOfThree, r.and(oneOfThree, d))
}
