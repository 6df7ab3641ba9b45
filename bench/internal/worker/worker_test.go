package worker

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

func sideOf(call func(ctx context.Context) (uint64, error)) *Side {
	v := &problem.Variant{Variant: record.Variant{Name: "only"}, Bind: func(problem.Case, problem.Settings) (problem.Binding, error) {
		return problem.Binding{Call: call, Answer: func(bool) (problem.Answer, error) { return problem.Answer{Text: "7"}, nil }}, nil
	}}
	return &Side{Place: Here{problem.Set{{Variants: []*problem.Variant{v}}}}, Job: Job{Task: Solve, Contender: "only"}}
}

func TestPollsCutACallIntoSlices(t *testing.T) {
	calls := 0
	side := sideOf(func(ctx context.Context) (uint64, error) {
		calls++
		for range 10 {
			_ = ctx.Err()
		}
		return 42, nil
	})
	r, err := side.Unsurveyed().Once(t.Context(), agent.Order{Action: agent.Measure, Calls: 3, Step: 1, Polls: 4, Probed: true}, time.Minute, nil)
	const firstProbe, inACall = 1, 3
	if err != nil || calls != 3 || r.Solved.Work != 42 || len(r.Slices) != firstProbe+3*inACall {
		t.Errorf("%d calls in %d slices: %v", calls, len(r.Slices), err)
	}
}

func TestEveryWayToFailIsAnError(t *testing.T) {
	for want, call := range map[string]func(context.Context) (uint64, error){
		"panic: oops": func(context.Context) (uint64, error) { panic("oops") },
		"no luck":     func(context.Context) (uint64, error) { return 0, errors.New("no luck") },
		"timed out":   func(ctx context.Context) (uint64, error) { <-ctx.Done(); return 0, ctx.Err() },
		"not seven":   func(context.Context) (uint64, error) { return 0, nil },
	} {
		side := sideOf(call)
		if side.Check = func(problem.Answer) error { return errors.New("not seven") }; want == "timed out" {
			side.Job.Limit = 50 * time.Millisecond
		}
		if _, err := side.Answer(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTheProbesAreNotTheContendersCost(t *testing.T) {
	r := agent.Result{Timed: 60, CPU: 100, Solved: agent.Solved{Cycles: 300}}
	if leaveOutProbes(&r); r.CPU != 60 || r.Solved.Cycles != 180 {
		t.Errorf("%+v", r)
	}
}
