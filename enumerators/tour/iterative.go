package tour

import (
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// iterative is bytegrid with an explicit stack. A frame is a cell of the path and the next
// direction to try from it. It takes any board. Each frame pushed is a recursion.
var iterative = &search{
	name: "iterative",
	idea: "an explicit stack, no recursion",
	tree: tree.Full,
	start: func(g grid.Grid, _ Options) subtreeCounter {
		b, stack := newBordered(g), make([]frame, g.Free())
		return func(path []int, poll poller) tally {
			head, left := b.begin(path, poll)
			b.iterate(head, stack[:left])
			return b.tally
		}
	},
}

type frame struct{ at, direction int }

// iterate searches from at. The stack has a frame for each free cell, so it is full at a tour.
func (b *bordered) iterate(at int, stack []frame) {
	steps := [4]int{-stride, -1, 1, stride}
	depth, direction := 0, 0
	b.Recursions++
	for {
		if direction < 4 {
			next := at + steps[direction]
			if direction++; !b.free[next] {
				continue
			}
			stack[depth] = frame{at, direction}
			b.free[next] = false
			at, direction, depth = next, 0, depth+1
			if b.Recursions++; b.Recursions&pollMask == 0 && !b.poll(b.Recursions) {
				return
			}
			continue
		}
		if depth == len(stack) && b.goal[at] {
			b.Tours++
		}
		if depth == 0 {
			return
		}
		b.free[at] = true
		depth--
		at, direction = stack[depth].at, stack[depth].direction
	}
}
