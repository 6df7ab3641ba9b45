package tour

import (
	"math/bits"

	"github.com/tourbench/tourbench/enumerators/internal/batch"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// bitboard keeps the free cells in one machine word, passed by value, so there is nothing to
// undo. The moves from a cell are its neighbours and the free cells, and one loop over their bits
// replaces four tests. It takes any board of up to 64 cells. Each call is a recursion.
var bitboard = &search{
	name:    "bitboard",
	idea:    "the board in a machine word",
	tree:    tree.Full,
	oneWord: true,
	start: func(g grid.Grid, _ Options) subtreeCounter {
		s := new(bitSearch)
		var all uint64
		for cell, goal := range g.Goals() {
			if goal {
				s.goal |= 1 << cell
			}
			if !g.Hole[cell] {
				all |= 1 << cell
			}
			for _, other := range [4]int{cell - g.Cols, cell - 1, cell + 1, cell + g.Cols} {
				if other >= 0 && other < g.Cells() && g.Adjacent(cell, other) {
					s.neighbours[cell] |= 1 << other
				}
			}
		}
		return func(path []int, poll poller) tally {
			free := all
			for _, cell := range path {
				free &^= 1 << cell
			}
			s.tally, s.poll = tally{}, poll
			s.visit(path[len(path)-1], free)
			return s.tally
		}
	},
}

type bitSearch struct {
	tally
	neighbours [batch.MaxCells]uint64
	goal       uint64
	poll       poller
}

func (s *bitSearch) visit(head int, free uint64) {
	if s.Recursions++; s.Recursions&pollMask == 0 && !s.poll(s.Recursions) {
		clear(s.neighbours[:]) // with no moves left anywhere, the calls unwind
	}
	if free == 0 {
		s.Tours += s.goal >> (head & 63) & 1
		return
	}
	for moves := s.neighbours[head&63] & free; moves != 0; moves &= moves - 1 {
		s.visit(bits.TrailingZeros64(moves), free^moves&-moves)
	}
}
