package tour

import (
	"context"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/internal/memory"
)

// Up to these widths, a board is swept row by row whatever its holes. Seeds give the same samples as long as the second stays.
const (
	hashedRows  = 12
	sampledRows = 15
)

const maxCorridorCells = 100_000

// corridors is a board as a graph, with an order of its cells in which few edges cross the cut.
// A ring of any size is then as cheap as a strip two cells wide.
type corridors struct {
	problem graphsweep.Problem
	order   graphsweep.Order
	cells   []int // of the grid, by vertex
}

// isOpen reports whether g has so few holes that its box says what a sweep will need.
func isOpen(g grid.Grid) bool {
	_, _, rows, cols := g.Box()
	return 10*g.Free() >= 9*rows*cols
}

// findCorridors returns nil for a grid that is open, no wider than rowByRow, or too wide in every order.
func findCorridors(ctx context.Context, g grid.Grid, rowByRow int) *corridors {
	if !g.Balanced() || g.Free() > maxCorridorCells || isOpen(g) || cutWidth(g) <= rowByRow {
		return nil
	}
	c, vertexOf := &corridors{}, map[int]int{}
	for cell, hole := range g.Hole {
		if !hole {
			vertexOf[cell] = len(c.cells)
			c.cells = append(c.cells, cell)
		}
	}
	c.problem = graphsweep.Problem{Start: vertexOf[g.Start], End: graphsweep.Anywhere, Closed: g.Closed}
	if g.End != grid.Anywhere {
		c.problem.End = vertexOf[g.End]
	}
	if g.AnyStart {
		c.problem.Start = graphsweep.Anywhere
	}
	var byColumn []int
	for vertex, cell := range c.cells {
		var neighbours []int
		for _, other := range [4]int{cell - g.Cols, cell - 1, cell + 1, cell + g.Cols} {
			if neighbour, isFree := vertexOf[other]; isFree && g.Adjacent(cell, other) {
				neighbours = append(neighbours, neighbour)
			}
		}
		c.problem.Neighbours, byColumn = append(c.problem.Neighbours, neighbours), append(byColumn, vertex)
	}
	if c.problem.Hopeless() {
		return c
	}
	slices.SortStableFunc(byColumn, func(a, b int) int { return c.cells[a]%g.Cols - c.cells[b]%g.Cols })
	c.order = graphsweep.FindOrder(ctx, c.problem, byColumn)
	if c.order.Width > graphsweep.MaxWidth {
		return nil
	}
	return c
}

// surelyFits errs on the safe side: it takes all the updates of the sweep for states of one layer.
func (c *corridors) surelyFits(limit uint64) bool {
	const bytesPerState = 32
	return memory.Check(c.order.Cost*bytesPerState, limit) == nil
}

func (c *corridors) count(ctx context.Context, job graphsweep.Job) (Result, error) {
	if c.problem.Hopeless() {
		return Result{Tours: new(big.Int)}, nil
	}
	tours, updates, err := graphsweep.Count(ctx, c.problem, c.order, job)
	return Result{tours, updates}, err
}
