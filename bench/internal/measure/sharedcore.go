package measure

import (
	"context"
	"math"
	"sync"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/runfile"
)

// sharedCore runs a subject and its anchor at the same time on one core, by their CPU times.
type sharedCore struct{ anchor *Subject }

func (sharedCore) name() runfile.Method { return runfile.SharedCore }

func (c sharedCore) seconds(s *Subject, length float64) float64 {
	return alternated(c).seconds(s, length)
}

func (c sharedCore) sample(ctx context.Context, l *Loop, s *Subject) Reading {
	if c.anchor.Err != nil {
		return wall{}.sample(ctx, l, s)
	}
	sides := [2]*Subject{c.anchor, s}
	calls := callsFor(sides, max(l.SampleTime.Seconds(), s.seconds, c.anchor.seconds)) // the faster must keep the slower company
	ctx, release := host.OnOneCore(ctx)
	defer release()
	var readings [2]Reading
	var both sync.WaitGroup
	first := l.Rounds % 2
	for _, side := range []int{first, 1 - first} {
		both.Go(func() { readings[side] = l.take(ctx, sides[side], Order{Calls: calls[side], Shared: true}) })
	}
	both.Wait()
	return withRatio(readings[1], readings[0])
}

// suits reports whether sharing a core gives the ratio that plain runs give. It does not if a
// subject sleeps, gains from a second core, or needs the cache to itself.
func (c sharedCore) suits(ctx context.Context, l *Loop, s *Subject) bool {
	isFit := func(side *Subject) bool { return side.Isolated && side.computesAlone() }
	if !host.CanPin || !isFit(s) || !isFit(c.anchor) {
		return false
	}
	const votes, tolerance, longCall = 3, 0.08, 0.5
	if max(s.seconds, c.anchor.seconds) > longCall { // its pace is a plain run, and a long one
		return math.Abs(s.Pace.Busy-c.anchor.Pace.Busy) < tolerance
	}
	var tooHigh, tooLow int
	for vote := 0; vote < votes && max(tooHigh, tooLow) == vote; vote++ {
		difference := math.Log(c.sample(ctx, l, s).Ratio / alternated(c).sample(ctx, l, s).Ratio)
		switch {
		case difference > tolerance:
			tooHigh++
		case difference < -tolerance:
			tooLow++
		}
	}
	return max(tooHigh, tooLow) < votes
}
