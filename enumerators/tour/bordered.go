package tour

import "github.com/tourbench/tourbench/internal/grid"

// bordered is the board of bytegrid, iterative and pruned: a byte a cell, inside an occupied
// border that saves every test of a row or a column.
//
//	# # # # #
//	# S . . #
//	# . . . #
//	# # # # #
type bordered struct {
	tally
	stride     int
	free, goal []bool
	grid       grid.Grid
	poll       poller
	polled     uint64 // the recursions at the last poll
	halted     bool
}

func newBordered(g grid.Grid) *bordered {
	size := (g.Rows + 2) * (g.Cols + 2)
	b := &bordered{grid: g, stride: g.Cols + 2, free: make([]bool, size), goal: make([]bool, size)}
	for cell, goal := range g.Goals() {
		b.goal[b.place(cell)] = goal
	}
	return b
}

func (b *bordered) place(cell int) int { return (cell/b.grid.Cols+1)*b.stride + cell%b.grid.Cols + 1 }

// begin lays out a path, and returns its last cell and the number of free cells.
func (b *bordered) begin(path []int, poll poller) (head, left int) {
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
