package tour

import "github.com/tourbench/tourbench/enumerators/internal/grid"

var compass = [4]Cell{{-1, 0}, {0, -1}, {0, 1}, {1, 0}}

// A position owns its memory.
type position struct {
	visited []uint64 // a bit a cell; holes count as visited
	tour    []uint16
}

func (p position) head() int { return int(p.tour[len(p.tour)-1]) }

func (p position) extended(cell int) position {
	next := position{make([]uint64, len(p.visited)), make([]uint16, len(p.tour)+1)}
	copy(next.visited, p.visited)
	copy(next.tour, p.tour)
	next.visited[cell/64] |= 1 << (cell % 64)
	next.tour[len(p.tour)] = uint16(cell)
	return next
}

// copyingPollMask is pollMask for recursions that cost some twenty times as much.
const copyingPollMask = pollMask >> 5

// copying is what naive and womack share.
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
	p := position{visited: make([]uint64, (s.Cells()+63)/64)}
	for cell, hole := range s.Hole {
		if hole {
			p.visited[cell/64] |= 1 << (cell % 64)
		}
	}
	for _, cell := range path {
		p = p.extended(cell)
	}
	return p
}

func (s *copying) isFree(p position, row, col int) bool {
	cell := row*s.Cols + col
	return row >= 0 && row < s.Rows && col >= 0 && col < s.Cols && p.visited[cell/64]>>(cell%64)&1 == 0
}
