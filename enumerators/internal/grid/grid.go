// Package grid is the validated form of a board that the counting engines work on.
package grid

// Anywhere is the End of a grid whose tours may stop on any cell.
const Anywhere = -1

// A Grid numbers its cells from 0, row by row. Start is a free cell, unless there is none.
type Grid struct {
	Rows, Cols int
	Hole       []bool // one a cell
	Start, End int
	Closed     bool
	Kind
}

// A Kind widens the question beyond the tours from one start. Only the sweeps heed it.
type Kind struct {
	Partial  bool // cells may stay empty
	AnyStart bool // the paths between any two cells count, each once
}

// Rectangle returns the grid of a Greek-key tour: no holes, a corner start and a free end.
func Rectangle(rows, cols int) Grid {
	return Grid{Rows: rows, Cols: cols, Hole: make([]bool, rows*cols), End: Anywhere}
}

// Cells counts the cells, holes included.
func (g Grid) Cells() int { return g.Rows * g.Cols }

// Free counts the cells that a tour visits.
func (g Grid) Free() int {
	free := 0
	for _, hole := range g.Hole {
		if !hole {
			free++
		}
	}
	return free
}

// Colour is the chessboard colour of a cell: +1 for that of cell 0, and -1 for the other.
func (g Grid) Colour(cell int) int { return 1 - (cell/g.Cols+cell%g.Cols)&1*2 }

// EndColour is the colour of the last cell of every tour, since each move changes colour.
func (g Grid) EndColour() int { return g.Colour(g.Start) * (g.Free()&1*2 - 1) }

// Adjacent reports whether a tour can move from a to b.
func (g Grid) Adjacent(a, b int) bool {
	rows, cols := a/g.Cols-b/g.Cols, a%g.Cols-b%g.Cols
	return rows*rows+cols*cols == 1
}

// Solid reports whether the grid has no holes and starts on its edge. Only then is every
// occupied cell joined to the border, which the local tests for a split rely on.
func (g Grid) Solid() bool {
	row, col := g.Start/g.Cols, g.Start%g.Cols
	return g.Free() == g.Cells() && (row == 0 || col == 0 || row == g.Rows-1 || col == g.Cols-1)
}

// Goals marks the cells on which a path over all the free cells is a tour.
func (g Grid) Goals() []bool {
	goals := make([]bool, g.Cells())
	roomToClose := g.Free() >= 4
	for cell := range goals {
		switch {
		case g.Hole[cell]:
		case g.Closed:
			goals[cell] = roomToClose && g.Adjacent(cell, g.Start)
		default:
			goals[cell] = g.End == Anywhere || g.End == cell
		}
	}
	return goals
}

// Surplus is the sum of the colours of the free cells.
func (g Grid) Surplus() (surplus int) {
	for cell, hole := range g.Hole {
		if !hole {
			surplus += g.Colour(cell)
		}
	}
	return surplus
}

// Balanced reports whether the colours of the cells allow a tour at all.
func (g Grid) Balanced() bool {
	free, surplus := g.Free(), g.Surplus()
	switch {
	case g.Partial:
		return free > 0
	case g.AnyStart:
		return free > 0 && max(surplus, -surplus) <= 1
	case g.Closed:
		return free >= 4 && surplus == 0
	case g.End != Anywhere && (g.Colour(g.End) != g.EndColour() || g.End == g.Start && free > 1):
		return false
	}
	return surplus == free&1*g.Colour(g.Start)
}
