package tour

import "github.com/tourbench/tourbench/internal/grid"

// bordered is the board of bytegrid, iterative and pruned: a byte a cell, inside an occupied
// border that saves every test of a row or a column.
//
//	# # # # #
//	# S . . #
//	# . . . #
//	# # # # #
//
// The arrays span all 16-bit indices, so the compiler needs no bounds checks.
type bordered struct {
	tally
	stride uint16
	grid   grid.Grid
	poll   poller
	polled uint64 // the recursions at the last poll
	halted bool
	free   [1 << 16]bool
	goal   [1 << 16]bool
}

func newBordered(g grid.Grid) *bordered {
	b := &bordered{grid: g, stride: uint16(g.Cols + 2)}
	for cell, goal := range g.Goals() {
		b.goal[b.place(cell)] = goal
	}
	return b
}

func (b *bordered) place(cell int) uint16 {
	return uint16(cell/b.grid.Cols+1)*b.stride + uint16(cell%b.grid.Cols+1)
}

// begin lays out a path, and returns its last cell and the number of free cells.
func (b *bordered) begin(path []int, poll poller) (head uint16, left int) {
	b.tally, b.poll, b.polled, b.halted = tally{}, poll, 0, false
	for cell, hole := range b.grid.Hole {
		b.free[b.place(cell)] = !hole
	}
	for _, cell := range path {
		head = b.place(cell)
		b.free[head] = false
	}
	return head, b.grid.Free() - len(path)
}

// pollDepth is the number of free cells from which a recursive search considers polling. Smaller
// subtrees take milliseconds at most, and hold nearly all the nodes.
const pollDepth = 24

// stopped polls if it is time to, and reports whether the search must unwind.
func (b *bordered) stopped() bool {
	if !b.halted && b.Recursions-b.polled > pollMask {
		b.polled = b.Recursions
		b.halted = !b.poll(b.Recursions)
	}
	return b.halted
}
