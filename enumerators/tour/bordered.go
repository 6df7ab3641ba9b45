package tour

import "github.com/tourbench/tourbench/enumerators/internal/grid"

// bordered is the board of bytegrid, iterative and pruned: a byte a cell, inside an occupied
// border that saves every test of a row or a column.
//
//	# # # # #
//	# S . . #
//	# . . . #
//	# # # # #
//
// The board lies with its shorter side across, which changes no tree that these strategies walk.
// So a row always fits the same stride, and a cell's neighbours are at constant offsets.
type bordered struct {
	tally
	free, goal []bool
	grid       grid.Grid
	poll       poller
}

const (
	stride = maxSearchSide + 2 // the side of the largest square board, and its border
	// reach is how far a search looks from the head: two rows.
	reach = 2 * stride
)

// A window is the cells within reach of the head, which is in its middle. One bounds check covers them all.
type window = [2*reach + 1]bool

func (b *bordered) around(at int) *window { return (*window)(b.free[at-reach : at+reach+1]) }

func newBordered(g grid.Grid) *bordered {
	size := (max(g.Rows, g.Cols)+1)*stride + 2*reach
	b := &bordered{grid: g, free: make([]bool, size), goal: make([]bool, size)}
	for cell, goal := range g.Goals() {
		b.goal[b.place(cell)] = goal
	}
	return b
}

func (b *bordered) place(cell int) int {
	row, col := cell/b.grid.Cols, cell%b.grid.Cols
	if b.grid.Cols > b.grid.Rows {
		row, col = col, row
	}
	return reach + row*stride + col
}

// begin lays out a path, and returns its last cell and the number of free cells.
func (b *bordered) begin(path []int, poll poller) (head, left int) {
	b.tally, b.poll = tally{}, poll
	for cell, hole := range b.grid.Hole {
		b.free[b.place(cell)] = !hole
	}
	for _, cell := range path {
		head = b.place(cell)
		b.free[head] = false
	}
	return head, b.grid.Free() - len(path)
}

// isMidway is true of nearly every node: it is no tour, and it is not time to poll.
func (b *bordered) isMidway(left int) bool { return left != 0 && b.Recursions&pollMask != 0 }

// settle polls if it is time to, and counts a finished path. It reports whether the node needs no more.
func (b *bordered) settle(at, left int) bool {
	if b.Recursions&pollMask == 0 && !b.poll(b.Recursions) {
		b.halt()
		return true
	}
	if left == 0 && b.goal[at] {
		b.Tours++
	}
	return left == 0
}

// halt makes every later call poll at once, and so return.
func (b *bordered) halt() { b.Recursions-- }
