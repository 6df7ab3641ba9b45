package tour

import (
	"slices"

	"github.com/tourbench/tourbench/internal/grid"
	"github.com/tourbench/tourbench/internal/tree"
)

// naive is backtracking as Womack first wrote it. Before every call it allocates a new visited
// set and a new tour and copies the old ones, so nothing is ever undone. It prunes nothing and
// takes any board, which makes it the reference for the others. Each call is a recursion.
var naive = &search{
	name: "naive",
	idea: "visited set and tour allocated and copied before every call",
	tree: tree.Full,
	start: func(g grid.Grid, _ Options) subtreeCounter {
		return func(path []int, poll poller) tally {
			s := naiveSearch{newCopying(g, poll)}
			s.visit(s.position(path))
			return s.tally
		}
	},
}

type naiveSearch struct{ copying }

func (s *naiveSearch) visit(p position) {
	if s.Recursions++; s.Recursions&pollMask == 0 && !s.poll(s.Recursions) {
		s.stopped = true
	}
	head := p.tour[len(p.tour)-1]
	if len(p.tour) == s.length {
		if s.goal[head] {
			s.Tours++
		}
		return
	}
	row, col := head/s.Cols, head%s.Cols
	for _, move := range compass {
		if r, c := row+move.Row, col+move.Col; s.isFree(p, r, c) && !s.stopped {
			s.visit(p.extended(r*s.Cols + c))
		}
	}
}

// What follows is shared with womack.

var compass = [4]Cell{{-1, 0}, {0, -1}, {0, 1}, {1, 0}}

// A position owns its memory.
type position struct {
	visited []uint64 // a bit a cell; holes count as visited
	tour    []int
}

func (p position) extended(cell int) position {
	next := position{make([]uint64, len(p.visited)), make([]int, len(p.tour)+1)}
	copy(next.visited, p.visited)
	copy(next.tour, p.tour)
	next.visited[cell/64] |= 1 << (cell % 64)
	next.tour[len(p.tour)] = cell
	return next
}

type copying struct {
	grid.Grid
	tally
	goal    []bool
	length  int
	poll    poller
	stopped bool
}

func newCopying(g grid.Grid, poll poller) copying {
	return copying{Grid: g, goal: g.Goals(), length: g.Free(), poll: poll}
}

func (s *copying) position(path []int) position {
	p := position{make([]uint64, (s.Cells()+63)/64), path}
	for cell, hole := range s.Hole {
		if hole || slices.Contains(path, cell) {
			p.visited[cell/64] |= 1 << (cell % 64)
		}
	}
	return p
}

func (s *copying) isFree(p position, row, col int) bool {
	cell := row*s.Cols + col
	return row >= 0 && row < s.Rows && col >= 0 && col < s.Cols && p.visited[cell/64]>>(cell%64)&1 == 0
}
