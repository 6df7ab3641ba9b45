package sampler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
	"github.com/tourbench/tourbench/internal/human"
)

// A session is a process on its one way through a suite. It never goes back, so what testing runs once runs once.
type session struct {
	Process
	suite *Suite

	// entered lists the benchmarks that are running, the innermost last.
	entered []string
	// passed has those that it has arrived at.
	passed map[string]bool
	// owesAnswer says that it waits after the end of a benchmark, so as not to disturb the other side.
	owesAnswer bool
}

func (s *Suite) open(ctx context.Context, l Launch) (*session, error) {
	l.Omit = s.omit
	p, err := s.Side.Start(ctx, l)
	if err != nil {
		return nil, err
	}
	return &session{Process: p, suite: s, passed: map[string]bool{}}, nil
}

// A limit is how long to wait, and the timeout of a call to name if that was in vain.
type limit struct{ wait, timeout time.Duration }

// next returns the next event. A benchmark that has ended badly is a *Fault.
func (s *session) next(l limit) (agent.Event, error) {
	if s.owesAnswer {
		s.owesAnswer = false
		s.Send(agent.Order{Action: agent.Pass})
	}
	event, err := s.Next(l.wait)
	if err != nil {
		return event, s.explain(err, l)
	}
	if event.Kind == agent.Arrived {
		s.passed[event.Name] = true
		return event, nil
	}
	s.entered, s.owesAnswer = s.entered[:max(0, len(s.entered)-1)], true
	fault := &Fault{Name: event.Name, Message: human.Line(event.Message)}
	switch event.Kind {
	case agent.Failed:
		fault.Kind, fault.Message = Failed, cmp.Or(fault.Message, "the benchmark reported a failure")
	case agent.Skipped:
		fault.Kind, fault.Message = Skipped, cmp.Or(fault.Message, "it gave no reason")
	case agent.TimedOut:
		fault.Kind = TimedOut
	default:
		return event, nil
	}
	return event, fault
}

// explain puts the end of a process down to the benchmark that was running.
func (s *session) explain(err error, l limit) error {
	if errors.Is(err, ErrEnd) {
		if len(s.entered) == 0 {
			return err
		}
		err = &Fault{Kind: Crashed, Message: "it ended its process (exit status 0)"}
	}
	fault := asFault(err)
	if len(s.entered) > 0 {
		fault.Name = s.entered[len(s.entered)-1]
	}
	if fault.Kind == TimedOut {
		fault.Message = fmt.Sprintf("timed out after %v", l.timeout.Round(time.Second/10))
	}
	return fault
}

// order answers an arrival.
func (s *session) order(name string, o agent.Order) {
	if slices.Contains(s.suite.omit, name) {
		o = agent.Order{Action: agent.Omit}
	} else {
		s.entered = append(s.entered, name)
	}
	s.Send(o)
}

// seek goes on until it has arrived at a benchmark. Each one on the way makes a call, for the state that it may leave.
func (s *session) seek(name string, l limit) error {
	for {
		event, err := s.next(l)
		fault := asFault(err)
		switch {
		case errors.Is(err, ErrEnd):
			return &Fault{Kind: Failed, Name: name, Message: "it did not run again under the same name"}
		case err != nil && (fault.endsProcess() || strings.HasPrefix(name, fault.Name+"/")):
			return err
		case err != nil || event.Kind != agent.Arrived:
		case event.Name == name:
			return nil
		default:
			s.order(event.Name, agent.Order{Action: agent.Pass})
		}
	}
}

// result waits for the end of the benchmark that was last given an order.
func (s *session) result(l limit) (agent.Result, error) {
	event, err := s.next(l)
	if err == nil && event.Kind != agent.Ended {
		err = &Fault{Kind: Crashed, Name: event.Name, Message: "it runs other benchmarks only sometimes"}
	}
	return event.Result, err
}

// Once runs the benchmark in a fresh process of its own. While it runs, so does watch, unless that is nil.
func (b *Benchmark) Once(ctx context.Context, o agent.Order, timeout time.Duration, watch func(ctx context.Context, pid int)) (agent.Result, error) {
	l := limit{timeout + b.Pace.patience(o.Calls), timeout}
	s, err := b.Suite.open(ctx, Launch{Length: duration(b.Pace.Call * float64(o.Calls)), Limit: l.wait})
	if err != nil {
		return agent.Result{}, err
	}
	defer s.Close()
	if err := s.seek(b.Name, l); err != nil {
		return agent.Result{}, err
	}
	watching, stop := context.WithCancel(ctx)
	defer stop()
	if watch != nil && s.PID() != 0 {
		go watch(watching, s.PID())
	}
	s.order(b.Name, o)
	return s.result(l)
}
