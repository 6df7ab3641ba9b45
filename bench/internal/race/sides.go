package race

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
	"github.com/tourbench/tourbench/bench/internal/worker"
)

// A Call is a contender on a case.
type Call struct {
	*problem.Contender
	Case problem.Case
	// FirstLimit is for a call of the survey, and Limit for any later one. There is none if it is 0.
	FirstLimit, Limit time.Duration
	// Check, if it is set, is handed the answer of every round.
	Check func(problem.Answer) error
}

// Sides run the contenders of a race.
type Sides interface {
	Verify(ctx context.Context, c *problem.Contender) problem.Verification
	// AtOnce is how many may be verified side by side.
	AtOnce() int
	// Survey finds the pace of a call. Its answer is good unless the benchmark has a fault.
	Survey(ctx context.Context, call Call) (*sampler.Benchmark, problem.Answer)
	// Profile is given the surveyed benchmark, if there is one. It returns no allocations where they are few.
	Profile(ctx context.Context, call Call, surveyed *sampler.Benchmark, length time.Duration) (cpu, allocs *profile.Recording, err error)
	// Simulate counts what a call executes.
	Simulate(ctx context.Context, call Call, calls int) (profile.Executed, error)
}

// Workers are the real Sides.
type Workers struct {
	worker.Verifier
}

// NewWorkers returns those that work in a place. A call of a verification gets the timeout, if there is one.
func NewWorkers(place worker.Place, timeout time.Duration) *Workers {
	if timeout == 0 {
		timeout = verifyLimit
	}
	return &Workers{worker.Verifier{Place: place, Effort: problem.Quick, Limit: timeout}}
}

// AtOnce is that of Sides. Contenders that share this process are not set against each other's crashes and leaks.
func (w *Workers) AtOnce() int {
	if _, isHere := w.Place.(worker.Here); isHere {
		return 1
	}
	return runtime.GOMAXPROCS(0)
}

func (w *Workers) side(call Call, limit time.Duration) *worker.Side {
	side := &worker.Side{Place: w.Place, Job: worker.JobFor(call.Contender, call.Case), Check: call.Check}
	side.Job.Limit = limit
	return side
}

// Survey is that of Sides.
func (w *Workers) Survey(ctx context.Context, call Call) (*sampler.Benchmark, problem.Answer) {
	side := w.side(call, call.FirstLimit)
	b := side.Survey(ctx, sampler.WallClock)
	side.Job.Limit = call.Limit
	if b.Fault != nil {
		return b, problem.Answer{}
	}
	reply, err := worker.ReplyIn(b.Solved)
	if err != nil {
		b.Fault = &sampler.Fault{Kind: sampler.Crashed, Message: err.Error()}
		return b, problem.Answer{}
	}
	return b, *reply.Answer
}

// Profile is that of Sides.
func (w *Workers) Profile(ctx context.Context, call Call, surveyed *sampler.Benchmark, length time.Duration) (cpu, allocs *profile.Recording, err error) {
	s := profile.Subject{Benchmark: w.side(call, length+verifyLimit).Unsurveyed(), Code: profile.ThisProgram(), Timeout: verifyLimit, HasDeadline: true}
	s.OneThread = call.Settings.Threads <= 1 && (surveyed == nil || surveyed.CanBeProbed())
	if cpu, err = s.CPU(ctx, length); err != nil {
		if fault, ok := errors.AsType[*sampler.Fault](err); ok && fault.Kind == sampler.TimedOut {
			err = errors.Join(profile.ErrUnavailable, errors.New("a call did not stop when its context ended"))
		}
		return nil, nil, err
	}
	const worthTracing = 0.1 // of its time
	if graph := cpu.Graph(); float64(graph.Allocating()) > worthTracing*float64(graph.Value) {
		allocs, err = s.Allocations(ctx, 0, length/2)
	}
	return cpu, allocs, err
}

// Simulate is that of Sides.
func (w *Workers) Simulate(ctx context.Context, call Call, calls int) (profile.Executed, error) {
	return profile.Simulate(ctx, [2]int{1, 1 + calls}, func(valgrind []string, calls int) error {
		side := w.side(call, 0)
		side.Place = worker.Program{Under: slices.Clone(valgrind), Env: profile.SimulationEnv}
		_, err := side.Ask(ctx, agent.Order{Action: agent.Measure, Calls: calls})
		return err
	})
}
