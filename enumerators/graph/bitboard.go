package graph

import (
	"math/bits"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
)

// bitboard keeps the free vertices in a word, and prunes by degree. A free neighbour of the head
// that has at most one free neighbour of its own is needy: unless the path enters it now, it can
// only be the last vertex. So a move may leave one needy vertex behind, if a tour can end there,
// and from then on the tour must. Each call is a recursion.
var bitboard = &search{
	name:        "graph-bitboard",
	idea:        "the graph in machine words, pruned by degree",
	improves:    "graph-backtrack",
	maxVertices: wordVertices,
	glances:     true,
	run: func(p graphsweep.Problem, t *tally) {
		s := bitSearch{tally: *t}
		for v, neighbours := range p.Neighbours {
			for _, next := range neighbours {
				s.neighbours[v] |= 1 << next
			}
		}
		visit := s.visit
		if p.Partial {
			visit = s.wander
		}
		if p.Hopeless() {
			return
		}
		for r := range roots(p) {
			visit(r.path[len(r.path)-1], word(r.free), word(r.goals))
		}
		*t = s.tally
	},
}

const wordVertices = 64

func word(members []bool) (set uint64) {
	for v, isMember := range members {
		if isMember {
			set |= 1 << v
		}
	}
	return set
}

type bitSearch struct {
	tally
	neighbours [64]uint64
}

func (s *bitSearch) visit(head int, free, goals uint64) {
	if free == 0 {
		s.tours += goals >> (head & 63) & 1
	}
	goals &= free
	if !s.enter() || goals == 0 {
		return
	}
	moves := s.neighbours[head&63] & free
	var needy uint64
	for rest := moves; rest != 0; rest &= rest - 1 {
		onward := s.neighbours[bits.TrailingZeros64(rest)&63] & free
		// Without its lowest bit, onward is 0 for a needy vertex. Only then does subtracting 1 borrow.
		_, isNeedy := bits.Sub64(onward&(onward-1), 1, 0)
		needy |= rest & -rest & -isNeedy
	}
	if stranded := needy &^ goals; stranded != 0 {
		moves = stranded
	}
	for ; moves != 0; moves &= moves - 1 {
		move, next := moves&-moves, bits.TrailingZeros64(moves)
		switch behind := needy &^ move; {
		case behind == 0:
			s.visit(next, free^move, goals)
		case behind&(behind-1) == 0 && behind&goals != 0:
			s.visit(next, free^move, behind)
		}
	}
}

// wander counts paths that need not visit every vertex, of which degrees say nothing.
func (s *bitSearch) wander(head int, free, goals uint64) {
	s.tours += goals >> (head & 63) & 1
	if !s.enter() || goals&free == 0 {
		return
	}
	for moves := s.neighbours[head&63] & free; moves != 0; moves &= moves - 1 {
		s.wander(bits.TrailingZeros64(moves), free^moves&-moves, goals)
	}
}
