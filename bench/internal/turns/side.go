package turns

import (
	"context"
	"errors"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// A Side is one build of some benchmarks.
type Side interface {
	// Link makes sure that there are so many layouts of the binary.
	Link(ctx context.Context, layouts int) error
	// Start starts a process that passes over the benchmarks to omit. It ends with ctx.
	Start(ctx context.Context, layout int, omit []string) (Process, error)
}

// A PlainSide is a Side whose Start may return ErrPlainOnly.
type PlainSide interface {
	Side
	// RunPlain runs each benchmark for a length of time. Silence for longer than limit is a crash.
	RunPlain(ctx context.Context, layout int, omit []string, length, limit time.Duration) *record.Set
}

// A Process is a side that is running. Each method waits at most limit for a call, and then returns a Fault.
type Process interface {
	// Seek goes on to a benchmark, or to the next if the name is empty, and returns its first call.
	// With whole, each turn will run the benchmark's function from its start.
	Seek(name string, whole bool, limit time.Duration) (Turn, error)
	Take(o Order, limit time.Duration) (Turn, error)
	// Leave lets the benchmark finish, and returns what it reported in the end.
	Leave(limit time.Duration) (Turn, error)
	Close()
}

// The errors that are no fault of a benchmark.
var (
	ErrPlainOnly = errors.New("it cannot take turns")
	ErrEnd       = errors.New("no benchmark is left")
)

// AnyCore lets a turn start wherever its thread is.
const AnyCore = -1

// An Order is for one turn.
type Order struct {
	Calls   int
	Collect bool // the garbage first, as go test does
	Core    int  // to start on
	Wake    bool // the other cores first
	Probe   Probe
	File    string // for what the probe finds
}

// A Probe records what the timed part of a turn does.
type Probe string

// The probes.
const (
	CPUProbe       Probe = "cpu"
	AllocsProbe    Probe = "allocs"
	StatementProbe Probe = "statements"
)

// A Turn is what some calls in a row cost, in all.
type Turn struct {
	Name              string
	Calls             int
	Total             time.Duration // with what lay outside the timer
	Wall, Queued, CPU time.Duration // inside it
	Demand            time.Duration // for which threads ran or waited to
	Allocs, Bytes     float64
	WasReset          bool // under a probe, the timer was reset after a set-up

	Processed int64              // bytes a call, from SetBytes
	Reported  map[string]float64 // by ReportMetric

	HeapGoal     float64       // in bytes
	Waited, Busy time.Duration // the wait before the turn, and the process's CPU time in it
	Core, Procs  int
}

func (t Turn) seconds() float64 { return (t.Wall - t.Queued).Seconds() }

// A FaultKind is a way in which a benchmark gives no result.
type FaultKind int

// After the first two kinds the process lives on.
const (
	Failed FaultKind = iota
	Skipped
	Crashed
	Hung
)

// A Fault is why a benchmark gave no result. Name is empty if none was running.
type Fault struct {
	Kind          FaultKind
	Name, Message string
}

func (f *Fault) Error() string { return f.Message }

// asFault takes any other error for a crash.
func asFault(err error) *Fault {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault
	}
	return &Fault{Kind: Crashed, Message: err.Error()}
}

// A Clock tells the time since some moment.
type Clock func() time.Duration

var started = time.Now()

// WallClock is the real one.
func WallClock() time.Duration { return time.Since(started) }

// DefaultTimeout is for one call of a benchmark.
const DefaultTimeout = time.Minute
