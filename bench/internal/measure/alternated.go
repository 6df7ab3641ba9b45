package measure

import (
	"context"

	"github.com/tourbench/tourbench/bench/internal/runfile"
)

// alternated runs a subject just before or after its anchor, by the wall clock.
type alternated struct{ anchor *Subject }

func (alternated) name() runfile.Method { return runfile.Alternated }

func (a alternated) seconds(s *Subject, length float64) float64 {
	return 2 * (startUp + max(length, s.seconds, a.anchor.seconds))
}

func (a alternated) sample(ctx context.Context, l *Loop, s *Subject) Reading {
	if a.anchor.Err != nil {
		return wall{}.sample(ctx, l, s)
	}
	sides := [2]*Subject{a.anchor, s}
	calls := callsFor(sides, l.SampleTime.Seconds())
	var readings [2]Reading
	first := l.Rounds % 2
	for _, side := range []int{first, 1 - first} {
		readings[side] = l.take(ctx, sides[side], Order{Calls: calls[side]})
	}
	return withRatio(readings[1], readings[0])
}

// callsFor gives two subjects about the same length of work. What a call costs can depend on how
// many there are, so subjects that are close make the same number.
func callsFor(sides [2]*Subject, seconds float64) [2]int {
	calls := [2]int{sides[0].callsIn(seconds), sides[1].callsIn(seconds)}
	if most := max(calls[0], calls[1]); float64(most) < 1.3*float64(min(calls[0], calls[1])) {
		return [2]int{most, most}
	}
	return calls
}

func withRatio(r, anchor Reading) Reading {
	if anchor.Seconds > 0 {
		r.Ratio = r.Seconds / anchor.Seconds
	}
	return r
}
