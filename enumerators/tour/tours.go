package tour

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/hashsweep"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
	"github.com/tourbench/tourbench/internal/memory"
)

// A Tour is its cells in order. They are numbered from 1, row by row, holes included.
// A closed tour does not repeat its first cell.
type Tour []int

// All lists the tours of b in lexicographic order, in constant memory. A closed tour comes once,
// in the direction that is first in that order. The slice is reused, so clone a tour to keep it.
// An error, if there is one, comes last.
func All(ctx context.Context, b Board) iter.Seq2[Tour, error] {
	return func(yield func(Tour, error) bool) {
		g, err := b.grid()
		if err == nil && g.Cells() > maxSearchCells {
			err = fmt.Errorf("cannot list the tours of %s: the limit is %d cells", b.brief(), maxSearchCells)
		}
		if err != nil {
			yield(nil, err)
			return
		}
		if !g.Balanced() {
			return
		}
		var cells []int
		cursor, wanted := tree.New(g, tree.Lookahead), true
		cursor.Walk(func() bool {
			if cursor.IsTour() {
				if cells = cursor.Path(cells[:0]); !g.Closed || cells[1] < cells[len(cells)-1] {
					wanted = yield(numbered(cells), nil)
				}
			}
			return wanted && ctx.Err() == nil
		})
		if wanted && ctx.Err() != nil {
			yield(nil, ctx.Err())
		}
	}
}

func numbered(cells []int) Tour {
	for i := range cells {
		cells[i]++
	}
	return cells
}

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
		draw, err := newDrawer(ctx, g, seed)
		if err != nil {
			yield(nil, fmt.Errorf("cannot sample %s: %w", b.brief(), err))
			return
		}
		for left := n; left > 0; {
			tours, err := draw(min(left, max(1, sampleBatchCells/g.Cells())))
			if err != nil {
				yield(nil, err)
				return
			}
			for _, cells := range tours {
				if g.Closed && cells[1] > cells[len(cells)-1] {
					slices.Reverse(cells[1:])
				}
				if left--; !yield(numbered(cells), nil) {
					return
				}
			}
		}
	}
}

// sampleBatchCells bounds the memory of the tours that share one trip back through the sweep.
const sampleBatchCells = 1 << 21

func newDrawer(ctx context.Context, g grid.Grid, seed uint64) (func(n int) ([][]int, error), error) {
	switch {
	case !g.Balanced():
		return nil, ErrNoTours
	case g.Free() == 1:
		return func(int) ([][]int, error) { return [][]int{{g.Start}}, nil }, nil
	case tooWide(g) != "":
		return nil, errors.New(tooWide(g))
	}
	// Besides the two hash tables there is a plain copy for each row, and for each cell of one row.
	entries, limbBytes := tableSize(g)
	if err := memory.Check(2*entries*(2*(hashEntryBytes+limbBytes)+float64(g.Rows+g.Cols)*(8+limbBytes)), 0); err != nil {
		return nil, err
	}
	sampler, err := hashsweep.NewSampler(ctx, g)
	if err != nil {
		return nil, err
	}
	if sampler.Total.Sign() == 0 {
		return nil, ErrNoTours
	}
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	random := rand.NewChaCha8(key)
	return func(n int) ([][]int, error) { return sampler.Draw(ctx, n, random) }, nil
}
