package queen

import (
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/primes"
)

// Leaps reports whether the piece jumps to one of eight squares, whatever lies between.
func (p Piece) Leaps() bool { return p == Knight || p == King }

var knightLeaps = []Point{{2, 1}, {1, 2}, {-1, 2}, {-2, 1}, {-2, -1}, {-1, -2}, {1, -2}, {2, -1}}

func (p Piece) leaps() []Point {
	switch p {
	case Knight:
		return knightLeaps
	case King:
		return compass
	default:
		return nil
	}
}

// boardRule is the rule that a strategy builds its board for. A leaper needs only the visited squares from it.
func (r Rule) boardRule() Rule {
	if r.Piece.Leaps() {
		r.Piece, r.Target = Free, Any
	}
	return r
}

// leap offers the unvisited primes among the piece's squares, and the other squares if the rule allows them.
func (w *walker) leap(b board) {
	offerEach := func(onlyPrimes bool) {
		for _, d := range w.leaps {
			p := w.at.plus(1, d)
			w.Examined++
			if !b.isVisited(p) && (!onlyPrimes || primes.Is(uint64(p.Number()))) {
				w.offer(p)
			}
		}
	}
	offerEach(w.Rule.Target != Any)
	if w.Rule.Target == PreferPrime && !w.hasCandidate() {
		offerEach(false)
	}
}

// leapLines is [Walk.Lines] for a leaper, whose lines are one square long.
func (w Walk) leapLines(rule Rule) (lines []Line) {
	last := Locate(w.Terms[len(w.Terms)-1])
	for i, d := range rule.Piece.leaps() {
		line := Line{Direction: compassNames[i], Step: d, Distance: 1}
		if rule.Piece == Knight {
			line.Direction = knightNames[i]
		}
		number := last.plus(1, d).Number()
		switch index := slices.Index(w.Terms, number); {
		case index >= 0:
			line.Blocker, line.Reason = number, fmt.Sprintf("visited: a(%d) = %d", index+1, number)
		case rule.Target == Prime && !primes.Is(uint64(number)):
			line.Distance, line.Reason = 0, fmt.Sprintf("no prime: %d", number)
		default:
			line.Candidate, line.Reason = number, fmt.Sprintf("open to %d", number)
		}
		lines = append(lines, line)
	}
	return lines
}

var knightNames = []string{
	"east-north-east", "north-north-east", "north-north-west", "west-north-west",
	"west-south-west", "south-south-west", "south-south-east", "east-south-east",
}
