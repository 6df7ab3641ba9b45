package worker

import (
	"context"
	"time"

	"github.com/tourbench/tourbench/bench/internal/measure"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/internal/human"
)

// Subject returns a contender on a case, as the engine takes it. Each answer is handed to check.
func (run Runner) Subject(c *problem.Contender, k problem.Case, check func(problem.Answer) error) *measure.Subject {
	return &measure.Subject{
		Polled: c.Program == nil, Threads: c.Settings.Threads,
		Take: func(ctx context.Context, o measure.Order) (measure.Reading, error) {
			reply, err := run(ctx, Request{Contender: c.Label, Threads: c.Settings.Threads, Limit: o.Limit, Case: k, Order: &o})
			if err == nil {
				err = check(reply.Answer)
			}
			return reply.Reading, err
		},
	}
}

// Verify runs a contender's verification. A crash or a hang is one of its failures.
func (run Runner) Verify(ctx context.Context, c *problem.Contender, effort problem.Effort, limit time.Duration) problem.Verification {
	reply, err := run(ctx, Request{Contender: c.Label, Threads: c.Settings.Threads, Limit: limit, Effort: effort})
	if err != nil {
		return problem.Verification{Failures: []string{"one of its cases: " + err.Error()}}
	}
	for i, failure := range reply.Verification.Failures {
		reply.Verification.Failures[i] = human.Line(failure)
	}
	return reply.Verification
}
