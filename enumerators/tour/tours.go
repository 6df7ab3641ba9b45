package tour

import (
	"context"
	"fmt"
	"iter"

	"github.com/tourbench/tourbench/enumerators/internal/tree"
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
		if err == nil && g.Free() > maxSearchCells {
			err = fmt.Errorf("cannot list the tours of %s: the limit is %d free cells", b.brief(), maxSearchCells)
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
				cells = cursor.Path(cells[:0])
				if !g.Closed || cells[1] < cells[len(cells)-1] {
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
