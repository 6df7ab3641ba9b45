package race

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/internal/human"
)

// Without --timeout, a call gets these times.
const (
	programLimit = time.Minute
	// verifyLimit is for the cases of a quick verification, which take milliseconds.
	verifyLimit = 10 * time.Second
)

// enter verifies the contenders, and finds their pace and their answer on each case. Nothing is timed that has not passed.
func (p *plan) enter(ctx context.Context) error {
	verifications := make([]problem.Verification, len(p.variants))
	var all errgroup.Group
	all.SetLimit(p.Sides.AtOnce())
	for i, c := range p.variants {
		all.Go(func() error {
			verifications[i] = p.Sides.Verify(ctx, c.Contender)
			return ctx.Err()
		})
	}
	if err := all.Wait(); err != nil {
		return err
	}
	for i, c := range p.variants {
		v := verifications[i]
		switch {
		case len(v.Failures) > 0:
			p.fail(&c.contender, "failed verification on "+v.Failures[0])
		case c.Note != "":
			p.note(c.Name + ": " + c.Note + ".")
		}
		c.startup = v.Startup
	}

	isShown := map[*variant]bool{}
	for _, each := range p.pairings {
		// One that has failed is shown on its first workload only.
		each.variants = slices.DeleteFunc(each.variants, func(c *variant) bool { return c.failure != "" && isShown[c] })
		if p.enterCase(ctx, each); ctx.Err() != nil {
			return ctx.Err()
		}
		for _, c := range each.variants {
			isShown[c] = true
		}
	}
	if len(p.workloads) == 0 {
		return errors.New("every strategy would be too slow here: name one to run it all the same")
	}
	return nil
}

func (p *plan) enterCase(ctx context.Context, each *pairing) {
	of, k := each.problem, each.input
	if p.described[of] == nil {
		p.described[of] = of.Describe()
	}
	w := &workload{Workload: &record.Workload{Kind: of.Name, Name: k.Name, Size: k.Size, Problem: p.described[of]}}
	each.agreed = k.Known
	var leftOff []string
	var votes []problem.Vote
	for _, c := range each.variants {
		e := p.newEntry(c, each)
		if c.failure == "" && !p.ProfileOnly {
			answer, stays := p.survey(ctx, c, each, e)
			if !stays {
				leftOff = append(leftOff, c.Label)
				continue
			}
			if p.blame(w, e, e.benchmark.Fault); e.isRunning() {
				votes = append(votes, problem.Vote{Contender: c.Contender, Answer: answer})
				p.warnOfMemory(e)
			}
		}
		w.entries = append(w.entries, e)
	}
	if len(leftOff) > 0 && p.hasOwnCases() {
		const note = "Left off %s as taking over %s a call, unless named: %s."
		p.note(fmt.Sprintf(note, k.Name, human.Roughly(p.slowCall.Seconds()), strings.Join(leftOff, ", ")))
	}
	if len(w.entries) == 0 || ctx.Err() != nil {
		return
	}
	if !p.ProfileOnly {
		p.settle(ctx, w, each, votes)
		p.checkWork(w, k)
		w.arrangeVariants()
	}
	p.likenPrograms(w)
	each.workload = w
	p.add(w)
}

// likenPrograms finds the variant that did the same work as each program. A program cannot
// estimate its own work, and trying it on too large a case costs the whole limit.
func (p *plan) likenPrograms(w *workload) {
	for _, program := range w.entries {
		for _, other := range w.entries {
			if program.External && !other.External && program.Work > 0 && other.Work == program.Work {
				p.find(program.Strategy).like = p.find(other.Strategy).Contender
			}
		}
	}
}

func (c *variant) shouldBeSlow(k problem.Case) bool {
	hasOutgrown := c.outgrown > 0 && k.Size >= c.outgrown
	return hasOutgrown || c.TooSlow(k) || c.like != nil && c.like.TooSlow(k)
}

// call checks every answer, from the moment that one is agreed.
func (p *plan) call(c *variant, each *pairing) Call {
	return Call{Contender: c.Contender, Case: each.input, Limit: p.Timeout, Check: func(got problem.Answer) error {
		if each.agreed == nil {
			return nil
		}
		return each.problem.Check(got, *each.agreed)
	}}
}

func (p *plan) newEntry(c *variant, each *pairing) *entry {
	e := &entry{Entry: c.Entry(), of: &c.contender}
	if e.External {
		e.Startup = c.startup
		return e
	}
	e.profile = func(ctx context.Context, length time.Duration) (_, _ *profile.Recording, _ error) {
		return p.Sides.Profile(ctx, p.call(c, each), e.benchmark, length)
	}
	return e
}

// survey makes a contender's first calls on a case, and reports whether it is to stay there.
func (p *plan) survey(ctx context.Context, c *variant, each *pairing, e *entry) (answer problem.Answer, stays bool) {
	mustRun := c.isRequested && p.hasOwnCases()
	if !mustRun && c.shouldBeSlow(each.input) {
		return answer, false
	}
	call := p.call(c, each)
	// One that is on trial is left off the case if it is too slow. Any other fails.
	isOnTrial := !mustRun && (p.Timeout == 0 || p.slowCall <= p.Timeout)
	switch {
	case isOnTrial:
		call.FirstLimit = p.slowCall
	case e.External:
		call.FirstLimit = cmp.Or(p.Timeout, programLimit)
	default:
		call.FirstLimit = p.Timeout
	}
	e.benchmark, answer = p.Sides.Survey(ctx, call)
	e.Work = e.benchmark.Solved.Work
	if fault := e.benchmark.Fault; isOnTrial && fault != nil && fault.Kind == sampler.TimedOut {
		c.outgrown = cmp.Or(each.input.Size, c.outgrown)
		p.note(fmt.Sprintf("%s was left off %s, where it takes over %v a call.", c.Label, each.input.Name, p.slowCall))
		return answer, false
	}
	return answer, true
}

// addTrees adds what the problems know of their search trees.
func (p *plan) addTrees(ctx context.Context) {
	for _, of := range p.Problems {
		var trees []string
		for _, c := range p.variants {
			if c.Problem == of && c.WalksTree() && !slices.Contains(trees, c.Tree) {
				trees = append(trees, c.Tree)
			}
		}
		if of.Depths != nil {
			p.run.Depths = append(p.run.Depths, of.Depths(ctx, trees)...)
		}
	}
	for _, each := range p.pairings {
		if each.workload != nil && each.problem.Least != nil {
			each.workload.Least = each.problem.Least(ctx, each.input)
		}
	}
}
