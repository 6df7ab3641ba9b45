package race

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/worker"
	"github.com/tourbench/tourbench/internal/human"
)

// Without --timeout, a program gets these times for a call.
const (
	programLimit = time.Minute
	// verifyLimit is for the cases of a quick verification, which take milliseconds. It holds for Go code too.
	verifyLimit = 10 * time.Second
)

// enter verifies the contenders, and finds their pace and their answer on each case. Nothing is timed that has not passed.
func (p *plan) enter(ctx context.Context) error {
	var all []*problem.Contender
	for _, c := range p.contenders {
		all = append(all, c.Contender)
	}
	next := 0
	for _, v := range Verify(ctx, p.runner, all, problem.Quick, cmp.Or(p.Timeout, verifyLimit)) {
		c := p.contenders[next]
		next++
		switch {
		case len(v.Failures) > 0:
			p.fail(&c.standing, "failed verification on "+v.Failures[0])
		case c.Note != "":
			p.note(c.Name + ": " + c.Note + ".")
		}
		c.startup = v.Quickest
	}

	shown := map[*contender]bool{}
	for _, paired := range p.pairings {
		if err := ctx.Err(); err != nil {
			return err
		}
		// One that has failed is shown on its first workload only.
		paired.contenders = slices.DeleteFunc(paired.contenders, func(c *contender) bool { return c.failure != "" && shown[c] })
		p.enterCase(ctx, paired)
		for _, c := range paired.contenders {
			shown[c] = true
		}
	}
	if len(p.workloads) == 0 {
		return errors.New("every strategy would be too slow here: name one to run it all the same")
	}
	return nil
}

func (p *plan) enterCase(ctx context.Context, paired *pairing) {
	of, k := paired.problem, paired.input
	if p.described[of] == nil {
		p.described[of] = of.Describe()
	}
	w := &workload{Workload: &runfile.Workload{Kind: of.Name, Name: k.Name, Size: k.Size, Problem: p.described[of]}}
	jury := &jury{problem: of, agreed: k.Known}
	var leftOff []string
	for _, c := range paired.contenders {
		e := p.entrant(c, k, jury)
		if c.failure == "" && !p.ProfileOnly && !p.findPace(ctx, c, k, e) {
			leftOff = append(leftOff, c.Label)
			continue
		}
		p.blame(w, e)
		w.entrants = append(w.entrants, e)
	}
	if len(leftOff) > 0 && p.hasOwnCases() {
		const note = "Left off %s as taking over %s a call, unless named: %s."
		p.note(fmt.Sprintf(note, k.Name, human.Roughly(p.slowCall.Seconds()), strings.Join(leftOff, ", ")))
	}
	if len(w.entrants) == 0 || ctx.Err() != nil {
		return
	}
	if !p.ProfileOnly {
		p.settle(ctx, w, k, jury)
	}
	likenPrograms(paired.contenders, w.entrants)
	p.add(w)
}

// likenPrograms finds the variant that did the same work as each program. A program cannot
// estimate its own work, and trying it on too large a case costs the whole limit.
func likenPrograms(contenders []*contender, entrants []*entrant) {
	work := map[string]uint64{}
	for _, e := range entrants {
		work[e.Strategy] = e.Work
	}
	for _, program := range contenders {
		if program.Program == nil || work[program.Label] == 0 {
			continue
		}
		program.like = nil
		for _, variant := range contenders {
			if variant.Program == nil && work[variant.Label] == work[program.Label] {
				program.like = variant.Contender
			}
		}
	}
}

func (c *contender) shouldBeSlow(k problem.Case) bool {
	return c.TooSlow(k) || c.like != nil && c.like.TooSlow(k)
}

func (p *plan) entrant(c *contender, k problem.Case, jury *jury) *entrant {
	e := &entrant{Entry: c.Entry(), contender: &c.standing}
	e.subject = p.runner.Subject(c.Contender, k, func(answer problem.Answer) error { return jury.hear(c, answer) })
	e.subject.Isolated = p.Isolate || c.Program != nil
	if c.Program != nil {
		e.Startup = c.startup
		return e
	}
	e.profile = func(ctx context.Context, length time.Duration) (_, _ *profile.Recording, _ error) {
		reply, err := p.runner(
			ctx,
			worker.Request{Contender: c.Label, Threads: c.Settings.Threads, Limit: length + verifyLimit, Case: k, Profile: length},
		)
		if errors.Is(err, worker.ErrTimedOut) {
			err = fmt.Errorf("%w: a call did not stop when its context ended", profile.ErrUnavailable)
		}
		return reply.CPU, reply.Allocs, err
	}
	return e
}

// findPace makes a contender's first call on a case, and reports whether it is to stay there.
func (p *plan) findPace(ctx context.Context, c *contender, k problem.Case, e *entrant) (stays bool) {
	mustRun := c.requested && p.hasOwnCases()
	outgrown := c.outgrown > 0 && k.Size >= c.outgrown
	if !mustRun && (outgrown || c.shouldBeSlow(k)) {
		return false
	}
	limit, onTrial := p.firstCallLimit(mustRun, c.Program != nil)
	e.subject.FindPace(ctx, limit)
	e.callSeconds = e.subject.Pace.Seconds
	e.Work = e.subject.Pace.Work
	if onTrial && errors.Is(e.subject.Err, worker.ErrTimedOut) {
		c.outgrown = cmp.Or(k.Size, c.outgrown)
		p.note(fmt.Sprintf("%s was left off %s, where it takes over %v a call.", c.Label, k.Name, p.slowCall))
		return false
	}
	return true
}

// firstCallLimit is the time that a first call gets. A contender on trial is left off the case if it takes longer, and any other fails.
func (r *race) firstCallLimit(mustRun, isProgram bool) (limit time.Duration, onTrial bool) {
	switch {
	case !mustRun && (r.Timeout == 0 || r.slowCall <= r.Timeout):
		return r.slowCall, true
	case isProgram:
		return cmp.Or(r.Timeout, programLimit), false
	}
	return r.Timeout, false
}

// finish adds what the problems can say besides times.
func (p *plan) finish(ctx context.Context) error {
	if p.ProfileOnly {
		return nil
	}
	for _, of := range p.Problems {
		var trees []string
		for _, c := range p.contenders {
			if c.Problem == of && c.WalksTree() && !slices.Contains(trees, c.Tree) {
				trees = append(trees, c.Tree)
			}
		}
		if of.Depths != nil {
			p.run.Depths = append(p.run.Depths, of.Depths(ctx, trees)...)
		}
	}
	if p.Explain {
		p.explainAll(ctx)
	}
	return nil
}

func (p *plan) explainAll(ctx context.Context) {
	for _, c := range p.contenders {
		if c.failure != "" || c.Program != nil || c.Settings.Threads > 1 {
			continue
		}
		k, err := c.Problem.Find(c.Problem.Typical(c.Variant))
		var e runfile.Explanation
		if err == nil {
			e, err = Explain(ctx, c.Contender, k)
		}
		if err != nil {
			p.note(c.Label + " is not explained: " + human.Line(err.Error()))
			continue
		}
		p.run.Explanations = append(p.run.Explanations, e)
	}
}
