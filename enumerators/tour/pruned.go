package tour

import (
	"github.com/tourbench/tourbench/internal/grid"
	"github.com/tourbench/tourbench/internal/tree"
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
	name: "pruned",
	idea: "bytegrid with the split rule",
	tree: tree.Split,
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
	if left == 0 {
		if b.goal[at] {
			b.Tours++
		}
		return
	}
	if left >= pollDepth && b.stopped() {
		return
	}
	b.free[at] = false
	if next := at - b.stride; b.free[next] && (b.free[next-b.stride] || !b.free[next-1] || !b.free[next+1]) {
		b.visitUnsplit(next, left-1)
	}
	if next := at - 1; b.free[next] && (b.free[next-1] || !b.free[next-b.stride] || !b.free[next+b.stride]) {
		b.visitUnsplit(next, left-1)
	}
	if next := at + 1; b.free[next] && (b.free[next+1] || !b.free[next-b.stride] || !b.free[next+b.stride]) {
		b.visitUnsplit(next, left-1)
	}
	if next := at + b.stride; b.free[next] && (b.free[next+b.stride] || !b.free[next-1] || !b.free[next+1]) {
		b.visitUnsplit(next, left-1)
	}
	b.free[at] = true
}
