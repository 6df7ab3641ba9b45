package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

// A Place is where jobs are done.
type Place interface {
	Link(ctx context.Context, layouts int) error
	TakesTurns() bool
	start(ctx context.Context, job Job, l sampler.Launch) (sampler.Process, error)
}

// A Side is a job in a place. It is a sampler.Side.
type Side struct {
	Place
	Job Job
	// Check, if it is set, is handed the answer of every round.
	Check func(problem.Answer) error
}

// Start is that of sampler.Side.
func (s *Side) Start(ctx context.Context, l sampler.Launch) (sampler.Process, error) {
	p, err := s.start(ctx, s.Job, l)
	if err != nil {
		return nil, err
	}
	return checked{p, s}, nil
}

// Unsurveyed returns its benchmark without running it, for an order that needs no pace.
func (s *Side) Unsurveyed() *sampler.Benchmark {
	return &sampler.Benchmark{Name: Benchmark, Suite: &sampler.Suite{Side: s}}
}

// noLimit leaves the timing out to the worker, which knows when each call begins.
const noLimit = 30 * 24 * time.Hour

// Survey finds its pace and its answer.
func (s *Side) Survey(ctx context.Context, now sampler.Clock) *sampler.Benchmark {
	suite := sampler.Survey(ctx, s, now, noLimit)
	if b := suite.Find(Benchmark); b != nil {
		return b
	}
	return &sampler.Benchmark{Name: Benchmark, Suite: suite, Fault: &sampler.Fault{Kind: sampler.Crashed, Message: suite.Crash}}
}

// Ask gives it one order, and returns what it made of that.
func (s *Side) Ask(ctx context.Context, o agent.Order) (Reply, error) {
	result, err := s.Unsurveyed().Once(ctx, o, noLimit, nil)
	if err != nil {
		return Reply{}, err
	}
	return ReplyIn(result.Solved)
}

// Answer solves its case once.
func (s *Side) Answer(ctx context.Context) (problem.Answer, error) {
	reply, err := s.Ask(ctx, agent.Order{Action: agent.Survey})
	if err != nil {
		return problem.Answer{}, err
	}
	return *reply.Answer, nil
}

// checked turns a wrong answer into a failure.
type checked struct {
	sampler.Process
	side *Side
}

func (c checked) Next(limit time.Duration) (agent.Event, error) {
	event, err := c.Process.Next(limit)
	if err != nil || event.Kind != agent.Ended || c.side.Check == nil {
		return event, err
	}
	reply, err := ReplyIn(event.Result.Solved)
	if err == nil && reply.Answer != nil {
		err = c.side.Check(*reply.Answer)
	}
	if err != nil {
		event.Kind, event.Message = agent.Failed, err.Error()
	}
	return event, nil
}

// A Program is a place in which each job gets a process.
type Program struct {
	// Binaries links it under several layouts. With nil it is this program.
	Binaries interface {
		Link(ctx context.Context, layouts int) error
		Binary(layout int) string
	}
	// Under is a command to run it under, such as valgrind.
	Under []string
	Env   []string
}

// Link is that of sampler.Side.
func (p Program) Link(ctx context.Context, layouts int) error {
	if p.Binaries == nil {
		return nil
	}
	return p.Binaries.Link(ctx, layouts)
}

// TakesTurns is that of sampler.Side.
func (Program) TakesTurns() bool { return host.CanPause }

func (p Program) start(ctx context.Context, job Job, l sampler.Launch) (sampler.Process, error) {
	binary, err := os.Executable()
	if p.Binaries != nil {
		binary, err = p.Binaries.Binary(l.Layout), nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start this program as a worker: %w", err)
	}
	greeting, err := json.Marshal(job)
	if err != nil {
		return nil, err
	}
	argv := append(slices.Clone(p.Under), binary, Command)
	return sampler.Command{Greeting: greeting, New: func(ctx context.Context) *exec.Cmd {
		cmd := host.Command(ctx, argv[0], argv[1:]...)
		cmd.Env = append(cmd.Env, p.Env...)
		return cmd
	}}.Start(ctx, l)
}

// Here is this process as a place.
type Here struct{ Problems problem.Set }

// Link is that of sampler.Side.
func (Here) Link(context.Context, int) error { return nil }

// TakesTurns is that of sampler.Side.
func (Here) TakesTurns() bool { return false }

func (h Here) start(ctx context.Context, job Job, _ sampler.Launch) (sampler.Process, error) {
	ctx, stop := context.WithCancel(ctx)
	g := &goroutine{events: make(chan agent.Event, 1), orders: make(chan agent.Order, 1), stop: stop}
	go func() {
		defer close(g.events)
		serve(ctx, h.Problems, job, func(event agent.Event) agent.Order {
			g.events <- event
			select {
			case order := <-g.orders:
				return order
			case <-ctx.Done():
				return agent.Order{Action: agent.Omit}
			}
		})
	}()
	return g, nil
}

// A goroutine is a sampler.Process inside this one. Its job's own limit is the only one.
type goroutine struct {
	events chan agent.Event
	orders chan agent.Order
	stop   context.CancelFunc
}

func (g *goroutine) Next(time.Duration) (agent.Event, error) {
	event, isOpen := <-g.events
	if !isOpen {
		return event, sampler.ErrEnd
	}
	return event, nil
}

func (g *goroutine) Send(o agent.Order) { g.orders <- o }
func (*goroutine) PID() int             { return 0 }

func (g *goroutine) Close() string {
	g.stop()
	return ""
}
