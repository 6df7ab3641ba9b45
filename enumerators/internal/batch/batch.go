// Package batch searches a tree of tours without branching on the data, hundreds of nodes at a time.
//
// An entry is two words: the free cells, and the moves from the head that are still to be tried.
// For each entry of a batch, a kernel takes the lowest move, puts the entry on a stack if it has
// moves left, and replaces it with the child if that has any. The child's moves come from shifts
// and masks on the whole board. A kernel always stores, and advances its write position by 0 or 1.
// The stack then refills the batch. One entry taken is one recursion.
//
// The board must fit 64 bits, have no holes and start on its edge.
package batch

import (
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

const (
	// MaxCells is the size of the largest board.
	MaxCells = 64
	// lanes is the number of entries in a vector.
	lanes = 4
)

// A geometry holds the constants of a board, each repeated for the vector kernels.
type geometry struct {
	cols, notFirst, notLast, inner, goal, ones [lanes]uint64
	// For the portable kernel, to which a load is cheaper than shifts: each cell's neighbours in its row and its column.
	beside [MaxCells]struct{ sideways, upright uint64 }
}

// A kernel expands a batch in place. It returns the children that it left in the batch, the parents that
// it put on the stack, and the tours that it found. There must be room for lanes more entries in both.
type kernel func(g *geometry, free, moves, stackFree, stackMoves []uint64) (children, parents int, tours uint64)

// A Searcher counts subtrees, one after another.
type Searcher struct {
	geometry
	expand                kernel
	cursor                *tree.Cursor
	all                   uint64
	size                  int
	free, moves           []uint64
	stackFree, stackMoves []uint64
	scratch               []int
}

// New returns a searcher of the Split or Lookahead tree, for batches of size entries.
// It uses the vector kernel if asked to and if Vectors is true.
func New(g grid.Grid, kind tree.Kind, size int, vectors bool) *Searcher {
	s := &Searcher{cursor: tree.New(g, kind), size: size, expand: splitPortable}
	if kind == tree.Lookahead {
		s.expand = lookaheadPortable
	}
	if vectors && Vectors {
		s.expand = vectorKernel(kind)
	}
	if g.Rows == 1 { // the same cells as a column, which keeps every shift under 64
		g.Rows, g.Cols = g.Cols, 1
	}
	var notFirst, notLast, goal uint64
	for cell, isGoal := range g.Goals() {
		bit := uint64(1) << cell
		s.all |= bit
		if cell%g.Cols > 0 {
			notFirst |= bit
		}
		if cell%g.Cols < g.Cols-1 {
			notLast |= bit
		}
		if isGoal && g.Colour(cell) == g.EndColour() {
			goal |= bit
		}
	}
	for lane := range lanes {
		s.cols[lane], s.inner[lane] = uint64(g.Cols), notFirst&notLast
		s.notFirst[lane], s.notLast[lane], s.goal[lane], s.ones[lane] = notFirst, notLast, goal, ^uint64(0)
	}
	for cell := range g.Cells() {
		east, south, west, north := s.around(1 << cell)
		s.beside[cell].sideways, s.beside[cell].upright = east|west, south|north
	}
	s.free, s.moves = make([]uint64, size+lanes), make([]uint64, size+lanes)
	return s
}

// Count returns the tours and the nodes in the subtree at path. Now and then it tells
// poll of the nodes so far, and gives up if that returns false.
func (s *Searcher) Count(path []int, poll func(nodes uint64) bool) (tours, nodes uint64) {
	s.cursor.Seek(path)
	if s.cursor.IsTour() {
		return 1, 1
	}
	s.free[0], s.moves[0] = s.all, 0
	for _, cell := range path {
		s.free[0] &^= 1 << cell
	}
	s.scratch = s.cursor.Moves(s.scratch[:0])
	for _, cell := range s.scratch {
		s.moves[0] |= 1 << cell
	}
	nodes = 1
	batch, top := min(1, len(s.scratch)), 0
	for round := 1; batch > 0 && (round%16 != 0 || poll(nodes)); round++ {
		if room := top + s.size + lanes; room > len(s.stackFree) {
			s.stackFree = slices.Concat(s.stackFree, make([]uint64, room))
			s.stackMoves = slices.Concat(s.stackMoves, make([]uint64, room))
		}
		// An entry with free cells and no moves fills out the last vector, and yields nothing.
		*(*[lanes]uint64)(s.free[batch:]), *(*[lanes]uint64)(s.moves[batch:]) = s.ones, [lanes]uint64{}
		children, parents, found := s.expand(&s.geometry, s.free[:batch], s.moves[:batch], s.stackFree[top:], s.stackMoves[top:])
		tours, nodes, top = tours+found, nodes+uint64(batch), top+parents
		refill := min(s.size-children, top)
		copy(s.free[children:], s.stackFree[top-refill:top])
		copy(s.moves[children:], s.stackMoves[top-refill:top])
		batch, top = children+refill, top-refill
	}
	return tours, nodes
}

// Bytes bounds the memory of a searcher, whose stack may hold a batch for each cell.
func Bytes(g grid.Grid, size int) float64 { return float64(2 * 32 * size * min(g.Free(), 2*MaxCells)) }
