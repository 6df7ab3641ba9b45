package tour

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
)

// maxCells is the size of the largest board.
const maxCells = 1_000_000

// A Cell is a place on a board, counted from 1,1 at the top left. The zero Cell means the default.
type Cell struct{ Row, Col int }

func (c Cell) String() string { return fmt.Sprintf("%d,%d", c.Row, c.Col) }

// A Board states which tours to count. With only Rows and Cols set, they are the Greek-key tours.
type Board struct {
	Rows, Cols int
	Holes      []Cell // cells that tours leave out
	Start      Cell   // 1,1 by default; a closed tour whose start is a hole starts on the first free cell
	End        Cell   // anywhere by default
	Closed     bool   // count undirected cycles, which need at least four cells
}

// Validate reports what is wrong with b, if anything. A valid board may still have no tour.
func (b Board) Validate() error {
	_, err := b.grid()
	return err
}

func (b Board) grid() (grid.Grid, error) {
	if b.Rows < 1 || b.Cols < 1 {
		return grid.Grid{}, fmt.Errorf("a board needs at least one row and one column, not %dx%d", b.Rows, b.Cols)
	}
	if b.Rows > maxCells/b.Cols {
		return grid.Grid{}, fmt.Errorf("%dx%d is too large: a board has at most %d cells", b.Rows, b.Cols, maxCells)
	}
	for _, hole := range b.Holes {
		if !b.contains(hole) {
			return grid.Grid{}, fmt.Errorf("the hole %v is outside the %dx%d board", hole, b.Rows, b.Cols)
		}
	}
	g := grid.Rectangle(b.Rows, b.Cols)
	for _, hole := range b.Holes {
		g.Hole[b.index(hole)] = true
	}
	g.Closed = b.Closed
	start, fixedEnd := b.start(), b.End != Cell{}
	switch {
	case !b.contains(start):
		return grid.Grid{}, fmt.Errorf("the start %v is outside the %dx%d board", start, b.Rows, b.Cols)
	case fixedEnd && b.Closed:
		return grid.Grid{}, errors.New("a closed tour has no fixed end: give one or the other")
	case fixedEnd && !b.contains(b.End):
		return grid.Grid{}, fmt.Errorf("the end %v is outside the %dx%d board", b.End, b.Rows, b.Cols)
	case fixedEnd && g.Hole[b.index(b.End)]:
		return grid.Grid{}, fmt.Errorf("the end %v is a hole", b.End)
	case g.Hole[b.index(start)] && !b.Closed:
		return grid.Grid{}, fmt.Errorf("the start %v is a hole: choose another start", start)
	}
	g.Start = b.index(start)
	if g.Hole[g.Start] {
		g.Start = max(0, slices.Index(g.Hole, false))
	}
	if fixedEnd {
		g.End = b.index(b.End)
	}
	return g, nil
}

func (b Board) start() Cell {
	if b.Start == (Cell{}) {
		return Cell{1, 1}
	}
	return b.Start
}

func (b Board) contains(c Cell) bool {
	return c.Row >= 1 && c.Row <= b.Rows && c.Col >= 1 && c.Col <= b.Cols
}

func (b Board) index(c Cell) int { return (c.Row-1)*b.Cols + c.Col - 1 }

// Transpose returns b with its rows as columns. It has as many tours.
func (b Board) Transpose() Board {
	t := Board{Rows: b.Cols, Cols: b.Rows, Start: Cell{b.Start.Col, b.Start.Row}, End: Cell{b.End.Col, b.End.Row}, Closed: b.Closed}
	for _, hole := range b.Holes {
		t.Holes = append(t.Holes, Cell{hole.Col, hole.Row})
	}
	return t
}

// String describes b in full, as in "5x5 start 2,1 holes 3,3". Equal boards give equal strings.
func (b Board) String() string {
	// Checkpoints and shards know their board by this text, so it must never change.
	parts := []string{fmt.Sprintf("%dx%d", b.Rows, b.Cols)}
	if b.Closed {
		parts = append(parts, "closed")
	}
	if b.start() != (Cell{1, 1}) {
		parts = append(parts, "start", b.Start.String())
	}
	if b.End != (Cell{}) {
		parts = append(parts, "end", b.End.String())
	}
	if len(b.Holes) > 0 {
		parts = append(parts, "holes")
	}
	holes := slices.SortedFunc(slices.Values(b.Holes), func(p, q Cell) int { return b.index(p) - b.index(q) })
	for _, hole := range slices.Compact(holes) {
		parts = append(parts, hole.String())
	}
	return strings.Join(parts, " ")
}

// brief is String, cut to fit a message.
func (b Board) brief() string {
	if len(b.Holes) <= 4 {
		return b.String()
	}
	holes := len(b.Holes)
	b.Holes = nil
	return fmt.Sprintf("%v with %d holes", b, holes)
}
