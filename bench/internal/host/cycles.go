package host

import "github.com/tourbench/tourbench/bench/internal/record"

// A Meter counts the cycles of one piece of code at a time, over all the threads of the process. Without hardware
// counters it measures the core's clock beside the code: timestamp ticks are not cycles.
type Meter struct {
	Source record.CycleSource
	Reason string // why the source is an estimate

	counters *counters
}

// Open returns a meter with the best source there is.
func Open() *Meter {
	c, err := openHardwareCounters()
	if err != nil {
		return &Meter{Source: record.Estimate, Reason: err.Error()}
	}
	return &Meter{Source: record.Counters, counters: c}
}

// Close releases the counters.
func (m *Meter) Close() {
	if m.counters != nil {
		m.counters.close()
	}
}

// A Count is what the hardware counted, or else only the clock.
type Count struct{ Cycles, Instructions, BranchMisses, GHz float64 }

// Measure runs code. If the counters fail or were in use elsewhere, it gives the clock.
func (m *Meter) Measure(code func()) Count {
	clockBefore := ClockGHz()
	if m.counters == nil {
		code()
	} else if counts, err := m.counters.count(code); err == nil {
		return Count{Cycles: counts[0], Instructions: counts[1], BranchMisses: counts[2]}
	}
	return Count{GHz: (clockBefore + ClockGHz()) / 2}
}
