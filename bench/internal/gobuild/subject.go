package gobuild

import (
	"cmp"
	"context"
	"math"

	"github.com/tourbench/tourbench/bench/internal/measure"
	"github.com/tourbench/tourbench/bench/internal/meter"
	"github.com/tourbench/tourbench/bench/internal/verdict"
)

// Subject returns a benchmark that Find listed, as the engine takes it. work names the metric that counts its work.
func (t *Tests) Subject(name, work string) *measure.Subject {
	timer := sharedTimer{leastUntimed: math.Inf(1)}
	return &measure.Subject{Isolated: true, Take: func(ctx context.Context, o measure.Order) (measure.Reading, error) {
		var env []string
		if o.Pace {
			const glances = 6
			o.Calls = t.calls[name]
			if o.Calls > 1 {
				o.Calls = min(glances*o.Calls, 1e9)
			}
			env = []string{"GOGC=800"} // so that the collector's threads are not taken for the benchmark's
		}
		s, e, err := t.runOne(ctx, name, o, env)
		if err != nil {
			return measure.Reading{}, err
		}
		scale := 1.0
		if o.Shared {
			scale = timer.scale(s, e)
		}
		r := reading(s, e, scale)
		r.Work = uint64(max(0, math.Round(r.Metrics[work])))
		if o.Pace {
			notePace(&r, e)
		}
		return r, nil
	}}
}

// A sharedTimer corrects a benchmark's timer, which on a shared core also runs during the other side's turns.
type sharedTimer struct {
	leastUntimed float64 // the least CPU seconds seen outside the timer
}

// scale returns the factor that turns the timer's seconds into CPU seconds.
//
// The process's CPU time over its wall time is the part of the core that it had, which would do.
// But starting and ending make the wall time jitter. So where little lies outside the timer,
// that little is taken from the CPU time instead.
func (t *sharedTimer) scale(s *Series, e execution) float64 {
	cpu, share := e.cpu.Seconds(), e.cpu.Seconds()/e.wall.Seconds()
	timed := verdict.Middle(s.Values[TimeUnit]) * float64(s.Iterations)
	t.leastUntimed = min(t.leastUntimed, max(0, cpu-timed*share))
	const little = 0.08
	if timed == 0 || t.leastUntimed > little*cpu {
		return share
	}
	return (cpu - t.leastUntimed) / timed
}

// reading converts a benchmark's own figures. The scale is 1 unless it shared its core.
func reading(s *Series, e execution, scale float64) measure.Reading {
	r := measure.Reading{Metrics: map[string]float64{}}
	for unit, values := range s.Values {
		r.Metrics[unit] = values[0]
		switch {
		case isRate(unit):
			r.Metrics[unit] /= scale
		case isTime(unit):
			r.Metrics[unit] *= scale
		}
	}
	r.Calls, r.Allocs, r.Bytes = s.Iterations, r.Metrics["allocs/op"], r.Metrics["B/op"]
	r.Seconds = cmp.Or(r.Metrics[TimeUnit], e.wall.Seconds()/float64(max(1, r.Calls)))
	r.CPUSeconds = r.Seconds
	if scale == 1 {
		r.CPUSeconds *= e.cpu.Seconds() / e.wall.Seconds()
	}
	r.GHz = meter.ClockGHz()
	r.Cycles = r.CPUSeconds * r.GHz * 1e9
	return r
}

func notePace(r *measure.Reading, e execution) {
	r.Busy, r.FirstSeconds = e.cpu.Seconds()/e.wall.Seconds(), e.wall.Seconds()
	timed := r.Metrics[TimeUnit] * float64(r.Calls) / e.wall.Seconds()
	r.OwnTimer = timed < 0.5 || timed > 1.02
	if r.OwnTimer {
		const sample = 0.06
		r.Calls = max(1, int(float64(r.Calls)*min(2, sample/e.wall.Seconds())))
	}
}
