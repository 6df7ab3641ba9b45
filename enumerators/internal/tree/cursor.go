// Package tree defines the search trees, plainly and for any grid. The tuned strategies walk the
// same trees with loops of their own; this one cuts a search into jobs, estimates its size, lists
// tours, and takes over where a board does not fit a machine word.
package tree

import (
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
)

// A Kind is a pruning rule, and so a tree.
type Kind uint8

// The trees, largest first.
const (
	Full Kind = iota
	Womack
	Split
	Lookahead
)

// A Cursor is a node of a tree: a path from the start. Inside, the grid has an occupied border.
type Cursor struct {
	kind       Kind
	cols       int
	stride     int
	solid      bool
	hopeless   bool // the lookahead tree is its root alone
	goal, free []bool
	degree     []uint8 // free neighbours
	path       []int
	left       int // free cells
	goals      int // free cells on which a tour can end
	dead       int // free cells with at most one free neighbour: only the last cell can be one
	stranded   int // dead cells on which no tour can end

	seen, queue []int // scratch for flood
	floods      int
}

// New returns the root of a tree. The grid must have a free cell.
func New(g grid.Grid, kind Kind) *Cursor {
	size := (g.Rows + 2) * (g.Cols + 2)
	c := &Cursor{
		kind: kind, cols: g.Cols, stride: g.Cols + 2, solid: g.Solid(),
		goal: make([]bool, size), free: make([]bool, size), degree: make([]uint8, size),
		path: make([]int, 0, g.Cells()),
	}
	endColour := g.EndColour()
	for cell, goal := range g.Goals() {
		if at := c.pad(cell); !g.Hole[cell] {
			c.goal[at] = goal && (kind != Lookahead || g.Colour(cell) == endColour)
			c.mark(at, 1)
		}
	}
	c.Push(g.Start)
	if kind == Lookahead && c.left > 0 {
		c.hopeless = !g.Balanced() || c.flood(slices.Index(c.free, true)) < c.left
	}
	return c
}

func (c *Cursor) pad(cell int) int { return (cell/c.cols+1)*c.stride + cell%c.cols + 1 }
func (c *Cursor) unpad(at int) int { return (at/c.stride-1)*c.cols + at%c.stride - 1 }
func (c *Cursor) head() int        { return c.path[len(c.path)-1] }

// directions are in the order of the cell numbers that they lead to.
func (c *Cursor) directions() [4]int { return [4]int{-c.stride, -1, 1, c.stride} }

// Push moves to a child.
func (c *Cursor) Push(cell int) { c.push(c.pad(cell)) }

func (c *Cursor) push(at int) {
	c.path = append(c.path, at)
	c.mark(at, -1)
}

// Pop moves to the parent.
func (c *Cursor) Pop() {
	c.mark(c.head(), 1)
	c.path = c.path[:len(c.path)-1]
}

// Seek moves to the node with the given path.
func (c *Cursor) Seek(path []int) {
	shared := 1
	for shared < min(len(path), len(c.path)) && c.path[shared] == c.pad(path[shared]) {
		shared++
	}
	for len(c.path) > shared {
		c.Pop()
	}
	for _, cell := range path[shared:] {
		c.Push(cell)
	}
}

// mark frees a cell (change 1) or occupies it (change -1).
func (c *Cursor) mark(at, change int) {
	c.free[at] = change > 0
	c.left += change
	if c.goal[at] {
		c.goals += change
	}
	if c.degree[at] <= 1 {
		c.countDead(at, change)
	}
	for _, d := range c.directions() {
		before := int(c.degree[at+d])
		c.degree[at+d] = uint8(before + change)
		if c.free[at+d] && min(before, before+change) == 1 {
			c.countDead(at+d, -change)
		}
	}
}

func (c *Cursor) countDead(at, change int) {
	c.dead += change
	if !c.goal[at] {
		c.stranded += change
	}
}

// IsTour reports whether the path is complete and ends where it may.
func (c *Cursor) IsTour() bool { return c.left == 0 && c.goal[c.head()] }

// Path appends the cells of the path to cells.
func (c *Cursor) Path(cells []int) []int {
	for _, at := range c.path {
		cells = append(cells, c.unpad(at))
	}
	return cells
}

// Moves appends the last cell of each child to cells.
func (c *Cursor) Moves(cells []int) []int {
	for _, d := range c.directions() {
		if c.allows(d) {
			cells = append(cells, c.unpad(c.head()+d))
		}
	}
	return cells
}

// Walk visits the subtree in order, the current node first, until visit returns false.
// It reports whether it got to the end.
func (c *Cursor) Walk(visit func() bool) bool {
	if !visit() {
		return false
	}
	for _, d := range c.directions() {
		if c.allows(d) {
			c.push(c.head() + d)
			finished := c.Walk(visit)
			c.Pop()
			if !finished {
				return false
			}
		}
	}
	return true
}
