package measure

import (
	"cmp"
	"context"
	"math"
	"sync"
	"time"

	"github.com/tourbench/tourbench/bench/internal/process"
	"github.com/tourbench/tourbench/bench/internal/runfile"
)

// A Loop interleaves subjects. Its zero value needs only a SampleTime.
type Loop struct {
	SampleTime time.Duration
	Limit      time.Duration // for one call; by default far more than the subject's pace
	Stepped    func()        // is called after each sample, if it is set
	Rounds     int           // finished

	loads loads
}

// Round takes one sample of each subject that has not failed. The order rotates, so that a slow
// spell of the machine falls on all alike. If ctx ends, the unfinished round is dropped.
func (l *Loop) Round(ctx context.Context, subjects []*Subject) error {
	for i := range subjects {
		s := subjects[(i+l.Rounds)%len(subjects)]
		switch {
		case s.Err != nil:
			continue
		case s.Anchor == nil || s.Anchor.Err != nil:
			l.alone(ctx, s)
		default:
			l.beside(ctx, s)
		}
		if ctx.Err() != nil {
			for _, s := range subjects {
				s.Rounds = s.Rounds[:min(len(s.Rounds), l.Rounds)]
			}
			return ctx.Err()
		}
		if l.Stepped != nil {
			l.Stepped()
		}
	}
	l.Rounds++
	return nil
}

func (l *Loop) take(ctx context.Context, s *Subject, o Order) Reading {
	const shortCall, hangs = 5e-3, 30
	o.Round, o.WarmUp = l.Rounds, s.seconds < shortCall
	o.Limit = cmp.Or(l.Limit, time.Duration(hangs*(1+s.Pace.FirstSeconds)*float64(time.Second)))
	if o.Shared {
		o.Limit *= 2
	}
	r, err := s.Take(ctx, o)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		s.Err = err
	default:
		s.seconds = r.Seconds
	}
	return r
}

// callsIn is the number of calls that fill a time. A benchmark with a timer of its own may spend far more than it reports.
func (s *Subject) callsIn(seconds float64) int {
	if s.Pace.OwnTimer {
		return s.Pace.Calls
	}
	return int(min(max(1, math.Round(seconds/s.seconds)), 1e9))
}

func (l *Loop) alone(ctx context.Context, s *Subject) {
	o := Order{Calls: s.callsIn(l.SampleTime.Seconds())}
	if s.Method() == runfile.Sliced {
		o = Order{Time: l.SampleTime, Cut: s.cut(l.loads.floor())}
	}
	r := l.take(ctx, s, o)
	if l.loads == nil {
		l.loads = loads{}
	}
	l.loads.add(r.Slices)
	s.Rounds = append(s.Rounds, r)
}

// beside gives a subject and its anchor about the same length of work, and takes the ratio of their calls.
func (l *Loop) beside(ctx context.Context, s *Subject) {
	sides := [2]*Subject{s.Anchor, s}
	length := l.SampleTime.Seconds()
	if s.SharesCore() { // the faster must keep the slower company
		length = max(length, s.seconds, s.Anchor.seconds)
	}
	calls := [2]int{s.Anchor.callsIn(length), s.callsIn(length)}
	// What a call costs can depend on how many there are, so sides that are close make the same number.
	if most := max(calls[0], calls[1]); float64(most) < 1.3*float64(min(calls[0], calls[1])) {
		calls = [2]int{most, most}
	}

	var readings [2]Reading
	var both sync.WaitGroup
	if s.SharesCore() {
		var release func()
		ctx, release = process.OnOneCore(ctx)
		defer release()
	}
	first := l.Rounds % 2
	for _, side := range []int{first, 1 - first} {
		if s.SharesCore() {
			both.Go(func() { readings[side] = l.take(ctx, sides[side], Order{Calls: calls[side], Shared: true}) })
		} else {
			readings[side] = l.take(ctx, sides[side], Order{Calls: calls[side]})
		}
	}
	both.Wait()
	if s.Anchor.Err == nil && readings[0].Seconds > 0 {
		readings[1].Ratio = ratio(readings[1], readings[0])
	}
	s.Anchors, s.Rounds = append(s.Anchors, readings[0]), append(s.Rounds, readings[1])
}

// Samples returns a subject's rounds in their stored form. Which slices were quiet is decided
// here, by all the probes of the run so far.
func (l *Loop) Samples(s *Subject) []runfile.Sample {
	samples := make([]runfile.Sample, len(s.Rounds))
	for round, r := range s.Rounds {
		samples[round] = r.Sample
	}
	if s.Method() == runfile.Sliced {
		readings := s.quietest()
		for round, cycles := range quietCycles(readings, l.loads.floor()) {
			samples[round].QuietCycles = cycles
			samples[round].QuietGHz = readings[round].Slices.ghz()
		}
	}
	return samples
}
