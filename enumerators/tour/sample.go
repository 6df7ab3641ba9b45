package tour

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/hashsweep"
	"github.com/tourbench/tourbench/enumerators/internal/uniform"
	"github.com/tourbench/tourbench/internal/memory"
)

// ErrNoTours means that a board has no tour to draw.
var ErrNoTours = errors.New("the board has no tour")

// Sample draws n tours of b, independently and exactly uniformly. The same seed gives the same
// tours, whatever n is. An error, if there is one, comes last.
func Sample(ctx context.Context, b Board, n int, seed uint64) iter.Seq2[Tour, error] {
	return func(yield func(Tour, error) bool) {
		g, err := b.grid()
		if err != nil {
			yield(nil, err)
			return
		}
		d, err := newDrawer(ctx, g)
		if err != nil {
			yield(nil, fmt.Errorf("cannot sample %s: %w", b.brief(), err))
			return
		}
		defer d.Close()
		random := uniform.New(seed)
		for left := n; left > 0; {
			tours, err := d.Draw(ctx, min(left, max(1, sampleBatchCells/g.Cells())), random)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, cells := range tours {
				if g.Closed && cells[1] > cells[len(cells)-1] {
					slices.Reverse(cells[1:])
				}
				if !yield(numbered(cells), nil) {
					return
				}
			}
			left -= len(tours)
		}
	}
}

// sampleBatchCells bounds the memory of the tours that share one trip back through the sweep.
const sampleBatchCells = 1 << 21

// A drawer draws up to n tours at a time, as cells from 0.
type drawer interface {
	Draw(ctx context.Context, n int, random uniform.Source) ([][]int, error)
	Close()
}

func newDrawer(ctx context.Context, g grid.Grid) (drawer, error) {
	if !g.Balanced() {
		return nil, ErrNoTours
	}
	if g.Free() == 1 {
		return singleCell(g.Start), nil
	}
	if c := findCorridors(ctx, g, sampledRows); c != nil {
		return newCorridorDrawer(ctx, c)
	}
	if reason := tooWide(g); reason != "" {
		return nil, errors.New(reason)
	}
	if isOpen(g) {
		// Besides the two hash tables there is a plain copy for each row, with half the final limbs on average.
		entries, limbBytes := tableSize(g)
		perEntry := 2*(hashsweep.EntryBytes+limbBytes) + float64(g.Rows+g.Cols)*(8+limbBytes/2)
		if err := memory.Check(2*entries*perEntry, 0); err != nil {
			return nil, err
		}
	}
	sampler, err := hashsweep.NewSampler(ctx, g)
	if err == nil && sampler.Total.Sign() == 0 {
		err = ErrNoTours
	}
	return rowDrawer{sampler}, err
}

type singleCell int

func (c singleCell) Draw(context.Context, int, uniform.Source) ([][]int, error) {
	return [][]int{{int(c)}}, nil
}

func (singleCell) Close() {}

type rowDrawer struct{ *hashsweep.Sampler }

func (rowDrawer) Close() {}

type corridorDrawer struct {
	*graphsweep.Sampler
	cells []int
}

func newCorridorDrawer(ctx context.Context, c *corridors) (drawer, error) {
	if c.problem.Hopeless() {
		return nil, ErrNoTours
	}
	sampler, err := graphsweep.NewSampler(ctx, c.problem, c.order, graphsweep.Unbounded)
	if err != nil {
		return nil, err
	}
	if sampler.Total.Sign() == 0 {
		sampler.Close()
		return nil, ErrNoTours
	}
	return corridorDrawer{sampler, c.cells}, nil
}

func (d corridorDrawer) Draw(ctx context.Context, _ int, random uniform.Source) ([][]int, error) {
	paths, err := d.Paths(ctx, []*big.Int{random.Below(d.Total)})
	for _, path := range paths {
		for i, vertex := range path {
			path[i] = d.cells[vertex]
		}
	}
	return paths, cmp.Or(err, ctx.Err())
}
