package sampler

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

// A Side is one build of some benchmarks.
type Side interface {
	// Link makes sure that there are so many layouts of the binary.
	Link(ctx context.Context, layouts int) error
	// Start starts a process, which ends with ctx.
	Start(ctx context.Context, l Launch) (Process, error)
	// TakesTurns is false for a side whose processes can be neither sliced nor paused.
	TakesTurns() bool
}

// A Launch says how to start a process.
type Launch struct {
	Layout int
	// FromPeer and ToPeer are the pipes over which it hands over to the other side, if it has one.
	FromPeer, ToPeer *os.File

	// The rest is for a side that takes no orders, and so must know them in advance.

	// Length is the time to run each benchmark for.
	Length time.Duration
	// Limit is how long one may take.
	Limit time.Duration
	// Omit names those that end their process.
	Omit []string
}

// A Process is a side that is running.
type Process interface {
	// Next waits for an event. Its error is ErrEnd, or a *Fault.
	Next(limit time.Duration) (agent.Event, error)
	// Send answers the last event.
	Send(o agent.Order)
	// PID is 0 for one that the system does not know as a process.
	PID() int
	// Close lets it clean up, and returns what it printed.
	Close() string
}

// ErrEnd means that a process has ended well.
var ErrEnd = errors.New("no benchmark is left")

// A FaultKind is a way in which a benchmark gives no result.
type FaultKind int

// The kinds of fault.
const (
	Failed FaultKind = iota
	Skipped
	Crashed
	TimedOut
)

// A Fault is why a benchmark gave no result.
type Fault struct {
	Kind FaultKind
	// Name is empty if no benchmark was running.
	Name    string
	Message string
}

func (f *Fault) Error() string { return f.Message }

func (f *Fault) endsProcess() bool { return f.Kind == Crashed || f.Kind == TimedOut }

// asFault takes any other error for a crash. It returns nil for nil.
func asFault(err error) *Fault {
	if fault, ok := errors.AsType[*Fault](err); ok || err == nil {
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

func duration(seconds float64) time.Duration {
	const longest = 1e9 // seconds, which a Duration still holds
	return time.Duration(min(seconds, longest) * float64(time.Second))
}
