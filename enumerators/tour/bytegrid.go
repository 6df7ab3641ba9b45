package tour

import (
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// bytegrid is QSCGZ's board without his rule. There is one board for the whole search, and each
// call marks its cell and clears it again, so the occupied cells are always the path, the holes
// and the border. It takes any board. Each call is a recursion.
var bytegrid = &search{
	name:     "bytegrid",
	idea:     "a byte a cell; move and undo in place",
	improves: "naive",
	tree:     tree.Full,
	start: func(g grid.Grid, _ Options) subtreeCounter {
		b := newBordered(g)
		return func(path []int, poll poller) tally {
			b.visitAll(b.begin(path, poll))
			return b.tally
		}
	},
}

func (b *bordered) visitAll(at, left int) {
	b.Recursions++
	if !b.isMidway(left) && b.settle(at, left) {
		return
	}
	const head = reach
	free := b.around(at)
	free[head] = false
	if free[head-stride] {
		b.visitAll(at-stride, left-1)
	}
	if free[head-1] {
		b.visitAll(at-1, left-1)
	}
	if free[head+1] {
		b.visitAll(at+1, left-1)
	}
	if free[head+stride] {
		b.visitAll(at+stride, left-1)
	}
	free[head] = true
}
