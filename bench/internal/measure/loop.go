package measure

import (
	"cmp"
	"context"
	"time"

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
		if s.Err != nil {
			continue
		}
		s.Rounds = append(s.Rounds, s.method.sample(ctx, l, s))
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
	o.WarmUp = s.seconds < shortCall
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

// Samples returns a subject's rounds in their stored form. Which slices were quiet is decided
// here, by all the probes of the run so far.
func (l *Loop) Samples(s *Subject) []runfile.Sample {
	samples := make([]runfile.Sample, len(s.Rounds))
	for round, r := range s.Rounds {
		samples[round] = r.Sample
	}
	if s.method == (sliced{}) {
		readings := s.quietest()
		for round, cycles := range quietCycles(readings, l.loads.floor()) {
			samples[round].QuietCycles = cycles
			samples[round].QuietGHz = readings[round].Slices.ghz()
		}
	}
	return samples
}
