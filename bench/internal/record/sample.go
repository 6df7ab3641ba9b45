// Package record is the one record of a measurement, from whatever took it to whatever judges it.
//
// A [Series] is one benchmark on one side: who it is, what its metrics mean, and its samples.
// Live benchmarks, stored runs and go test's text all become series, and nothing downstream
// reads meaning into a name or a unit.
package record

import (
	"slices"
	"time"
)

// The units that go test measures by itself.
const (
	TimeUnit   = "sec/op"
	AllocsUnit = "allocs/op"
	BytesUnit  = "B/op"
	SpeedUnit  = "MB/s"
)

// SteadyUnit is the time of a call on an undisturbed core, from a run that could find it.
const SteadyUnit = "steady-ns/op"

// An ID tells a benchmark from the others of its side.
type ID struct {
	Package  string
	Name     string // less the word Benchmark and the number of processors; slashes part it
	Procs    int    // 0 if it is not known
	Settings string // those that tell it from its namesakes, as " [key: value]"
}

// A Role is what a metric means.
type Role int

// The roles.
const (
	Other  Role = iota
	Time        // of one call, in seconds
	Steady      // the same on an undisturbed core, in nanoseconds
	Rate        // so much a second
	Count       // of allocations or their bytes
	Work        // the steps that a call takes, such as recursions
	Answer      // what a call computes, which must not change
)

// A Metric is a unit with its meaning.
type Metric struct {
	Unit           string
	Role           Role
	HigherIsBetter bool
	Exact          bool // it is declared to have no noise
}

// A Sample is one timed stretch of a benchmark. What was not measured is 0.
type Sample struct {
	Calls  int
	Wall   time.Duration // on the benchmark's timer
	Queued time.Duration // the part of Wall in which it waited for a core
	CPU    time.Duration
	Layout int                // of the binary
	Values map[string]float64 // for one call, by unit
}

// A Series is the samples of one benchmark, or the reason why it has none.
type Series struct {
	ID
	Config  map[string]string // the "key: value" lines above it
	Metrics []Metric
	Samples []Sample

	Answer      string  // exact, and of any length; empty if it gives none
	CycleSource string  // of its cycles; empty if it reports none
	Drift       float64 // how far its time may move between two runs of the same code, as a fraction
	SteadyDrift float64 // the same for its steady time
	Hertz       float64 // the clock that turned cycles into its steady times; 0 if it is not known

	Failure string
	Whole   bool   // the failure is that of the whole package
	Refuted bool   // the failure is that of a strategy in a stored run, which nothing on the other side excuses
	Skip    string // the reason
}

// Metric returns the meaning of a unit, and whether the series has it.
func (s *Series) Metric(unit string) (Metric, bool) {
	at := slices.IndexFunc(s.Metrics, func(m Metric) bool { return m.Unit == unit })
	if at < 0 {
		return Metric{}, false
	}
	return s.Metrics[at], true
}

// Values returns a unit's value in each sample that has it.
func (s *Series) Values(unit string) []float64 {
	var values []float64
	for _, each := range s.Samples {
		if value, ok := each.Values[unit]; ok {
			values = append(values, value)
		}
	}
	return values
}

// A Set is one side's series.
type Set struct {
	Series    []*Series
	Partial   bool     // the run was cut short
	Unread    []string // result lines that could not be read
	Crash     string   // a failure that was not put down to a benchmark
	CrashedIn string   // the benchmark that was running then, if that is known
}
