// Package host measures what code costs in core cycles, over all the threads of the process.
// It reads hardware counters where there are any. Elsewhere it multiplies CPU time by a clock
// rate that it measures beside each sample: timestamp ticks are not cycles.
package host

import (
	"time"
)

// The sources of cycles. Figures from different sources must not be compared.
const (
	Counters = "counters"
	Estimate = "estimate"
)

// A Cost is what some code took. Instructions and BranchMisses come only from counters, and GHz only with an estimate.
type Cost struct {
	Wall, CPU                          time.Duration
	Cycles, Instructions, BranchMisses float64
	GHz                                float64
}

// A Meter measures one piece of code at a time.
type Meter struct {
	Source string
	Reason string // why the source is an estimate

	counters *counters
}

// Open returns a meter with the best source there is.
func Open() *Meter {
	c, err := openHardwareCounters()
	if err != nil {
		return &Meter{Source: Estimate, Reason: err.Error()}
	}
	return &Meter{Source: Counters, counters: c}
}

// Close releases the counters.
func (m *Meter) Close() {
	if m.counters != nil {
		m.counters.close()
	}
}

// Measure runs code and returns its cost. childCPU, which may be nil, gives the CPU time of child processes so far.
// If the counters fail or were in use elsewhere, the cycles are an estimate, and GHz says so.
func (m *Meter) Measure(code func(), childCPU func() time.Duration) Cost {
	cpu := ProcessCPU
	if childCPU != nil {
		cpu = childCPU
	}
	var cost Cost
	timed := func() {
		cpuBefore, began := cpu(), time.Now()
		code()
		cost.Wall, cost.CPU = time.Since(began), cpu()-cpuBefore
	}
	clockBefore := ClockGHz()
	if m.counters == nil {
		timed()
	} else if counts, err := m.counters.count(timed); err == nil {
		cost.Cycles, cost.Instructions, cost.BranchMisses = counts[0], counts[1], counts[2]
		return cost
	}
	if CoarseClock && cost.Wall < time.Second { // CPU time moves in steps of 15.6 ms there
		cost.CPU = cost.Wall
	}
	cost.GHz = (clockBefore + ClockGHz()) / 2
	cost.Cycles = float64(cost.CPU.Nanoseconds()) * cost.GHz
	return cost
}

// Label names a figure so that an estimate is never taken for a count.
func Label(source string) string {
	if source == Counters {
		return "cycles"
	}
	return "est-cycles"
}
