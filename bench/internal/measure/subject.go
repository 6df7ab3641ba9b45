package measure

import (
	"context"
	"time"

	"github.com/tourbench/tourbench/bench/internal/meter"
	"github.com/tourbench/tourbench/bench/internal/process"
	"github.com/tourbench/tourbench/bench/internal/runfile"
)

// A Subject is one contender on one case.
type Subject struct {
	Take     func(ctx context.Context, o Order) (Reading, error)
	Isolated bool // it runs in a process of its own, which can be pinned
	Polled   bool // Take can cut it into slices
	Threads  int  // that it was told to use

	Pace    Reading
	Anchor  *Subject  // the subject that it is measured beside, if any
	Rounds  []Reading // each with its Ratio to the anchor
	Anchors []Reading // the anchor's side of each
	Err     error     // once it is set, no more samples are taken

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
func (s *Subject) Waits() bool { return s.Pace.Busy < 0.75 && !meter.CoarseClock }

func (s *Subject) isParallel() bool { return s.Threads > 1 || s.Pace.Busy > 1.3 }

// computesAlone reports whether the subject's CPU time is the time that it takes.
func (s *Subject) computesAlone() bool { return !s.Waits() && !s.isParallel() && !s.Pace.OwnTimer }

const (
	sliceTime = 25e-6
	// longestSlice is about as long as a core stays quiet.
	longestSlice = 400e-6
)

// Sliceable reports whether the subject's cost on a quiet core can be found from slices.
func (s *Subject) Sliceable() bool {
	return s.Polled && s.computesAlone() && !meter.CoarseClock && s.Pace.Seconds/(1+s.Pace.Polls) <= longestSlice
}

// SharesCore reports whether the subject and its anchor run at the same time, on one core.
func (s *Subject) SharesCore() bool {
	fit := func(side *Subject) bool { return side.Isolated && side.computesAlone() }
	return process.CanPin && s.Anchor != nil && fit(s) && fit(s.Anchor)
}

// Method names the way in which the subject is measured.
func (s *Subject) Method() runfile.Method {
	switch {
	case s.SharesCore():
		return runfile.SharedCore
	case s.Anchor != nil:
		return runfile.Alternated
	case s.Sliceable():
		return runfile.Sliced
	}
	return runfile.Wall
}

func (s *Subject) cut(floor float64) Cut {
	call := s.Pace.Seconds
	length := max(sliceTime, 2*call/maxSlices)
	if call < 2*length {
		return Cut{Calls: max(1, int(length/call)), Floor: floor}
	}
	return Cut{Polls: max(1, int(s.Pace.Polls*length/call)), Calls: 1, Floor: floor}
}

// Ratios returns the subject's cost over its anchor's, in each round.
func (s *Subject) Ratios() []float64 {
	ratios := make([]float64, len(s.Rounds))
	for round, r := range s.Rounds {
		ratios[round] = r.Ratio
	}
	return ratios
}

// RoundSeconds estimates what a sample of a length adds to a round.
func (s *Subject) RoundSeconds(length time.Duration) float64 {
	const startUp = 0.01
	if s.Anchor == nil {
		return startUp + max(length.Seconds(), s.seconds)
	}
	return 2 * (startUp + max(length.Seconds(), s.seconds, s.Anchor.seconds))
}
