package queen

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/primes"
)

// This file moves by any rule that is not classic, square by square. It asks a board only what is visited.

// horizon is how far a line is followed where no algebra can say whether it holds a target.
const horizon = 100_000

// ErrUnproved means that a line has no target as far as it was followed, so that neither a move nor a trap is certain.
var ErrUnproved = errors.New("the walk cannot be proved")

// IsPrime reports whether a number is, by a test that is exact.
func IsPrime(number int64) bool { return number > 1 && primes.Is(uint64(number)) }

// targetTest returns that of a normal rule. With PreferPrime it is that of the first choice.
func (r Rule) targetTest() func(number int64) bool {
	switch {
	case r.design().IsTarget != nil:
		return r.Own.IsTarget
	case r.Target == Any:
		return func(int64) bool { return true }
	case r.Target == Composite:
		return func(n int64) bool { return n > 1 && !IsPrime(n) }
	}
	return IsPrime
}

// hasAlgebra reports whether the stretches of a line that hold no target can be passed over.
func (r Rule) hasAlgebra(d Point) bool {
	return r.Target == Prime && r.design().IsTarget == nil && slices.Contains(compass, d)
}

func (w *walker) moveOpenly(b board) error {
	if w.Rule.Piece == Free && w.lowest {
		w.ascend(w.isTarget)
		return nil
	}
	if w.Rule.Piece == Free {
		w.searchRings(func(p Point) bool { return !b.isVisited(p) && w.isTarget(p.Number()) })
		return nil
	}
	w.leap(b, w.isTarget)
	if w.Rule.Target == PreferPrime && !w.hasCandidate() {
		w.leap(b, func(int64) bool { return true })
	}
	var unsettled []Point
	for _, d := range w.directions {
		if !w.followLine(b, d) {
			unsettled = append(unsettled, d)
		}
	}
	for _, d := range unsettled {
		if w.key != nil || !w.hasCandidate() || !w.beaten(w.at.plus(horizon, d), d) {
			const doubt = "%w: from a(%d) = %d, the line %s has no target within %d squares; give the rule a reach"
			return fmt.Errorf(doubt, ErrUnproved, len(w.Terms), w.Terms[len(w.Terms)-1], nameOf(d), horizon)
		}
	}
	return nil
}

func (w *walker) leap(b board, isTarget func(int64) bool) {
	for _, d := range w.leaps {
		p := w.at.plus(1, d)
		w.Examined++
		if !b.isVisited(p) && isTarget(p.Number()) {
			w.offer(p)
		}
	}
}

// followLine offers the candidate of a line, and reports false if it gave up at the horizon.
func (w *walker) followLine(b board, d Point) (isSettled bool) {
	hasAlgebra := w.Rule.hasAlgebra(d)
	for t := int64(1); t > 0 && (w.Rule.Reach == 0 || t <= w.Rule.Reach); {
		p := w.at.plus(t, d)
		w.Examined++
		switch {
		case b.isVisited(p):
			return true
		case w.isTarget(p.Number()):
			w.offer(p)
			return true
		case w.key == nil && w.hasCandidate() && w.beaten(p, d):
			return true
		case hasAlgebra:
			t = w.next(d, t)
		case t == horizon:
			return false
		default:
			t++
		}
	}
	return true
}

// searchRings offers the squares of ever larger rings round the piece, until none can be nearer.
func (w *walker) searchRings(isCandidate func(Point) bool) {
	for radius := int64(1); radius*radius <= w.best.key && w.ctx.Err() == nil; radius++ {
		for i := -radius; i < radius && w.ctx.Err() == nil; i++ {
			for _, d := range [4]Point{{radius, i}, {-i, radius}, {-radius, -i}, {i, -radius}} {
				w.Examined++
				if p := w.at.plus(1, d); isCandidate(p) {
					w.offer(p)
				}
			}
		}
	}
}
