package tour

import (
	"math/bits"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// bitboard keeps the free cells in one machine word, passed by value, so there is nothing to
// undo. The moves from a cell are its neighbours and the free cells, and one loop over their bits
// replaces four tests. It takes any board of up to 64 cells. Each call is a recursion.
var bitboard = &search{
	name:     "bitboard",
	idea:     "the board in a machine word",
	improves: "bytegrid",
	tree:     tree.Full,
	oneWord:  true,
	start: func(g grid.Grid, _ Options) subtreeCounter {
		s := &bitSearch{wordBoard: newWordBoard(g)}
		return func(path []int, poll poller) tally {
			s.tally, s.poll = tally{}, poll
			s.visit(s.follow(path))
			return s.tally
		}
	},
}

type bitSearch struct {
	tally
	wordBoard
	poll poller
}

func (s *bitSearch) visit(head int, free uint64) {
	s.Recursions++
	if s.Recursions&pollMask == 0 && !s.poll(s.Recursions) {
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
