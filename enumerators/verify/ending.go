package verify

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/queen"
)

// lookAlong is how many squares of a line the check of an ending tries for itself.
const lookAlong = 2000

// checkEnding holds the claim of a trap, or of none, against the squares round the last one.
//
// It steps along each line with a test of primes and a set of visited squares of its own. No stepping can show
// that a line holds no prime for ever, so beyond lookAlong squares it relies on the proof of [queen.Walk.Lines].
func checkEnding(w queen.Walk) error {
	visited := map[int64]bool{}
	lines := w.Lines()
	if len(lines) > 0 {
		for _, term := range w.Terms {
			visited[term] = true
		}
	}
	isOpen := len(lines) == 0 // a free jump
	for _, line := range lines {
		candidate := firstOnLine(w, line.Step, max(lookAlong, line.Distance), visited)
		if candidate != line.Candidate {
			return fmt.Errorf("to the %s the proof finds the candidate %d, and stepping finds %d", line.Direction, line.Candidate, candidate)
		}
		isOpen = isOpen || candidate != 0
	}
	if isOpen == w.Trapped {
		return fmt.Errorf("trapped is %t, but the lines from the last square say otherwise", w.Trapped)
	}
	return nil
}

// firstOnLine returns the first target within so many steps of the last square, or 0 if a visited square comes first.
func firstOnLine(w queen.Walk, step queen.Point, steps int64, visited map[int64]bool) int64 {
	rule, _ := w.Rule.Normal()
	if rule.Reach > 0 {
		steps = min(steps, rule.Reach)
	}
	if isLeap(rule, step) {
		steps = 1
	}
	at := queen.Locate(w.Terms[len(w.Terms)-1])
	for range steps {
		at = queen.Point{X: at.X + step.X, Y: at.Y + step.Y}
		switch number := at.Number(); {
		case visited[number]:
			return 0
		case mayLand(rule, number):
			return number
		}
	}
	return 0
}

func isLeap(rule queen.Rule, step queen.Point) bool {
	if hasOwnMoves := rule.Own != nil && len(rule.Own.Leaps)+len(rule.Own.Lines) > 0; hasOwnMoves {
		return !slices.Contains(rule.Own.Lines, step)
	}
	return rule.Piece.Leaps()
}

func mayLand(rule queen.Rule, number int64) bool {
	switch {
	case rule.Own != nil && rule.Own.IsTarget != nil:
		return rule.Own.IsTarget(number)
	case rule.Target == queen.Prime:
		return big.NewInt(number).ProbablyPrime(0)
	case rule.Target == queen.Composite:
		return number > 1 && !big.NewInt(number).ProbablyPrime(0)
	}
	return true
}
