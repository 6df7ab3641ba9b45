package graph

import (
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
)

// A lister is the search of a listing from one root.
type lister struct {
	*listing
	root
	last []int // the vertex on which the tour must end, once there is one
}

func (l *listing) search() {
	for r := range roots(l.Problem) {
		s := lister{listing: l, root: r}
		visit := s.visit
		if l.Partial {
			visit = s.wander
		}
		if !visit() {
			return
		}
	}
}

func (l *lister) freeNeighbours(v int) (count int) {
	for _, next := range l.Neighbours[v] {
		if l.free[next] {
			count++
		}
	}
	return count
}

func (l *lister) freeMoves() []int {
	head := l.path[len(l.path)-1]
	return slices.DeleteFunc(slices.Clone(l.Neighbours[head]), func(v int) bool { return !l.free[v] })
}

// through extends the path for the length of a call.
func (l *lister) through(next int, visit func() bool) (goOn bool) {
	l.path, l.free[next] = append(l.path, next), false
	goOn = visit()
	l.path, l.free[next] = l.path[:len(l.path)-1], true
	return goOn
}

// visit lists the tours through every vertex that begin with the path, and reports whether to go on. It prunes as bitboard does.
func (l *lister) visit() bool {
	if len(l.path) == len(l.free) && l.goals[l.path[len(l.path)-1]] && l.offer(l.path) {
		l.idle = 0
	}
	if l.unwanted || !l.step() {
		return false
	}
	if !l.hasGoalLeft() {
		return true
	}
	moves := l.freeMoves()
	slices.SortStableFunc(moves, func(a, b int) int { return l.moveRank(a) - l.moveRank(b) })
	needy := slices.DeleteFunc(slices.Clone(moves), func(v int) bool { return l.freeNeighbours(v) > 1 })
	last := l.last
	for _, next := range moves {
		behind := slices.Compact(slices.DeleteFunc(slices.Concat(last, needy), func(v int) bool { return v == next }))
		if len(behind) > 1 || len(behind) == 1 && !l.goals[behind[0]] {
			continue
		}
		if l.last = behind; !l.through(next, l.visit) {
			return false
		}
	}
	return true
}

// moveRank is Warnsdorff's rule, except that a cycle keeps its way home for last.
func (l *lister) moveRank(v int) int {
	if l.Closed && l.goals[v] {
		return len(l.free)
	}
	return l.freeNeighbours(v)
}

func (l *lister) hasGoalLeft() bool { return l.freeEnd() || len(l.freeGoals()) > 0 }

func (l *lister) freeEnd() bool { return !l.Closed && l.End == graphsweep.Anywhere }

// freeGoals is for a tour that does not have a free end.
func (l *lister) freeGoals() []int {
	goals := []int{l.End}
	if l.Closed {
		goals = slices.Clone(l.Neighbours[l.path[0]])
	}
	return slices.DeleteFunc(goals, func(v int) bool { return !l.goals[v] || !l.free[v] })
}

// wander is visit for tours that need not be whole. It makes only moves from which a goal is within reach, so it meets no dead end.
func (l *lister) wander() bool {
	left := l.maxLength - (len(l.path) - 1)
	if l.Closed {
		left--
	}
	if left >= 0 && l.goals[l.path[len(l.path)-1]] {
		l.offer(l.path)
	}
	if l.isOver() || left <= 0 {
		return !l.isOver()
	}
	moves := l.freeMoves()
	if !l.freeEnd() {
		distances := distancesFrom(l.Neighbours, l.freeGoals(), l.free)
		moves = slices.DeleteFunc(moves, func(v int) bool { return distances[v] >= left })
		slices.SortStableFunc(moves, func(a, b int) int { return distances[a] - distances[b] })
	}
	for _, next := range moves {
		if !l.through(next, l.wander) {
			return false
		}
	}
	return true
}
