// Package meter measures what code costs in core cycles, over all the threads of the process.
// It reads hardware counters where there are any. Elsewhere it multiplies CPU time by a clock
// rate that it measures beside each sample: timestamp ticks are not cycles.
package meter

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
	c, err := openCounters(hardwareEvents)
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
func (m *Meter) Measure(code func(), childCPU func() time.Duration) (Cost, error) {
	cpu := processCPU
	if childCPU != nil {
		cpu = childCPU
	}
	var cost Cost
	timed := func() {
		cpuBefore, began := cpu(), time.Now()
		code()
		cost.Wall, cost.CPU = time.Since(began), cpu()-cpuBefore
	}
	if m.counters == nil {
		before := ClockGHz()
		timed()
		cost.GHz = (before + ClockGHz()) / 2
		cost.Cycles = float64(cost.CPU.Nanoseconds()) * cost.GHz
		return cost, nil
	}
	counts, err := m.counters.count(timed)
	if err == nil {
		cost.Cycles, cost.Instructions, cost.BranchMisses = counts[0], counts[1], counts[2]
	}
	return cost, err
}

// Label names a figure so that an estimate is never taken for a count.
func Label(source string) string {
	if source == Counters {
		return "cycles"
	}
	return "est-cycles"
}
