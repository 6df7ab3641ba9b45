// Package worker runs a contender's code, in this process or in one of its own.
//
// A worker process is the same program again, started for one sample and then gone. So a
// contender that hangs, exits, crashes or leaves a goroutine spinning harms nobody else.
package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/tourbench/tourbench/bench/internal/measure"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/turns"
	"github.com/tourbench/tourbench/internal/human"
)

// A Request is one job for one contender: an Order, a Turn, a Profile, or else a verification.
type Request struct {
	Contender string
	Threads   int
	Limit     time.Duration // for one call; none if 0

	Effort  problem.Effort
	Case    problem.Case
	Order   *measure.Order
	Turn    *turns.Order
	Profile time.Duration
}

// A Reply holds what was asked for, or says why not.
type Reply struct {
	Failure  string
	TimedOut bool

	Verification problem.Verification
	Reading      measure.Reading
	Turn         turns.Turn
	Answer       problem.Answer
	CPU, Allocs  *profile.Recording
}

// ErrTimedOut marks a call that passed its limit.
var ErrTimedOut = errors.New("timed out")

// A Runner does requests somewhere.
type Runner func(ctx context.Context, r Request) (Reply, error)

// Here returns a runner that works in this process. A call that ignores its context is
// abandoned at its limit, and goes on using the processor.
func Here(problems problem.Set) Runner {
	return func(ctx context.Context, r Request) (Reply, error) {
		reply := serve(ctx, problems, r)
		return reply, cmp.Or(ctx.Err(), reply.err(r))
	}
}

func (reply Reply) err(r Request) error {
	switch {
	case reply.TimedOut:
		return fmt.Errorf("%w after %v", ErrTimedOut, r.Limit.Round(time.Second/20))
	case reply.Failure != "":
		return errors.New(human.Line(reply.Failure))
	}
	return nil
}

// serve does the job on a goroutine of its own, and watches for a call that passes the limit.
func serve(ctx context.Context, problems problem.Set, r Request) Reply {
	var newCall atomic.Bool
	beat := func() {
		if !newCall.Load() { // a load is cheaper than a store, and this is timed
			newCall.Store(true)
		}
	}
	ctx, cancel := context.WithCancel(problem.WithBeat(ctx, beat))
	defer cancel()
	done := make(chan Reply, 1)
	go func() {
		reply := Reply{Failure: "it ended its goroutine"}
		defer func() {
			if cause := recover(); cause != nil {
				reply = Reply{Failure: fmt.Sprint("panic: ", cause)}
			}
			done <- reply
		}()
		result, err := work(ctx, problems, r, beat)
		if err != nil {
			result.Failure = err.Error()
		}
		reply = result
	}()

	const looks, grace = 8, time.Second
	var ticks <-chan time.Time
	if r.Limit > 0 {
		ticks = time.Tick(max(r.Limit/looks, time.Millisecond))
	}
	for idle := 0; idle < looks && ctx.Err() == nil; {
		select {
		case reply := <-done:
			return reply
		case <-ctx.Done():
		case <-ticks:
			idle++
			if newCall.Swap(false) {
				idle = 0
			}
		}
	}
	cancel()
	select {
	case <-done:
	case <-time.After(grace):
	}
	return Reply{TimedOut: true}
}

func work(ctx context.Context, problems problem.Set, r Request, beat func()) (reply Reply, err error) {
	c, err := problems.Contender(r.Contender)
	if err != nil {
		return reply, err
	}
	c.Settings.Threads = r.Threads
	if r.Order == nil && r.Turn == nil && r.Profile == 0 {
		return Reply{Verification: c.Verify(ctx, c.Settings, r.Effort)}, nil
	}
	binding, err := c.Bind(r.Case, c.Settings)
	if err != nil {
		return reply, err
	}
	call := func(ctx context.Context) (uint64, error) {
		beat()
		return binding.Call(ctx)
	}
	if r.Profile > 0 {
		reply.CPU, reply.Allocs, err = profile.Record(ctx, r.Profile, call)
		return reply, err
	}
	if r.Turn != nil {
		if reply.Turn, err = takeTurn(ctx, *r.Turn, call); err == nil {
			reply.Answer, err = binding.Answer(false)
		}
		return reply, err
	}
	var childCPU func() time.Duration
	if c.Program != nil {
		childCPU = c.Program.CPU
	}
	if reply.Reading, err = measure.Take(ctx, *r.Order, call, childCPU); err != nil {
		return reply, err
	}
	reply.Answer, err = binding.Answer(r.Order.Pace)
	return reply, err
}
