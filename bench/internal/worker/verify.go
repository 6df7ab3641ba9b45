package worker

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
	"github.com/tourbench/tourbench/internal/human"
)

// A Verifier verifies contenders, each in a worker.
type Verifier struct {
	Place  Place
	Effort problem.Effort
	// Limit is for one call.
	Limit time.Duration

	mu   sync.Mutex
	done map[string]func() problem.Verification
}

// Verify may be called concurrently. It runs a contender's verification. A crash or a hang is one of its failures. Without a suite of its own,
// it must also agree with the other variants: on the answers that are not known, and on the work of its tree.
func (v *Verifier) Verify(ctx context.Context, c *problem.Contender) problem.Verification {
	own := v.alone(ctx, c)
	if !c.HasOwnSuite && len(own.Failures) == 0 {
		for _, outcome := range own.Outcomes {
			isConfirmed, err := v.crossCheck(ctx, c, outcome)
			if err != nil {
				own.Failures = append(own.Failures, human.Line(outcome.Case+": "+err.Error()))
			} else if isConfirmed {
				own.Passed++
			}
		}
	}
	if own.Passed == 0 && len(own.Failures) == 0 {
		own.Failures = []string{"every case: none has a known answer, or another variant to agree with"}
	}
	return own
}

// alone runs a contender's own cases, once.
func (v *Verifier) alone(ctx context.Context, c *problem.Contender) problem.Verification {
	v.mu.Lock()
	if v.done == nil {
		v.done = map[string]func() problem.Verification{}
	}
	if v.done[c.Label] == nil {
		v.done[c.Label] = sync.OnceValue(func() problem.Verification { return v.run(ctx, c) })
	}
	result := v.done[c.Label]
	v.mu.Unlock()
	return result()
}

func (v *Verifier) run(ctx context.Context, c *problem.Contender) problem.Verification {
	side := Side{Place: v.Place, Job: JobFor(c, problem.Case{})}
	side.Job.Task, side.Job.Effort, side.Job.Limit = Verify, v.Effort, v.Limit
	reply, err := side.Ask(ctx, agent.Order{Action: agent.Pass})
	if err != nil {
		reply.Verification.Failures = []string{"one of its cases: " + err.Error()}
	}
	for i, failure := range reply.Verification.Failures {
		reply.Verification.Failures[i] = human.Line(failure)
	}
	return reply.Verification
}

// crossCheck reports whether other variants confirm an answer that is not known.
func (v *Verifier) crossCheck(ctx context.Context, c *problem.Contender, own problem.Outcome) (isConfirmed bool, err error) {
	votes := []problem.Vote{{Contender: c, Answer: own.Answer}}
	treeSize := uint64(0) // by the plainest variant on the tree
	for _, other := range (problem.Set{c.Problem}).Contenders() {
		if other.HasOwnSuite {
			continue
		}
		theirs := v.alone(ctx, other)
		at := slices.IndexFunc(theirs.Outcomes, func(o problem.Outcome) bool { return o.Case == own.Case })
		if at < 0 || len(theirs.Failures) > 0 {
			continue
		}
		if other.WalksTree() && other.Tree == c.Tree {
			treeSize = cmp.Or(treeSize, theirs.Outcomes[at].Work)
		}
		if other.Name != c.Name {
			votes = append(votes, problem.Vote{Contender: other, Answer: theirs.Outcomes[at].Answer})
		}
	}
	agreeing, err := c.Problem.Majority(votes)
	if err != nil {
		return false, err
	}
	if err := c.Problem.Check(own.Answer, agreeing[0].Answer); err != nil {
		return false, fmt.Errorf("%w (%s)", err, agreeing[0].Label)
	}
	if c.WalksTree() && own.Work != 0 && treeSize != 0 && own.Work != treeSize {
		return false, fmt.Errorf("%d %ss, but the %s tree has %d", own.Work, c.Problem.Unit, c.Tree, treeSize)
	}
	return own.Answer.Source == "" && len(agreeing) > 1, nil
}
