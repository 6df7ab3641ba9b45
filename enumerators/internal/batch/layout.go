package batch

import (
	"math"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
)

const (
	wordCells = 64
	// MaxCells is the size of the largest board for the lookahead tree. The split tree takes one word.
	MaxCells = 2 * wordCells
)

// A vector is a word, repeated for the widest kernel.
type vector [8]uint64

// constants are what the vector kernels know of a board, low word first.
type constants struct {
	goal, notFirst, notLast, inner [2]vector
	stride, carry                  [2]vector // a shift by a row and 64 less that, each followed by its negative
	ones, zero                     vector
}

// A layout says which bit stands for which cell.
type layout struct {
	words             int
	guarded           bool // an occupied column parts the rows, so that shifts need no masks
	stride            uint
	bits              []wide // by cell
	all, goal         wide
	notFirst, notLast wide
	// For the portable kernel, to which a load is cheaper than shifts: each cell's neighbours in its row and its column.
	beside [wordCells]struct{ sideways, upright uint64 }
}

// lay turns the board whichever way leaves room for a guard column, and otherwise so that its rows are short.
func (l *layout) lay(g grid.Grid) {
	short, long := min(g.Rows, g.Cols), max(g.Rows, g.Cols)
	rowLength := short
	if short > 1 && short*(long+1)-1 <= wordCells {
		rowLength, l.guarded = long, true
	}
	l.stride, l.words = uint(rowLength), (g.Cells()+wordCells-1)/wordCells
	if l.guarded {
		l.stride++
	}
	l.bits = make([]wide, g.Cells())
	endColour := g.EndColour()
	for cell, isGoal := range g.Goals() {
		row, col := cell/g.Cols, cell%g.Cols
		if g.Cols != rowLength {
			row, col = col, row
		}
		bit := bitAt(uint(row)*l.stride + uint(col))
		l.bits[cell] = bit
		if !g.Hole[cell] {
			l.all = l.all.or(bit)
		}
		if col > 0 {
			l.notFirst = l.notFirst.or(bit)
		}
		if col < rowLength-1 {
			l.notLast = l.notLast.or(bit)
		}
		if isGoal && g.Colour(cell) == endColour {
			l.goal = l.goal.or(bit)
		}
	}
	for place := range l.beside {
		east, south, west, north := l.aroundWord(1 << place)
		l.beside[place].sideways, l.beside[place].upright = east|west, south|north
	}
}

func (l *layout) vectorConstants() constants {
	repeat := func(w uint64) vector { return vector{w, w, w, w, w, w, w, w} }
	board := func(b wide) [2]vector { return [2]vector{repeat(b.low), repeat(b.high)} }
	distance := func(bits uint) [2]vector { return board(wide{uint64(bits), -uint64(bits)}) }
	return constants{
		goal: board(l.goal), notFirst: board(l.notFirst), notLast: board(l.notLast), inner: board(l.notFirst.and(l.notLast)),
		stride: distance(l.stride), carry: distance(wordCells - l.stride), ones: repeat(math.MaxUint64), zero: repeat(0),
	}
}
