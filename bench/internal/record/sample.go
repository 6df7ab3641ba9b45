// Package record is the one record of a measurement, from whatever took it to whatever judges, stores or shows it.
//
// A [Sample] is what one call cost in one round. A [Series] is the samples of one benchmark, with the meaning of each
// metric. A [Round] sets the samples of two sides against each other, and a [Run] is all that bench run measured.
// Nothing downstream reads meaning into a name or a unit.
package record

import "slices"

// The units that go test measures by itself.
const (
	TimeUnit   = "sec/op"
	AllocsUnit = "allocs/op"
	BytesUnit  = "B/op"
	SpeedUnit  = "MB/s"
)

// An ID tells a benchmark from the others of its side.
type ID struct {
	Package string
	// Name lacks the word Benchmark and the number of processors. Slashes part it.
	Name string
	// Procs is 0 if it is not known.
	Procs int
	// Settings are those that tell it from its namesakes, as " [key: value]".
	Settings string
}

// A Role is what a metric means. Go's text has it on a Unit line.
type Role string

// The roles.
const (
	Other  Role = ""
	Time   Role = "time"   // of one call, in seconds
	Allocs Role = "allocs" // of one call
	Bytes  Role = "bytes"  // that one call allocates
	Rate   Role = "rate"   // so much a second
	Work   Role = "work"   // the steps that a call takes, such as recursions
	Answer Role = "answer" // what a call computes, which must not change
	Cycles Role = "cycles" // for each unit of work
)

// IsCount reports whether the role is a count of what a call allocates.
func (r Role) IsCount() bool { return r == Allocs || r == Bytes }

// A Metric is a unit with its meaning.
type Metric struct {
	Unit           string
	Role           Role
	HigherIsBetter bool
	// Exact says that it is declared to have no noise.
	Exact bool
}

// The metrics that go test measures by itself.
var (
	TimeMetric   = Metric{Unit: TimeUnit, Role: Time}
	AllocsMetric = Metric{Unit: AllocsUnit, Role: Allocs, Exact: true}
	BytesMetric  = Metric{Unit: BytesUnit, Role: Bytes, Exact: true}
)

// A Sample is the cost of one call, averaged over the calls of a round. What was not measured is 0.
type Sample struct {
	Calls int `json:"calls"`
	// Seconds is the wall time as the machine then was, less any wait for a core.
	Seconds    float64 `json:"seconds"`
	CPUSeconds float64 `json:"cpu_seconds"`
	// Cycles are counted, or else estimated from CPUSeconds.
	Cycles float64 `json:"cycles"`
	// GHz is the clock of such an estimate.
	GHz float64 `json:"ghz,omitempty"`
	// Instructions and BranchMisses come from hardware counters.
	Instructions float64 `json:"instructions,omitempty"`
	BranchMisses float64 `json:"branch_misses,omitempty"`
	Allocs       float64 `json:"allocs"`
	Bytes        float64 `json:"bytes"`

	// QuietCycles is the cost on an undisturbed core. It is 0 if too little of the round had one.
	QuietCycles float64 `json:"quiet_cycles,omitempty"`
	// QuietGHz is the clock between the slices.
	QuietGHz float64 `json:"quiet_ghz,omitempty"`
	// Ratio is the cost over that of the anchor, with which it took turns.
	Ratio float64 `json:"ratio,omitempty"`
	// Steady is the time on an undisturbed core, which follows from the last three.
	Steady float64 `json:"-"`

	// Reported has the benchmark's own metrics, by unit.
	Reported map[string]float64 `json:"-"`
}

// Value returns a metric, and whether the sample has it.
func (s Sample) Value(m Metric) (float64, bool) {
	switch m.Role {
	case Time:
		return s.Seconds, true
	case Allocs:
		return s.Allocs, true
	case Bytes:
		return s.Bytes, true
	}
	value, ok := s.Reported[m.Unit]
	return value, ok
}

// Samples are those of one benchmark, a round each.
type Samples []Sample

// Column returns one figure from each sample.
func (all Samples) Column(figure func(Sample) float64) []float64 {
	values := make([]float64, len(all))
	for i, s := range all {
		values[i] = figure(s)
	}
	return values
}

// Values returns a metric from each sample that has it.
func (all Samples) Values(m Metric) (values []float64) {
	for _, s := range all {
		if value, ok := s.Value(m); ok {
			values = append(values, value)
		}
	}
	return values
}

// Steady returns the times on an undisturbed core, from the samples that have one.
func (all Samples) Steady() []float64 {
	return slices.DeleteFunc(all.Column(func(s Sample) float64 { return s.Steady }), func(seconds float64) bool { return seconds == 0 })
}

// A Series is the samples of one benchmark, or the reason why it has none.
type Series struct {
	ID
	// Config is the "key: value" lines above it.
	Config  map[string]string
	Metrics []Metric
	Samples Samples

	// Answer is exact, and of any length. It is empty if the benchmark gives none.
	Answer string
	// Hertz is the clock that turned cycles into its steady times, or 0 if that is not known.
	Hertz float64
	// Drift is how far its typical time may move between two runs of the same code, as a fraction.
	Drift float64

	Failure string
	// FailsPackage says that the failure is that of the whole package.
	FailsPackage bool
	// IsRefuted says that a run found this strategy wrong, which nothing on the other side excuses.
	IsRefuted bool
	// Skip is the reason why it skipped itself.
	Skip string
}

// Metric returns the meaning of a unit, and whether the series has it.
func (s *Series) Metric(unit string) (Metric, bool) {
	at := slices.IndexFunc(s.Metrics, func(m Metric) bool { return m.Unit == unit })
	if at < 0 {
		return Metric{}, false
	}
	return s.Metrics[at], true
}

// A Set is one side's series.
type Set struct {
	Series []*Series
	// Warnings are about what could not be read.
	Warnings Warnings
	// Crash is a failure that was not put down to a benchmark.
	Crash string
	// CrashedIn is the benchmark that was running then, if that is known.
	CrashedIn string
}

// The two sides of a comparison.
const (
	Old = iota
	New
)

// SideNames are their words.
var SideNames = [2]string{"old", "new"}

// A Round is one pair of fresh processes, which made the same calls.
type Round struct {
	// IsWhole says that it made as many calls as go test would. A short round makes only the first of them.
	IsWhole bool
	// Layout is the order in which its binaries were linked. The rounds under one share its luck.
	Layout int
	Sides  [2]Sample

	// Head is new over old in the slices that every round has, as their median. It is 0 for a round without slices.
	Head float64
	// HeadSeconds is the old side's median cost of a call in those slices.
	HeadSeconds float64
	// Base is the same as Head, for all the slices of a whole round.
	Base float64
	// RatioError is the standard error of the logarithm of a whole round's Ratio, within its two processes.
	RatioError float64
	// Uncorrected is the ratio with the waits for a core left in, if threads had to wait. The correction is then an estimate.
	Uncorrected float64
}

// Ratio is the new side's time over the old side's.
func (r Round) Ratio() float64 { return r.Sides[New].Seconds / r.Sides[Old].Seconds }
