// Package hashsweep counts tours with a plain frontier sweep over a hash table.
//
// The sweep goes through the cells row by row. The cut below the cells so far crosses one
// vertical edge a column, and the horizontal edge into the next cell:
//
//	. . . . .
//	. .-x         entering x replaces its left and upper plugs
//	| |           with its lower and right ones
//
// A table holds, for each way in which fragments of a tour can cross the cut, the number of ways
// to draw them above it. It shares no transition with package sweep, so that each checks the other.
package hashsweep

import (
	"math/bits"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
)

// MaxWidth is the widest cut that fits a word.
const MaxWidth = 31

// A cut has two bits for each edge that it crosses, the leftmost lowest.
type cut uint64

type plug uint8

const (
	unused plug = iota
	left        // the left end of a fragment that crosses the cut twice
	right       // its right end
	single      // a fragment whose other end is an end of the tour
)

func (c cut) at(i int) plug { return plug(c >> (2 * i) & 3) }

func (c cut) with(i int, p plug) cut { return c&^(3<<(2*i)) | cut(p)<<(2*i) }

func (c cut) singles() int { return bits.OnesCount64(uint64(c & (c >> 1) & 0x5555555555555555)) }

// partner finds the other end of the fragment at i, which is a left or a right plug.
func (c cut) partner(i int) int {
	step := 1
	if c.at(i) == right {
		step = -1
	}
	for depth := 0; ; i += step {
		switch c.at(i) {
		case left:
			depth++
		case right:
			depth--
		default:
		}
		if depth == 0 {
			return i
		}
	}
}

// A cell is what a transition needs to know of its place.
type cell struct {
	column      int
	hole        bool
	down, right bool // a tour can leave that way
	mustEnd     bool
	mayEnd      bool // the free end can be here
	terminals   int  // the start and fixed end, if they came before
	last        bool
}

func cellsOf(g grid.Grid) []cell {
	cells := make([]cell, g.Cells())
	endColour, terminals, last := g.EndColour(), 0, 0
	for i := range cells {
		c := cell{column: i % g.Cols, hole: g.Hole[i], terminals: terminals}
		c.down = i+g.Cols < len(cells) && !g.Hole[i+g.Cols]
		c.right = c.column+1 < g.Cols && !g.Hole[i+1]
		c.mustEnd = !g.Closed && (i == g.Start || i == g.End)
		c.mayEnd = !g.Closed && g.End == grid.Anywhere && !c.mustEnd && g.Colour(i) == endColour
		if c.mustEnd {
			terminals++
		}
		if !c.hole {
			last = i
		}
		cells[i] = c
	}
	cells[last].last = true
	return cells[:last+1]
}

// successors appends the cuts that can follow from across the cell. After the last cell the
// empty cut stands for a finished tour.
func (c cell) successors(from cut, closed bool, next []cut) []cut {
	if c.column == 0 {
		from <<= 2 // the unused edge beyond the last row's end becomes the one before this row
	}
	if c.hole {
		return append(next, from)
	}
	i, j := c.column, c.column+1
	a, b := from.at(i), from.at(j)
	rest := from.with(i, unused).with(j, unused)
	passes := !c.mustEnd
	ends := c.mustEnd || c.mayEnd && from.singles() == c.terminals
	finishes := c.last && rest == 0
	leave := func(p plug) {
		if c.down {
			next = append(next, rest.with(i, p))
		}
		if c.right {
			next = append(next, rest.with(j, p))
		}
	}

	switch {
	case a == unused && b == unused:
		if passes && c.down && c.right {
			next = append(next, rest.with(i, left).with(j, right))
		}
		if ends {
			leave(single)
		}
	case a == unused || b == unused:
		entry := i
		if a == unused {
			entry = j
		}
		if passes {
			leave(from.at(entry))
		}
		switch {
		case !ends:
		case from.at(entry) != single:
			next = append(next, rest.with(from.partner(entry), single))
		case finishes:
			next = append(next, 0)
		}
	case !passes:
	case a == left && b == right || a == single && b == single: // a loop closes, or the two ends meet
		if finishes && closed == (a == left) {
			next = append(next, 0)
		}
	case a == single:
		next = append(next, rest.with(from.partner(j), single))
	case b == single:
		next = append(next, rest.with(from.partner(i), single))
	default:
		p, q := from.partner(i), from.partner(j)
		next = append(next, rest.with(min(p, q), left).with(max(p, q), right))
	}
	return next
}
