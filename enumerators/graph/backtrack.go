package graph

import "github.com/tourbench/tourbench/enumerators/internal/graphsweep"

// maxSearchVertices bounds the depth of a recursion.
const maxSearchVertices = 10_000

// backtrack is QSCGZ's program with its moves changed: a byte a vertex, marked and cleared in
// place, and a list of moves from each. It prunes nothing. Each call is a recursion.
var backtrack = &search{
	name:        "graph-backtrack",
	idea:        "a byte a vertex and lists of moves, move and undo in place",
	maxVertices: maxSearchVertices,
	run: func(p graphsweep.Problem, t *tally) {
		for r := range roots(p) {
			b := backtracker{tally: t, root: r, neighbours: p.Neighbours, partial: p.Partial}
			b.visit(r.path[len(r.path)-1], len(p.Neighbours)-len(r.path))
		}
	},
}

type backtracker struct {
	*tally
	root
	neighbours [][]int
	partial    bool
}

func (b *backtracker) visit(head, left int) {
	if !b.enter() {
		return
	}
	if (left == 0 || b.partial) && b.goals[head] {
		b.tours++
	}
	for _, next := range b.neighbours[head] {
		if b.free[next] {
			b.free[next] = false
			b.visit(next, left-1)
			b.free[next] = true
		}
	}
}
