package worker

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

// A poller is a context that ends a slice when it is polled. It is to a long call what the loop's slow path is to short ones.
type poller struct {
	context.Context //nolint:containedctx // it is one
	slicer          *agent.Slicer
	// every is the number of polls in a slice, or 0 if they end none.
	every int64
	// polls counts those since the last slice, or all of them if they end none.
	polls atomic.Int64

	// notesStack is for a profile. A search so deep that every sample is cut still polls, and so shows what its samples have lost.
	notesStack bool
	deepest    atomic.Pointer[[]uintptr]
}

func (p *poller) Err() error {
	const looksAtStack = 8
	switch polls := p.polls.Add(1); {
	case p.every > 0 && polls >= p.every:
		p.polls.Store(0)
		p.slicer.Poll()
	case p.notesStack && polls <= looksAtStack:
		p.noteStack()
	}
	return p.Context.Err()
}

func (p *poller) noteStack() {
	const deepest, ownFrames = 1 << 14, 3
	callers := make([]uintptr, deepest)
	callers = callers[:runtime.Callers(ownFrames, callers)]
	if old := p.deepest.Load(); len(callers) < deepest && (old == nil || len(callers) > len(*old)) {
		p.deepest.Store(&callers)
	}
}

func (p *poller) stack() (stack []Frame) {
	callers := p.deepest.Load()
	if callers == nil {
		return nil
	}
	for frames, more := runtime.CallersFrames(*callers), true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if frame.Function != "runtime.goexit" { // profiles leave it out
			stack = append(stack, Frame{frame.Function, frame.File, frame.Line})
		}
	}
	slices.Reverse(stack)
	return stack
}

// solve carries out an order as a benchmark would whose loop calls the contender.
func solve(ctx context.Context, c *problem.Contender, k problem.Case, o agent.Order) (r agent.Result, reply Reply, err error) {
	binding, err := c.Bind(k, c.Settings)
	if err != nil {
		return r, reply, err
	}
	if o.OneThread {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	}
	const shortCall = 5 * time.Millisecond // which a cold start would lengthen much
	if o.Call > 0 && o.Call < shortCall {
		if _, err := binding.Call(ctx); err != nil {
			return r, reply, err
		}
	}
	hasDeadline := o.Action == agent.Measure && o.Calls == 0
	limited := ctx
	if hasDeadline {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, o.Length)
		defer cancel()
		o.Calls = agent.MostCalls
	}
	polled := &poller{Context: limited, every: int64(o.Polls), notesStack: o.Trace != ""}
	r, err = timeCalls(polled, o, binding)
	if hasDeadline && errors.Is(err, context.DeadlineExceeded) {
		err = nil
	}
	reply.Stack = polled.stack()
	if err != nil || r.Calls == 0 {
		return r, reply, err
	}
	answer, err := binding.Answer(o.Action == agent.Survey)
	reply.Answer = &answer
	return r, reply, err
}

func timeCalls(ctx *poller, o agent.Order, binding problem.Binding) (agent.Result, error) {
	meter := host.Open()
	defer meter.Close()
	ctx.slicer = &agent.Slicer{TakeProbe: func() agent.Probe { return agent.Probe(host.TakeProbe()) }}
	host.ClockCost() // which is measured at its first use
	runtime.GC()     // earlier garbage must not be this round's cost
	ctx.slicer.Ancestors = runtime.NumGoroutine()
	ctx.slicer.Begin(o)
	ctx.slicer.ResetTimer()

	var calls int
	var work uint64
	var callErr error
	var before, after runtime.MemStats
	beat := problem.BeatOf(ctx)
	counted := meter.Measure(func() {
		runtime.ReadMemStats(&before)
		ctx.slicer.StartTimer()
		for stop := 0; callErr == nil; calls++ {
			if calls == stop {
				if stop = ctx.slicer.Extend(calls); stop == calls {
					break
				}
			}
			beat()
			if callErr = ctx.Context.Err(); callErr == nil {
				work, callErr = binding.Call(ctx)
			}
			if ctx.every > 0 { // so that a slice holds the same work in every call
				ctx.polls.Store(0)
			}
		}
		ctx.slicer.StopTimer()
		runtime.ReadMemStats(&after)
	})
	if callErr != nil {
		calls--
	}
	r, err := ctx.slicer.End(calls)
	ctx.slicer.Close()
	r.Allocs, r.Bytes = after.Mallocs-before.Mallocs, after.TotalAlloc-before.TotalAlloc
	r.HasGoroutines = false // whatever it started has ended with its call, or it fails for that
	r.Solved = agent.Solved{
		Work: work, Polls: ctx.polls.Load(), GHz: counted.GHz,
		Cycles: counted.Cycles, Instructions: counted.Instructions, BranchMisses: counted.BranchMisses,
	}
	if o.Probed {
		leaveOutProbes(&r)
	}
	return r, errors.Join(callErr, err)
}

// leaveOutProbes takes them out of the figures that the slicer's own timer does not give.
func leaveOutProbes(r *agent.Result) {
	if r.CPU > r.Timed {
		r.Solved.Cycles *= float64(r.Timed) / float64(r.CPU)
		r.CPU = r.Timed
	}
	if r.Solved.Instructions > 0 {
		r.Solved.Instructions = max(0, r.Solved.Instructions-host.ProbeInstructions()*float64(len(r.Slices)))
	}
}
