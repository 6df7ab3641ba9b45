package tour

import (
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// pruned is QSCGZ's program: bytegrid with the split rule. Do not move to a cell when the cell
// beyond it is occupied and those to its left and right are free.
//
//	# # # # #
//	. . x . .     moving up from the head H to x would part
//	. . H . .     the free cells on its left from those on its right
//
// That needs the occupied cell to be joined to the path, through the path or the border, so the
// board must have no holes and start on its edge. The rule is tested before the call: a refused
// move is no recursion.
var pruned = &search{
	name:     "pruned",
	idea:     "never split the free cells in two",
	improves: "bytegrid",
	tree:     tree.Split,
	start: func(g grid.Grid, _ Options) subtreeCounter {
		b := newBordered(g)
		return func(path []int, poll poller) tally {
			b.visitUnsplit(b.begin(path, poll))
			return b.tally
		}
	},
}

func (b *bordered) visitUnsplit(at, left int) {
	b.Recursions++
	if !b.isMidway(left) && b.settle(at, left) {
		return
	}
	const head, north, west, east, south = reach, reach - stride, reach - 1, reach + 1, reach + stride
	free := b.around(at)
	free[head] = false
	if free[north] && (free[north-stride] || !free[north-1] || !free[north+1]) {
		b.visitUnsplit(at-stride, left-1)
	}
	if free[west] && (free[west-1] || !free[west-stride] || !free[west+stride]) {
		b.visitUnsplit(at-1, left-1)
	}
	if free[east] && (free[east+1] || !free[east-stride] || !free[east+stride]) {
		b.visitUnsplit(at+1, left-1)
	}
	if free[south] && (free[south+stride] || !free[south-1] || !free[south+1]) {
		b.visitUnsplit(at+stride, left-1)
	}
	free[head] = true
}
