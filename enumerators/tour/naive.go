package tour

import (
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// naive is backtracking as Womack first wrote it. Before every call it allocates a new visited
// set and a new tour and copies the old ones, so nothing is ever undone. It prunes nothing and
// takes any board, which makes it the reference for the others. Each call is a recursion.
var naive = &search{
	name:   "naive",
	idea:   "copy the board for every move",
	tree:   tree.Full,
	copies: true,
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
	s.Recursions++
	if s.Recursions&copyingPollMask == 0 && !s.poll(s.Recursions) {
		s.stopped = true
	}
	head := p.head()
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
