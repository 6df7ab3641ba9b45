package measure

import (
	"cmp"
	"context"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/runfile"
)

// An Order says what sample to take.
type Order struct {
	Calls  int           // at least so many, and one if it is 0
	Time   time.Duration // and for at least so long
	WarmUp bool          // make a call first that does not count
	Pace   bool          // find out how the subject behaves
	Shared bool          // the core is shared, so the time is CPU time
	Limit  time.Duration // for one call; none if 0
	Cut    Cut           // if it is not zero, take slices
}

// A Reading is the answer to an Order. Its figures are for one call.
type Reading struct {
	runfile.Sample
	Work   uint64
	Slices Slices

	// The rest is for a pace.
	FirstSeconds float64 // of the very first call
	Polls        float64 // of the context
	Busy         float64 // cores in use, the collector's aside
}

// A Call does the work once, checks the answer, and returns the units of work.
type Call func(ctx context.Context) (work uint64, err error)

// Take fills an order in this process. childCPU, which may be nil, gives the CPU time of the programs that call has run.
func Take(ctx context.Context, o Order, call Call, childCPU func() time.Duration) (Reading, error) {
	switch {
	case o.Pace:
		return takePace(ctx, call, childCPU)
	case o.Cut != Cut{}:
		return takeSlices(ctx, o, call)
	}
	if err := warmUp(ctx, o, call); err != nil {
		return Reading{}, err
	}
	r, err := Time(ctx, call, o.more(), childCPU)
	if o.Shared {
		r.Seconds = max(leastSeconds, r.CPUSeconds)
	}
	return r, err
}

const leastSeconds = 1e-11

func warmUp(ctx context.Context, o Order, call Call) (err error) {
	if o.WarmUp {
		_, err = call(ctx)
	}
	return err
}

// more returns a function that allows the calls of the order. It reads the clock only once Calls are done.
func (o Order) more() func() bool {
	var began time.Duration
	calls := 0
	return func() bool {
		if calls == 0 {
			began = host.Now()
		}
		calls++
		return calls <= max(1, o.Calls) || host.Now()-began < o.Time
	}
}

// Time makes calls for as long as more returns true, and returns the cost of one.
func Time(ctx context.Context, call Call, more func() bool, childCPU func() time.Duration) (Reading, error) {
	gauge := host.Open()
	defer gauge.Close()
	var r Reading
	var before, after runtime.MemStats
	var err error
	runtime.GC() // earlier garbage must not be this sample's cost
	runtime.ReadMemStats(&before)
	cost := gauge.Measure(func() {
		for err == nil && more() {
			r.Work, err = call(ctx)
			r.Calls++
		}
	}, childCPU)
	runtime.ReadMemStats(&after)

	n := float64(max(1, r.Calls))
	r.Seconds, r.CPUSeconds = max(leastSeconds, cost.Wall.Seconds()/n), cost.CPU.Seconds()/n
	r.Cycles, r.GHz = cost.Cycles/n, cost.GHz
	r.Instructions, r.BranchMisses = cost.Instructions/n, cost.BranchMisses/n
	r.Allocs, r.Bytes = float64(after.Mallocs-before.Mallocs)/n, float64(after.TotalAlloc-before.TotalAlloc)/n
	return r, err
}

// A pollCounter is a context that counts how often it is asked whether to stop.
type pollCounter struct {
	context.Context
	polls atomic.Int64
}

func (c *pollCounter) Err() error {
	c.polls.Add(1)
	return c.Context.Err()
}

// paceTime is long enough to tell threads and waiting from plain computing.
const paceTime = 20 * time.Millisecond

// repeatedCall is the longest that a sample may make twice. A second one shows a contender that remembers its answer.
const repeatedCall = 300 * time.Millisecond

// takePace makes one call, and if that was short, ever more of them.
func takePace(ctx context.Context, call Call, childCPU func() time.Duration) (Reading, error) {
	var first float64
	for calls := 1; ; {
		counter, collected, stolen := &pollCounter{Context: ctx}, collectorSeconds(), host.Stolen()
		r, err := Time(counter, call, Order{Calls: calls}.more(), childCPU)
		mayRemember := first == 0 && r.Seconds < repeatedCall.Seconds()
		first = cmp.Or(first, r.Seconds)
		spent := r.Seconds * float64(calls)
		if err != nil || spent >= paceTime.Seconds()/2 && !mayRemember {
			r.FirstSeconds, r.Polls = first, float64(counter.polls.Load())/float64(calls)
			r.Busy = r.CPUSeconds / r.Seconds
			const mostlyAsleep = 0.2
			switch {
			case r.Busy > 1:
				r.Busy = max(1, r.Busy-(collectorSeconds()-collected)/spent)
			case r.Busy > mostlyAsleep: // time that the host took away is not waiting
				r.Busy = min(1, r.Busy+(host.Stolen()-stolen).Seconds()/spent)
			}
			return r, err
		}
		calls = max(1, int(min(1000*float64(calls), paceTime.Seconds()/r.Seconds)))
	}
}

func collectorSeconds() float64 {
	sample := []metrics.Sample{{Name: "/cpu/classes/gc/total:cpu-seconds"}}
	metrics.Read(sample)
	return sample[0].Value.Float64()
}
