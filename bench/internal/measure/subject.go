package measure

import (
	"context"
	"math"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
)

// A Subject is one contender on one case.
type Subject struct {
	Take     func(ctx context.Context, o Order) (Reading, error)
	Isolated bool // it runs in a process of its own, which can be pinned
	Polled   bool // Take can cut it into slices
	Threads  int  // that it was told to use

	Pace   Reading
	Rounds []Reading // each with its Ratio to the anchor, if it has one
	Err    error     // once it is set, no more samples are taken

	method  method
	seconds float64         // of a call, as last seen
	retaken map[int]Reading // by the round that had no quiet
}

// FindPace takes the first reading. A call that takes longer than limit, unless that is 0, is an error.
func (s *Subject) FindPace(ctx context.Context, limit time.Duration) {
	s.Pace, s.Err = s.Take(ctx, Order{Pace: true, Limit: limit})
	// Losing the core for a moment looks like waiting, but seldom three times in a row.
	for try := 1; try < 3 && s.Err == nil && s.Waits() && s.Pace.Seconds < 0.1; try++ {
		s.Pace, s.Err = s.Take(ctx, Order{Pace: true, Limit: limit})
	}
	s.seconds = s.Pace.Seconds
}

// Waits reports whether the subject spends much of its time off the processor.
func (s *Subject) Waits() bool { return s.Pace.Busy < 0.75 && !host.CoarseClock }

func (s *Subject) isParallel() bool { return s.Threads > 1 || s.Pace.Busy > 1.3 }

// computesAlone reports whether the subject's CPU time is the time that it takes.
func (s *Subject) computesAlone() bool { return !s.Waits() && !s.isParallel() }

// callsIn is the number of calls that fill a time.
func (s *Subject) callsIn(seconds float64) int {
	return int(min(max(1, math.Round(seconds/s.seconds)), 1e9))
}

// RoundSeconds estimates what a sample of a length adds to a round.
func (s *Subject) RoundSeconds(length time.Duration) float64 {
	return s.method.seconds(s, length.Seconds())
}

// startUp is about the seconds that a worker takes to start.
const startUp = 0.01
