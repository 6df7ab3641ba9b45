package tour

import "github.com/tourbench/tourbench/enumerators/internal/grid"

// A wordBoard is the board of bitboard and iterative: a bit for each free cell, in order.
type wordBoard struct {
	neighbours [wordCells]uint64
	goal, all  uint64
	bitOf      []int // by cell
}

func newWordBoard(g grid.Grid) wordBoard {
	w, next := wordBoard{bitOf: make([]int, g.Cells())}, 0
	for cell, isGoal := range g.Goals() {
		if g.Hole[cell] {
			continue
		}
		w.bitOf[cell] = next
		w.all |= 1 << next
		if isGoal {
			w.goal |= 1 << next
		}
		for _, earlier := range [2]int{cell - g.Cols, cell - 1} {
			if earlier >= 0 && !g.Hole[earlier] && g.Adjacent(cell, earlier) {
				w.neighbours[next] |= 1 << w.bitOf[earlier]
				w.neighbours[w.bitOf[earlier]] |= 1 << next
			}
		}
		next++
	}
	return w
}

// follow returns the bit of the last cell of a path, and the cells that it leaves free.
func (w *wordBoard) follow(path []int) (head int, free uint64) {
	free = w.all
	for _, cell := range path {
		head = w.bitOf[cell]
		free &^= 1 << head
	}
	return head, free
}
