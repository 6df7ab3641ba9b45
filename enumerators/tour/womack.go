package tour

import (
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// womack is naive with the split rule half applied: inside the call, so that a refused move
// still counts as a recursion, and only after a move up or left. That gives the recursions that
// Womack reported for 10x4 to the last digit. It is a reconstruction from that number; his code is
// not available. Like every use of the rule, it needs a start on the edge and no holes.
var womack = &search{
	name:     "womack",
	idea:     "naive, half pruned, as in the thread",
	improves: "naive",
	tree:     tree.Womack,
	copies:   true,
	start: func(g grid.Grid, _ Options) subtreeCounter {
		return func(path []int, poll poller) tally {
			s := womackSearch{newCopying(g, poll)}
			var came Cell
			if len(path) > 1 {
				from, to := path[len(path)-2], path[len(path)-1]
				came = Cell{to/g.Cols - from/g.Cols, to%g.Cols - from%g.Cols}
			}
			s.visit(s.position(path), came)
			return s.tally
		}
	},
}

type womackSearch struct{ copying }

func (s *womackSearch) visit(p position, came Cell) {
	s.Recursions++
	if s.Recursions&copyingPollMask == 0 && !s.poll(s.Recursions) {
		s.stopped = true
	}
	head := p.head()
	row, col := head/s.Cols, head%s.Cols
	if came.Row+came.Col < 0 && !s.isFree(p, row+came.Row, col+came.Col) &&
		s.isFree(p, row+came.Col, col+came.Row) && s.isFree(p, row-came.Col, col-came.Row) {
		return
	}
	if len(p.tour) == s.length && s.goal[head] {
		s.Tours++
	}
	for _, move := range compass {
		if r, c := row+move.Row, col+move.Col; s.isFree(p, r, c) && !s.stopped {
			s.visit(p.extended(r*s.Cols+c), move)
		}
	}
}
