// Package worker runs a contender's code as a side of the sampler, in this process or in one of its own.
//
// A worker process is the same program again, started for one round and then gone. So a contender that hangs,
// exits, crashes or leaves a goroutine spinning harms nobody else. It has a single benchmark, and takes the
// same orders as a test binary does.
package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

// Command is the hidden command that makes a program its own worker.
const Command = "worker"

// Benchmark is the name of a worker's one benchmark.
const Benchmark = "contender"

// A Task is what a worker's benchmark does.
type Task string

// The tasks.
const (
	Solve  Task = "solve"  // its case, again and again
	Verify Task = "verify" // once
)

// A Job is what a worker is started for.
type Job struct {
	Task Task
	// Contender is a label, with any settings.
	Contender string
	Threads   int
	// Program is how the user gave the contender, if it is one.
	Program string
	// Limit is for one call. There is none if it is 0.
	Limit  time.Duration
	Case   problem.Case
	Effort problem.Effort
}

// JobFor returns that of solving a case.
func JobFor(c *problem.Contender, k problem.Case) Job {
	job := Job{Task: Solve, Contender: c.Label, Threads: c.Settings.Threads, Case: k}
	if c.Program != nil {
		job.Program = c.Program.Spec
	}
	return job
}

// A Reply is what a worker adds to a result.
type Reply struct {
	// Answer is nil if no call finished.
	Answer       *problem.Answer
	Verification problem.Verification
	// Stack is the deepest from which a profiled search polled its context, the outermost frame first.
	Stack []Frame
}

// A Frame is a place in a stack.
type Frame struct {
	Function, File string
	Line           int
}

// ReplyIn returns the reply of a worker's result.
func ReplyIn(solved agent.Solved) (reply Reply, err error) {
	if len(solved.Reply) > 0 {
		err = json.Unmarshal(solved.Reply, &reply)
	}
	return reply, err
}

// Main does the job on standard input.
func Main(ctx context.Context, problems problem.Set) error {
	orders, output := json.NewDecoder(os.Stdin), os.Stdout
	var job Job
	if err := orders.Decode(&job); err != nil {
		return fmt.Errorf("a worker is started by the other commands, and got no job: %w", err)
	}
	os.Stdout = os.Stderr // for what a contender prints
	agent.KeepFromChildren(agent.FromPeerFD, agent.ToPeerFD)
	go exitWithParent(os.Getppid())
	_, err := output.WriteString(sampler.EventsFollow)
	goroutines, isSurvey := runtime.NumGoroutine(), false
	serve(ctx, problems, job, func(event agent.Event) agent.Order {
		if event.Kind == agent.Ended && isSurvey && isSpinning(goroutines) {
			event.Kind, event.Message = agent.Failed, "it left a goroutine running after it returned"
		}
		order := agent.Order{Action: agent.Omit}
		if err = errors.Join(err, json.NewEncoder(output).Encode(event)); err == nil {
			_ = orders.Decode(&order) // the harness may have no more
		}
		isSurvey = order.Action == agent.Survey
		return order
	})
	return err
}

// exitWithParent serves the systems on which a child cannot ask to die with its parent.
func exitWithParent(parent int) {
	for os.Getppid() == parent {
		time.Sleep(time.Second)
	}
	os.Exit(1)
}

// isSpinning reports whether there are new goroutines, and one is ready to run whenever it is looked at.
// CPU time would not tell, since a busy machine may give it none.
func isSpinning(goroutines int) bool {
	const looks, pause = 10, 5 * time.Millisecond
	for range looks {
		stacks := make([]byte, 1<<20)
		stacks = stacks[:runtime.Stack(stacks, true)]
		const itself = 1
		if runtime.NumGoroutine() <= goroutines || len(readyGoroutine.FindAll(stacks, -1)) <= itself {
			return false
		}
		time.Sleep(pause)
	}
	return true
}

var readyGoroutine = regexp.MustCompile(`(?m)^goroutine \d+ .*\[(running|runnable)`)

// serve is a worker's whole life. tell sends an event, and returns the order that answers it.
func serve(ctx context.Context, problems problem.Set, job Job, tell func(agent.Event) agent.Order) {
	order := tell(agent.Event{Kind: agent.Arrived, Name: Benchmark})
	if order.Action == agent.Omit {
		return
	}
	event := guard(ctx, job.Limit, func(ctx context.Context) (agent.Result, error) { return work(ctx, problems, job, order) })
	event.Name = Benchmark
	tell(event)
}

// guard works on a goroutine of its own, and watches for a call that passes the limit.
// One that ignores its context is abandoned, and goes on using the processor until its process ends.
func guard(ctx context.Context, limit time.Duration, work func(context.Context) (agent.Result, error)) agent.Event {
	var newCall atomic.Bool
	ctx, cancel := context.WithCancel(problem.WithBeat(ctx, func() {
		if !newCall.Load() { // a load is cheaper than a store, and this is timed
			newCall.Store(true)
		}
	}))
	defer cancel()
	done := make(chan agent.Event, 1)
	go func() {
		event := agent.Event{Kind: agent.Failed, Message: "it ended its goroutine"}
		defer func() {
			if cause := recover(); cause != nil {
				event.Message = fmt.Sprint("panic: ", cause)
			}
			done <- event
		}()
		result, err := work(ctx)
		if err != nil {
			event.Message = err.Error()
			return
		}
		event = agent.Event{Kind: agent.Ended, Result: result}
	}()

	const looks, grace = 8, time.Second
	var ticks <-chan time.Time
	if limit > 0 {
		ticks = time.Tick(max(limit/looks, time.Millisecond))
	}
	for idle := 0; idle < looks && ctx.Err() == nil; {
		select {
		case event := <-done:
			return event
		case <-ctx.Done():
		case <-ticks:
			if idle++; newCall.Swap(false) {
				idle = 0
			}
		}
	}
	cancel()
	select {
	case <-done:
	case <-time.After(grace):
	}
	return agent.Event{Kind: agent.TimedOut, Message: fmt.Sprint("timed out after ", limit.Round(time.Second/20))}
}

func work(ctx context.Context, problems problem.Set, job Job, order agent.Order) (r agent.Result, err error) {
	c, err := job.contender(problems)
	if err != nil {
		return r, err
	}
	var reply Reply
	switch job.Task {
	case Verify:
		reply.Verification = c.Verify(ctx, c.Settings, job.Effort)
		if c.Program != nil {
			reply.Verification.Startup = c.Program.Quickest().Seconds()
		}
	case Solve:
		if r, reply, err = solve(ctx, c, job.Case, order); err != nil {
			return r, err
		}
	}
	r.Solved.Reply, err = json.Marshal(reply)
	return r, err
}

func (job Job) contender(problems problem.Set) (*problem.Contender, error) {
	if job.Program != "" {
		program, err := problem.ParseProgram(job.Program)
		if err != nil {
			return nil, err
		}
		if problems, err = problems.Adopt(program); err != nil {
			return nil, err
		}
	}
	c, err := problems.Contender(job.Contender)
	if err == nil {
		c.Settings.Threads = job.Threads
	}
	return c, err
}
