package testing

// This file is added to package testing as a test binary is built, and benchmark.go gets a few calls to it.
// The benchmarks run once, in their order, as ever. The harness only chooses b.N.

import (
	"encoding/json"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing/internal/agent"
	"time"
)

type tourbenchDriver struct {
	orders *json.Decoder // nil in a binary that takes none
	events *json.Encoder
	slicer agent.Slicer

	isClosed   bool // the harness wants no more
	goroutines int  // before the first benchmark
	running    []tourbenchFrame
	measured   *B // the innermost of running, until it proves to be a parent
	order      agent.Order
}

type tourbenchFrame struct{ childFailed bool }

var tourbench tourbenchDriver

func init() {
	if os.Getenv(agent.Variable) == "" {
		return
	}
	// A benchmark may start this binary again, and that one is on its own.
	os.Unsetenv(agent.Variable)
	agent.KeepFromChildren(agent.FromPeerFD, agent.ToPeerFD, agent.OrdersFD, agent.EventsFD)
	tourbench.orders = json.NewDecoder(os.NewFile(agent.OrdersFD, "orders"))
	tourbench.events = json.NewEncoder(os.NewFile(agent.EventsFD, "events"))
}

// drives is false for what testing.Benchmark runs.
func (d *tourbenchDriver) drives(b *B) bool { return d.orders != nil && b.bstate != nil }

// tell sends an event, and returns the order that answers it.
func (d *tourbenchDriver) tell(b *B, event agent.Event) (order agent.Order) {
	event.Name = strings.TrimPrefix(b.name, "Benchmark")
	d.isClosed = d.isClosed || d.events.Encode(event) != nil || d.orders.Decode(&order) != nil
	if d.isClosed {
		return agent.Order{Action: agent.Omit}
	}
	return order
}

// enter reports whether a benchmark is to run.
func (d *tourbenchDriver) enter(b *B) bool {
	if !d.drives(b) {
		return true
	}
	if d.measured != nil {
		d.slicer.End(0)
		d.measured = nil
	}
	if d.goroutines == 0 {
		d.goroutines = runtime.NumGoroutine()
	}
	d.order = d.tell(b, agent.Event{Kind: agent.Arrived})
	if d.order.Action == agent.Omit {
		return false
	}
	d.running = append(d.running, tourbenchFrame{})
	d.measured, d.slicer.Ancestors = b, d.goroutines+len(d.running)
	b.benchTime = durationOrCountFlag{d: time.Second} // with a count, Loop would not ask for more
	d.slicer.Begin(d.order)
	return true
}

func (d *tourbenchDriver) exit(b *B) {
	if !d.drives(b) {
		return
	}
	frame := d.running[len(d.running)-1]
	d.running = d.running[:len(d.running)-1]
	if b.failed && len(d.running) > 0 {
		d.running[len(d.running)-1].childFailed = true
	}
	const longestMessage = 2000
	event := agent.Event{Kind: agent.Ended, IsParent: b.hasSub.Load(), Message: string(b.output[:min(len(b.output), longestMessage)])}
	var err error
	if d.measured == b {
		event.Result, err = d.result(b)
		d.measured = nil
	}
	switch {
	case b.failed && !frame.childFailed:
		event.Kind = agent.Failed
	case b.skipped:
		event.Kind = agent.Skipped
	case err != nil:
		event.Kind, event.Message = agent.Failed, err.Error()
	}
	d.tell(b, event)
}

func (d *tourbenchDriver) result(b *B) (agent.Result, error) {
	r, err := d.slicer.End(b.N)
	r.Allocs, r.Bytes, r.Processed, r.Reported = b.netAllocs, b.netBytes, b.bytes, map[string]string{}
	for unit, value := range b.extra {
		r.Reported[unit] = strconv.FormatFloat(value, 'g', -1, 64)
	}
	return r, err
}

// launch follows the first run, of one call. A function that uses Loop has made all its calls in that.
func (d *tourbenchDriver) launch(b *B) {
	defer func() { b.signal <- true }()
	switch {
	case b.loop.n > 0:
	case d.order.Action == agent.Survey:
		d.slicer.Grow(func(calls int) bool {
			b.runN(calls)
			return !b.failed
		})
	case d.order.Calls > 1:
		b.previousN, b.previousDuration = 1, max(1, d.order.Call)
		b.runN(d.order.Calls)
	}
}

// loop is called when Loop has run out of calls, and reports whether it has been given more.
func (d *tourbenchDriver) loop(b *B) bool {
	done := b.loop.n
	b.loop.n = uint64(d.slicer.Extend(int(done)))
	d.correct(b)
	return b.loop.n > done
}

// TourbenchMore is the slow path of a loop over b.N, whose condition is built as
//
//	i < b.TourbenchStop || b.TourbenchMore(i)
//
//go:noinline
func (b *B) TourbenchMore(done int) bool {
	b.TourbenchStop = b.N
	if tourbench.measured == b {
		b.TourbenchStop = tourbench.slicer.Next(done, b.N)
		tourbench.correct(b)
	}
	if done >= b.N {
		b.TourbenchStop = 0 // so that a later loop is sliced too
	}
	return done < b.N
}

// correct keeps the other side's turns out of b.Elapsed.
func (d *tourbenchDriver) correct(b *B) {
	if b.timerOn && d.slicer.OpensTurn() {
		b.duration, b.start = d.slicer.Elapsed(), highPrecisionTimeNow()
	}
}

func (d *tourbenchDriver) startTimer(b *B) {
	if d.measured == b {
		d.slicer.StartTimer()
	}
}

func (d *tourbenchDriver) stopTimer(b *B) {
	if d.measured == b {
		d.slicer.StopTimer()
	}
}

func (d *tourbenchDriver) resetTimer(b *B, wasOn bool) {
	b.TourbenchStop = 0
	if d.measured != b {
		return
	}
	d.slicer.ResetTimer()
	if wasOn {
		d.slicer.EndSetUp()
	}
}

// TourbenchCount is called before each statement of instrumented code that runs on one goroutine.
func TourbenchCount(statement int) { agent.Counts[statement] += agent.Counting }

// TourbenchCountShared is the same for code that runs on several.
func TourbenchCountShared(statement int) { atomic.AddUint64(&agent.Counts[statement], agent.Counting) }
