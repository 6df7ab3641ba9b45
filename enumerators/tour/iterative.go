package tour

import (
	"math/bits"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// iterative is bitboard with an explicit stack. A frame is a board and the moves from it that are
// not yet tried, and only a node with moves left gets one, so a dead end returns in one step to
// the last real choice. A board of more than 64 cells is walked on bytegrid's board instead, a
// direction at a time. Each move made is a recursion.
var iterative = &search{
	name:     "iterative",
	idea:     "an explicit stack, and no calls",
	improves: "bitboard",
	tree:     tree.Full,
	start: func(g grid.Grid, _ Options) subtreeCounter {
		if g.Free() <= wordCells {
			board := newWordBoard(g)
			return board.iterate
		}
		b, stack := newBordered(g), make([]byteFrame, g.Free())
		return func(path []int, poll poller) tally {
			head, left := b.begin(path, poll)
			b.iterate(head, stack[:left])
			return b.tally
		}
	},
}

type wordFrame struct{ free, moves uint64 }

// A wordStack is a search that can pause. The frame on top is the node being tried.
type wordStack struct {
	frames [wordCells]wordFrame
	depth  int
	tours  uint64
}

func (w *wordBoard) iterate(path []int, poll poller) tally {
	head, free := w.follow(path)
	first := wordFrame{free, w.neighbours[head] & free}
	if free == 0 {
		return tally{Tours: w.goal >> head & 1, Recursions: 1}
	}
	if first.moves == 0 {
		return tally{Recursions: 1}
	}
	stack, recursions := wordStack{frames: [wordCells]wordFrame{first}}, uint64(1)
	for stack.depth >= 0 && poll(recursions) {
		recursions += w.advance(&stack, pollMask+1)
	}
	return tally{stack.tours, recursions}
}

// advance makes up to so many moves, and returns how many it made. It calls nothing, so its values stay in registers.
func (w *wordBoard) advance(s *wordStack, most uint64) (made uint64) {
	const mask = wordCells - 1 // spares a check of bounds
	depth := s.depth
	free, moves := s.frames[depth&mask].free, s.frames[depth&mask].moves
	for made < most {
		made++
		rest := moves & (moves - 1)
		s.frames[depth&mask] = wordFrame{free, rest}
		depth += int((rest | -rest) >> 63) // keep the frame if it has moves left, without a branch
		move := moves ^ rest
		free ^= move
		moves = w.neighbours[bits.TrailingZeros64(moves)&mask] & free
		if moves != 0 {
			continue
		}
		if free == 0 && move&w.goal != 0 {
			s.tours++
		}
		depth--
		if depth < 0 {
			break
		}
		free, moves = s.frames[depth&mask].free, s.frames[depth&mask].moves
	}
	s.frames[depth&mask], s.depth = wordFrame{free, moves}, depth
	return made
}

type byteFrame struct{ at, direction int }

// iterate searches from at. The stack has a frame for each free cell, so it is full at a tour.
func (b *bordered) iterate(at int, stack []byteFrame) {
	steps := [4]int{-stride, -1, 1, stride}
	depth, direction := 0, 0
	b.Recursions++
	for {
		if direction < len(steps) {
			next := at + steps[direction]
			direction++
			if !b.free[next] {
				continue
			}
			stack[depth] = byteFrame{at, direction}
			b.free[next] = false
			at, direction, depth = next, 0, depth+1
			b.Recursions++
			if b.Recursions&pollMask == 0 && !b.poll(b.Recursions) {
				return
			}
			continue
		}
		if depth == len(stack) && b.goal[at] {
			b.Tours++
		}
		if depth == 0 {
			return
		}
		b.free[at] = true
		depth--
		at, direction = stack[depth].at, stack[depth].direction
	}
}
