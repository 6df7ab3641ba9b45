// Package agent is the part of the sampler that runs inside a measured process: a test binary, or a worker.
//
// The process tells the harness of each benchmark that it reaches, and is told what to do with it. Every [Event] is
// answered by one [Order], each as a line of JSON:
//
//	process                       harness
//	Arrived at Sort        ──►
//	                       ◄──    Measure 50,000 calls, in slices of 12
//	Ended, with a Result   ──►
//	                       ◄──    Pass
//
// A test binary gets this package as part of its own package testing. So it may import only the standard library,
// and must compile with Go 1.25.
package agent

import (
	"encoding/binary"
	"encoding/json"
	"time"
)

// An Action is what to do with a benchmark.
type Action string

// The actions.
const (
	Omit    Action = "omit"    // do not run it
	Pass    Action = "pass"    // make one call, for the state that it may leave to later ones; or just go on
	Survey  Action = "survey"  // find its pace
	Measure Action = "measure" // make the calls of one round
)

// An Order answers an Event.
type Order struct {
	Action Action
	// Length is how long a survey goes on. A variant that is given no Calls is stopped after it.
	Length time.Duration
	// Calls is the benchmark's b.N.
	Calls int
	// Call is the expected time of one. RunParallel sizes its batches by it.
	Call time.Duration
	// Step is the number of calls in a slice. With 0 there is one slice.
	Step int
	// Polls, if it is not 0, also ends a variant's slice at every so many polls of its context.
	Polls int
	// OneThread runs a variant on one processor, so that the collector's work falls inside its slices.
	OneThread bool
	// Probed asks for a probe of the core after each slice.
	Probed bool
	// Lead is the number of slices by which to get ahead of the other side, before handing over. With 0 there are no turns.
	Lead int
	// Second says that the other side starts.
	Second bool
	// IsPinned keeps the timed goroutine to Core, and so any program that it runs.
	IsPinned bool
	Core     int
	// Trace is what to record of the timed code, and TraceFile is where.
	Trace     Trace
	TraceFile string
	// HasSetUp is as in a Result. The allocations of a set-up are then not traced, which could take minutes.
	HasSetUp bool
}

// An EventKind is what has happened to a benchmark.
type EventKind string

// The kinds of event.
const (
	Arrived  EventKind = "arrived"
	Ended    EventKind = "ended"
	Failed   EventKind = "failed"
	Skipped  EventKind = "skipped"
	TimedOut EventKind = "timed out"
)

// An Event is a message to the harness.
type Event struct {
	Kind EventKind
	// Name lacks the word Benchmark.
	Name string
	// Message says why it failed or skipped itself.
	Message string
	// IsParent says that it only ran other benchmarks.
	IsParent bool
	Result   Result
}

// A Result is what some calls cost in all, while the benchmark's timer ran.
type Result struct {
	Calls int
	// Timed is the wall time, less the other side's turns and less Queued.
	Timed time.Duration
	// Queued is how much sooner an idle machine would have finished: the wait for a core.
	Queued time.Duration
	// CPU is the processor time of all its threads, and of the programs that it ran.
	CPU time.Duration
	// Collecting is the part of CPU that the garbage collector's own threads used.
	Collecting time.Duration
	// Demand is the time for which its threads ran or waited for a core.
	Demand time.Duration
	// Longest is the longest stretch for which the timer ran without a break.
	Longest Stretch
	// Paused is the length of the other side's turns.
	Paused time.Duration
	// PausedCPU is what this process went on to use during them.
	PausedCPU time.Duration
	// HasGoroutines says that the benchmark started some.
	HasGoroutines bool
	// HasSetUp says that it reset its timer while that ran.
	HasSetUp bool
	// Workers is the number that RunParallel started, if it was called.
	Workers int
	// Allocs and Bytes were allocated.
	Allocs, Bytes uint64
	// Processed is the bytes of one call, from SetBytes.
	Processed int64
	// Reported has the values of ReportMetric. They are text, since JSON has no NaN.
	Reported map[string]string
	Slices   Slices
	// Trials are a survey's runs, each longer than the last.
	Trials []Trial
	// TracedCPU is the processor time that a CPU profile covers.
	TracedCPU time.Duration
	// Solved is what only a worker knows.
	Solved Solved
}

// Solved is the part of a Result that comes from a variant of a problem.
type Solved struct {
	// Work is that of one call, in the problem's unit.
	Work uint64
	// Polls is how often all the calls polled their context.
	Polls int64
	// Reply is the JSON of the rest, such as what they returned. Package worker knows its type.
	Reply json.RawMessage `json:",omitempty"`
	// GHz is the core's clock, if there are no hardware counters.
	GHz float64
	// Cycles, Instructions and BranchMisses come from hardware counters, for all the calls.
	Cycles, Instructions, BranchMisses float64
}

// A Stretch is a span of the wall clock, which all processes share.
type Stretch struct{ From, To time.Time }

// Length is how long it lasted.
func (s Stretch) Length() time.Duration { return s.To.Sub(s.From) }

// A Trial is one run of a survey.
type Trial struct {
	Calls int
	// Timed is on the benchmark's timer. Wall includes the rest.
	Timed, Wall time.Duration
}

// A Probe is the nanoseconds of three fixed pieces of work, which show whether another tenant shares the core.
type Probe struct{ Adds, Stores, Chain uint16 }

// A Slice is a short stretch of work. Slice k of one side has the same calls as slice k of the other.
type Slice struct {
	// Calls is how many ended in it: none, in the middle of a long one.
	Calls uint32
	Nanos float32
	// Queued is the wait for a core that was taken out of Nanos.
	Queued float32
	// Probe was taken just after it, if the order asked for that.
	Probe Probe
	// Collecting says that the garbage collector was at work at its start or its end.
	Collecting bool
	// OpensTurn says that the other side ran just before it.
	OpensTurn bool
}

// Slices are packed in JSON, since a round has tens of thousands.
type Slices []Slice

// MarshalJSON packs them.
func (s Slices) MarshalJSON() ([]byte, error) {
	data, err := binary.Append(nil, binary.LittleEndian, []Slice(s))
	if err != nil {
		return nil, err
	}
	return json.Marshal(data)
}

// UnmarshalJSON is the reverse of MarshalJSON.
func (s *Slices) UnmarshalJSON(text []byte) error {
	var data []byte
	if err := json.Unmarshal(text, &data); err != nil {
		return err
	}
	*s = make(Slices, len(data)/binary.Size(Slice{}))
	_, err := binary.Decode(data, binary.LittleEndian, []Slice(*s))
	return err
}

// The file descriptors of a measured process, after its three standard ones.
const (
	FromPeerFD = 3 + iota
	ToPeerFD
	OrdersFD // a worker uses its standard streams for these two, which every system can
	EventsFD
)

// Variable is set in the environment of a test binary that is to take orders.
const Variable = "TOURBENCH_AGENT"
