package hashsweep

import (
	"context"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/uniform"
)

// A Sampler draws tours exactly uniformly. It goes back through the sweep from the finished
// tour, and chooses each earlier cut in proportion to its count. It keeps the table at the start
// of each row, and works out the rest of a row again when it gets there.
type Sampler struct {
	*sweeper
	rows  []*table
	Total *big.Int
}

// NewSampler sweeps g, which must have at least two free cells.
func NewSampler(ctx context.Context, g grid.Grid) (*Sampler, error) {
	s := &Sampler{sweeper: newSweeper(g, 0)}
	var largest uint64
	for i, c := range s.cells {
		var kept uint64
		if c.column == 0 {
			kept += s.current.frozenBytes()
		}
		if size := s.current.frozenBytes(); size > largest { // a draw keeps a table for each cell of a row
			kept, largest = kept+uint64(s.view.Cols)*(size-largest), size
		}
		if err := s.account.Take(2 * kept); err != nil { // the collector lets the heap double
			return nil, err
		}
		if c.column == 0 {
			s.rows = append(s.rows, s.current.frozen())
		}
		if err := s.cross(ctx, i); err != nil {
			return nil, err
		}
	}
	s.Total = s.total()
	return s, nil
}

// A draw is one tour on its way back through the sweep.
type draw struct {
	cut   cut
	rank  *big.Int // among the ways to reach cut
	exits []uint8  // by cell of the view
}

const (
	exitDown = 1 << iota
	exitRight
)

// Draw returns n tours, as cells of the original grid. Total must not be 0.
func (s *Sampler) Draw(ctx context.Context, n int, random uniform.Source) ([][]int, error) {
	draws := make([]*draw, n)
	for i := range draws {
		draws[i] = &draw{rank: random.Below(s.Total), exits: make([]uint8, s.view.Cells())}
	}
	for row, first := range slices.Backward(s.rows) {
		from := row * s.view.Cols
		tables := []*table{first}
		s.current = first.frozen()
		for i := from; i < min(from+s.view.Cols, len(s.cells))-1; i++ {
			if err := s.cross(ctx, i); err != nil {
				return nil, err
			}
			tables = append(tables, s.current.frozen())
		}
		for column, before := range slices.Backward(tables) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			s.retreat(draws, from+column, before)
		}
	}
	tours := make([][]int, n)
	for i, d := range draws {
		tours[i] = s.trace(d.exits)
	}
	return tours, nil
}

// retreat moves every draw from its cut after cell i to one before it.
func (s *Sampler) retreat(draws []*draw, i int, before *table) {
	c, waiting := s.cells[i], map[cut][]*draw{}
	for _, d := range draws {
		if d.cut.at(c.column) != unused {
			d.exits[i] |= exitDown
		}
		if d.cut.at(c.column+1) != unused {
			d.exits[i] |= exitRight
		}
		waiting[d.cut] = append(waiting[d.cut], d)
	}
	var next []cut
	for entry, from := range before.cuts {
		next = c.successors(from, s.view.Closed, next[:0])
		for _, to := range next {
			if len(waiting[to]) == 0 {
				continue
			}
			ways := before.bigCount(entry)
			waiting[to] = slices.DeleteFunc(waiting[to], func(d *draw) bool {
				if d.rank.Cmp(ways) < 0 {
					d.cut = from
					return true
				}
				d.rank.Sub(d.rank, ways)
				return false
			})
		}
	}
}

// trace follows the edges from the start.
func (s *Sampler) trace(exits []uint8) []int {
	cols, length := s.view.Cols, s.view.Free()
	tour := make([]int, 0, length)
	for at, previous := s.view.Start, -1; len(tour) < length; {
		tour = append(tour, s.view.Source[at])
		next := at - cols
		switch {
		case exits[at]&exitRight != 0 && at+1 != previous:
			next = at + 1
		case exits[at]&exitDown != 0 && at+cols != previous:
			next = at + cols
		case at > 0 && exits[at-1]&exitRight != 0 && at-1 != previous:
			next = at - 1
		}
		at, previous = next, at
	}
	return tour
}
