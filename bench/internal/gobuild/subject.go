package gobuild

import (
	"cmp"
	"context"
	"math"

	"github.com/tourbench/tourbench/bench/internal/benchtext"
	"github.com/tourbench/tourbench/bench/internal/measure"
	"github.com/tourbench/tourbench/bench/internal/meter"
)

// Subject returns a benchmark that Find listed, as the engine takes it. work names the metric that counts its work.
func (t *Tests) Subject(name, work string) *measure.Subject {
	leastUntimed := math.Inf(1)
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
		// On a shared core the benchmark's timer also runs during the other side's turns.
		share := 1.0
		if o.Shared {
			share = e.cpu.Seconds() / e.wall.Seconds()
		}
		r := reading(s, e, share)
		if o.Shared {
			leastUntimed = min(leastUntimed, max(0, e.cpu.Seconds()-r.Seconds*float64(r.Calls)))
			r.Process = measure.ProcessTime{CPU: e.cpu.Seconds(), Untimed: leastUntimed}
		}
		r.Work = uint64(max(0, math.Round(r.Metrics[work])))
		if o.Pace {
			notePace(&r, e)
		}
		return r, nil
	}}
}

// reading converts a benchmark's own figures, given the share of its core that it had.
func reading(s *benchtext.Series, e execution, share float64) measure.Reading {
	r := measure.Reading{Metrics: map[string]float64{}}
	for unit, values := range s.Values {
		r.Metrics[unit] = values[0]
		switch {
		case benchtext.IsRate(unit):
			r.Metrics[unit] /= share
		case benchtext.IsTime(unit):
			r.Metrics[unit] *= share
		}
	}
	r.Calls, r.Allocs, r.Bytes = s.Iterations, r.Metrics["allocs/op"], r.Metrics["B/op"]
	r.Seconds = cmp.Or(r.Metrics[benchtext.TimeUnit], e.wall.Seconds()/float64(max(1, r.Calls)))
	r.CPUSeconds = r.Seconds
	if share == 1 {
		r.CPUSeconds *= e.cpu.Seconds() / e.wall.Seconds()
	}
	r.GHz = meter.ClockGHz()
	r.Cycles = r.CPUSeconds * r.GHz * 1e9
	return r
}

func notePace(r *measure.Reading, e execution) {
	r.Busy, r.FirstSeconds = e.cpu.Seconds()/e.wall.Seconds(), e.wall.Seconds()
	const startUp = 0.02 // seconds, of a test binary with many imports
	timed := r.Metrics[benchtext.TimeUnit] * float64(r.Calls)
	mostlyUntimed, reportsMore := e.wall.Seconds()-startUp > 2*timed, timed > 1.02*e.wall.Seconds()
	r.OwnTimer = mostlyUntimed || reportsMore || timed == 0
	if r.OwnTimer {
		const sample = 0.06
		r.Calls = max(1, int(float64(r.Calls)*min(2, sample/e.wall.Seconds())))
	}
}
