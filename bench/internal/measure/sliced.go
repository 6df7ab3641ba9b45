package measure

import (
	"context"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/runfile"
)

// sliced times a subject in slices, and keeps those that had the core to themselves.
type sliced struct{}

func (sliced) name() runfile.Method { return runfile.Sliced }

func (sliced) seconds(s *Subject, length float64) float64 { return wall{}.seconds(s, length) }

func (sliced) sample(ctx context.Context, l *Loop, s *Subject) Reading {
	r := l.take(ctx, s, Order{Time: l.SampleTime, Cut: s.cut(l.loads.floor())})
	if l.loads == nil {
		l.loads = loads{}
	}
	l.loads.add(r.Slices)
	return r
}

const (
	sliceTime = 25e-6
	// longestSlice is about as long as a core stays quiet.
	longestSlice = 400e-6
)

// Sliceable reports whether the subject's cost on a quiet core can be found from slices.
func (s *Subject) Sliceable() bool {
	return s.Polled && s.computesAlone() && !host.CoarseClock && s.Pace.Seconds/(1+s.Pace.Polls) <= longestSlice
}

func (s *Subject) cut(floor float64) Cut {
	call := s.Pace.Seconds
	length := max(sliceTime, 2*call/maxSlices)
	if call < 2*length {
		return Cut{Calls: max(1, int(length/call)), Floor: floor}
	}
	return Cut{Polls: max(1, int(s.Pace.Polls*length/call)), Calls: 1, Floor: floor}
}
