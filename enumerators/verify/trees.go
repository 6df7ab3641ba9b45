package verify

import (
	"cmp"
	"slices"

	"github.com/tourbench/tourbench/enumerators/tour"
)

// A plainTree counts the nodes of a search tree from its definition. It shares no code with any strategy, so
// that no strategy's recursions are checked against themselves.
type plainTree struct {
	tour.Board
	start tour.Cell
	free  map[tour.Cell]bool
}

var steps = []tour.Cell{{Row: -1}, {Col: -1}, {Col: 1}, {Row: 1}}

func plus(c, step tour.Cell) tour.Cell {
	return tour.Cell{Row: c.Row + step.Row, Col: c.Col + step.Col}
}

// treeSizesOf returns the nodes in each pruned tree that is defined for a valid board.
func treeSizesOf(b tour.Board) map[tour.Tree]uint64 {
	t := plainTree{Board: b, start: cmp.Or(b.Start, tour.Cell{Row: 1, Col: 1}), free: map[tour.Cell]bool{}}
	for i := range b.Rows * b.Cols {
		if cell := (tour.Cell{Row: i/b.Cols + 1, Col: i%b.Cols + 1}); !slices.Contains(b.Holes, cell) {
			t.free[cell] = true
		}
	}
	sizes := map[tour.Tree]uint64{}
	if !t.free[t.start] {
		return sizes
	}
	delete(t.free, t.start)
	sizes[tour.Lookahead] = 1
	if t.isBalanced() && t.isConnected() {
		sizes[tour.Lookahead] = t.nodes(t.start, tour.Cell{}, t.lookaheadAllows(t.goals()))
	}
	startsOnEdge := t.start.Row == 1 || t.start.Row == b.Rows || t.start.Col == 1 || t.start.Col == b.Cols
	if len(b.Holes) == 0 && startsOnEdge {
		sizes[tour.Split] = t.nodes(t.start, tour.Cell{}, t.splitAllows)
		sizes[tour.Womack] = t.nodes(t.start, tour.Cell{}, t.womackAllows)
	}
	return sizes
}

// A rule says whether the head, which was reached by one step, may take another onto a free cell.
type rule func(head, came, step tour.Cell) bool

func (t *plainTree) nodes(head, came tour.Cell, allows rule) uint64 {
	nodes := uint64(1)
	for _, step := range steps {
		if next := plus(head, step); t.free[next] && allows(head, came, step) {
			delete(t.free, next)
			nodes += t.nodes(next, step, allows)
			t.free[next] = true
		}
	}
	return nodes
}

// splits reports whether a step onto a cell meets an occupied one, with a free one on each side.
func (t *plainTree) splits(at, step tour.Cell) bool {
	left, right := tour.Cell{Row: step.Col, Col: step.Row}, tour.Cell{Row: -step.Col, Col: -step.Row}
	return !t.free[plus(at, step)] && t.free[plus(at, left)] && t.free[plus(at, right)]
}

func (t *plainTree) splitAllows(head, _, step tour.Cell) bool {
	return !t.splits(plus(head, step), step)
}

func (t *plainTree) womackAllows(head, came, _ tour.Cell) bool {
	cameUpOrLeft := came.Row+came.Col < 0
	return !cameUpOrLeft || !t.splits(head, came)
}

func (t *plainTree) lookaheadAllows(goals []tour.Cell) rule {
	return func(head, _, step tour.Cell) bool {
		next, deadEnds := plus(head, step), 0
		for cell := range t.free {
			if cell == next || len(t.freeNeighbours(cell)) > 1 {
				continue
			}
			deadEnds++
			if deadEnds > 1 || !slices.Contains(goals, cell) {
				return false
			}
		}
		hasGoal := slices.ContainsFunc(goals, func(goal tour.Cell) bool { return t.free[goal] })
		delete(t.free, next)
		defer func() { t.free[next] = true }()
		return hasGoal && t.isConnected()
	}
}

func (t *plainTree) freeNeighbours(c tour.Cell) (cells []tour.Cell) {
	for _, step := range steps {
		if t.free[plus(c, step)] {
			cells = append(cells, plus(c, step))
		}
	}
	return cells
}

func (t *plainTree) isConnected() bool {
	var reached []tour.Cell
	for cell := range t.free {
		reached = append(reached, cell)
		break
	}
	for i := 0; i < len(reached); i++ {
		for _, next := range t.freeNeighbours(reached[i]) {
			if !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return len(reached) == len(t.free)
}

func (t *plainTree) hasStartColour(c tour.Cell) bool {
	return (c.Row+c.Col+t.start.Row+t.start.Col)%2 == 0
}

// isBalanced reports whether a path of alternating colours can cover the free cells.
func (t *plainTree) isBalanced() bool {
	same := 0
	for cell := range t.free {
		if t.hasStartColour(cell) {
			same++
		}
	}
	return same == len(t.free)/2
}

// goals are the cells on which a tour can end.
func (t *plainTree) goals() (goals []tour.Cell) {
	const fewestInCycle = 4
	for cell := range t.free {
		isAllowed := t.End == tour.Cell{} || t.End == cell
		if t.Closed {
			isAllowed = len(t.free)+1 >= fewestInCycle && slices.Contains(t.freeNeighbours(t.start), cell)
		}
		if isAllowed && t.hasStartColour(cell) == (len(t.free)%2 == 0) {
			goals = append(goals, cell)
		}
	}
	return goals
}
