package queen

import (
	"fmt"
	"slices"
	"strings"
)

// A Line is what the piece sees in one direction. With neither a Candidate nor a Blocker, it holds no prime.
type Line struct {
	Direction string `json:"direction"` // such as "north-east"
	Step      Point  `json:"-"`
	Candidate int64  `json:"candidate,omitempty"`
	Blocker   int64  `json:"blocker,omitempty"`  // the visited square that closes the line
	Distance  int64  `json:"distance,omitempty"` // to either, in squares
	Reason    string `json:"reason"`             // the same in words, with the proof for a line without primes
}

// Lines examines each line from the last square of w, given only its terms. The piece is trapped if none has
// a candidate. A free jump has no lines. It passes over squares by the same algebra as the built-in strategies.
func (w Walk) Lines() []Line {
	rule, _ := w.Rule.Normal()
	leaps, directions := rule.moves()
	lines := w.leapLines(rule, leaps)
	var visited lineIndex
	for _, d := range directions {
		lines = append(lines, w.slideLine(rule, d, &visited))
	}
	return lines
}

func (w Walk) slideLine(rule Rule, d Point, visited *lineIndex) Line {
	r, isTarget := ray{Locate(w.Terms[len(w.Terms)-1]), d}, rule.targetTest()
	line, limit := Line{Direction: nameOf(d), Step: d}, int64(endless)
	if !rule.hasAlgebra(d) {
		limit = horizon + 1
	}
	if rule.Reach > 0 {
		limit = min(limit, rule.Reach+1)
	}
	blocker, t := w.blockerOn(r, visited), int64(1)
	for t < min(blocker, limit) && !isTarget(r.at(t).Number()) {
		if t++; rule.hasAlgebra(d) {
			t = r.firstPossible(t)
		}
	}
	switch {
	case t < min(blocker, limit):
		line.Candidate, line.Distance = r.at(t).Number(), t
		line.Reason = fmt.Sprintf("open to %d, %s", line.Candidate, away(t))
	case blocker < limit:
		line.Blocker, line.Distance = r.at(blocker).Number(), blocker
		line.Reason = fmt.Sprintf("blocked by a(%d) = %d, %s", slices.Index(w.Terms, line.Blocker)+1, line.Blocker, away(blocker))
	case limit < endless:
		line.Reason = fmt.Sprintf("no target within %d squares", limit-1)
	default:
		line.Reason = r.whyNoPrime()
	}
	return line
}

// blockerOn returns the distance to the first visited square of a ray, or endless.
func (w Walk) blockerOn(r ray, visited *lineIndex) int64 {
	if slices.Contains(compass, r.d) {
		return visited.first(w.Terms, r, 1)
	}
	nearest := int64(endless)
	for _, term := range w.Terms {
		at := Locate(term)
		if t := at.plus(-1, r.from).dot(r.d) / r.d.dot(r.d); t > 0 && r.at(t) == at {
			nearest = min(nearest, t)
		}
	}
	return nearest
}

// leapLines are one square long. Of a king's whole block, only the targets get one.
func (w Walk) leapLines(rule Rule, leaps []Point) (lines []Line) {
	last, isTarget := Locate(w.Terms[len(w.Terms)-1]), rule.targetTest()
	indices := map[int64]int{}
	for _, d := range leaps {
		indices[last.plus(1, d).Number()] = 0
	}
	for i, term := range w.Terms {
		if _, isInReach := indices[term]; isInReach {
			indices[term] = i + 1
		}
	}
	for _, d := range leaps {
		line, number := Line{Direction: nameOf(d), Step: d, Distance: 1}, last.plus(1, d).Number()
		switch mayLand := rule.Target == PreferPrime || isTarget(number); {
		case !mayLand && rule.Reach > 1:
			continue
		case indices[number] > 0:
			line.Blocker, line.Reason = number, fmt.Sprintf("visited: a(%d) = %d", indices[number], number)
		case !mayLand && rule.Own == nil:
			line.Distance, line.Reason = 0, fmt.Sprintf("no %s: %d", rule.Target, number)
		case !mayLand:
			line.Distance, line.Reason = 0, fmt.Sprintf("no target: %d", number)
		default:
			line.Candidate, line.Reason = number, fmt.Sprintf("open to %d", number)
		}
		lines = append(lines, line)
	}
	return lines
}

func away(squares int64) string {
	if squares == 1 {
		return "1 square away"
	}
	return fmt.Sprintf("%d squares away", squares)
}

// stretches cuts a whole ray. A corner of the spiral ends a run along a ring, but also fits the formula after it, and goes with that.
func (r ray) stretches() []stretch {
	all := []stretch{r.stretchAt(1)}
	for t := int64(1); all[len(all)-1].length != endless; {
		t += r.stretchAt(t).length
		last, next := &all[len(all)-1], r.stretchAt(t)
		if corner := next.a - next.b + next.c; last.a == 0 && last.length > 1 && next.length == endless && corner == r.at(t-1).Number() {
			last.length, next.b, next.c = last.length-1, next.b-2*next.a, corner
		}
		all = append(all, next)
	}
	return all
}

// whyNoPrime gives the reason for each stretch of a ray that has been found to hold no prime.
func (r ray) whyNoPrime() string {
	var reasons []string
	t := int64(1)
	for _, s := range r.stretches() {
		where := fmt.Sprintf("squares %d on", t)
		if s.length != endless {
			where = fmt.Sprintf("squares %d to %d", t, t+s.length-1)
		}
		switch root, factors := s.root(); {
		case s.length == 1:
			reasons = append(reasons, fmt.Sprintf("square %d is %d", t, s.c))
		case s.alwaysEven():
			reasons = append(reasons, fmt.Sprintf("%s are 4n²%+dn%+d, always even", where, s.b, s.c))
		case factors:
			reasons = append(reasons, fmt.Sprintf("%s are %s", where, factorise(s.b, root)))
		default:
			reasons = append(reasons, where+" were tested one by one")
		}
		t += s.length
	}
	return "no prime: " + strings.Join(reasons, "; ") + ", for n = 0, 1, 2, ..."
}

// factorise writes (8n+b+r)(8n+b-r)/16 with whole coefficients.
func factorise(b, r int64) string {
	twos, text := 4, ""
	for _, constant := range [2]int64{b + r, b - r} {
		slope := int64(8)
		for ; twos > 0 && slope > 1 && constant%2 == 0; twos-- {
			slope, constant = slope/2, constant/2
		}
		text += strings.Replace(fmt.Sprintf("(%dn%+d)", slope, constant), "(1n", "(n", 1)
	}
	return text
}
