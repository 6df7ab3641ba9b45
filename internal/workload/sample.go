package workload

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/tourbench/tourbench/internal/meter"
	"github.com/tourbench/tourbench/internal/runfile"
)

// Sample calls c for as long as more returns true, and returns the cost and the work of one call.
func (w *Workload) Sample(ctx context.Context, gauge *meter.Meter, c *Contender, more func() bool) (runfile.Sample, uint64, error) {
	var (
		before, after runtime.MemStats
		calls         int
		work          uint64
		callErr       error
	)
	runtime.GC() // one contender's garbage must not be another's cost
	runtime.ReadMemStats(&before)
	cost, err := gauge.Measure(func() {
		for callErr == nil && more() {
			work, callErr = w.Call(ctx, c)
			calls++
		}
	}, c.ChildCPU)
	runtime.ReadMemStats(&after)
	n := float64(max(1, calls))
	return runfile.Sample{
		Calls: calls, Seconds: max(1e-9, cost.Wall.Seconds()/n), CPUSeconds: cost.CPU.Seconds() / n,
		Cycles: cost.Cycles / n, GHz: cost.GHz, Instructions: cost.Instructions / n, BranchMisses: cost.BranchMisses / n,
		Allocs: float64(after.Mallocs-before.Mallocs) / n, Bytes: float64(after.TotalAlloc-before.TotalAlloc) / n,
	}, work, cmp.Or(callErr, err)
}

// For returns a function for Sample that allows one call, and more until a time has passed.
func For(least time.Duration) func() bool {
	var began time.Time
	return func() bool {
		if began.IsZero() {
			began = time.Now()
			return true
		}
		return time.Since(began) < least
	}
}

// Within bounds ctx by a timeout, unless that is 0. The cause says what happened.
func Within(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timed out after %v", timeout.Round(time.Second/10)))
}
