package race

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/measure"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/worker"
	"github.com/tourbench/tourbench/internal/human"
)

// A Choice says who runs what.
type Choice struct {
	Problems problem.Set
	// Cases, by problem, replace the suite's if there are any.
	Cases map[string][]problem.Case
	// Strategies are the labels of the contenders; all the variants run if it is empty.
	Strategies []string
	// Extra names variants that run whatever Strategies says.
	Extra    []string
	Programs []string
	Threads  int
	Isolate  bool // each contender runs in worker processes
	Explain  bool
}

// A contender is one in a run.
type contender struct {
	*problem.Contender
	standing
	requested  bool    // the user asked for it by name
	occasional bool    // it runs only where the suite adds it
	startup    float64 // of a program, in seconds
	outgrown   int     // the size of case on which it proved too slow
	// like is the variant whose work a program matched on its last case.
	like *problem.Contender
}

// A pairing is a case, and the contenders that may run it.
type pairing struct {
	problem    *problem.Problem
	input      problem.Case
	contenders []*contender
}

// A plan is a run of problems before anything has run.
type plan struct {
	*race
	Choice
	runner     worker.Runner
	contenders []*contender
	pairings   []*pairing
	described  map[*problem.Problem]*runfile.Problem
}

// Problems races variants of problems. A contender that is wrong or fails does not stop it.
func Problems(ctx context.Context, cfg Config, choice Choice) (*Result, error) {
	p, err := newPlan(cfg, choice)
	if err != nil {
		return nil, err
	}
	return p.conduct(ctx, p.enter, p.finish)
}

func newPlan(cfg Config, choice Choice) (_ *plan, err error) {
	if choice.Threads < 0 {
		return nil, errors.New("threads cannot be negative")
	}
	p := &plan{Choice: choice, described: map[*problem.Problem]*runfile.Problem{}}
	if p.race, err = newRace(cfg, choice.Problems.Kernels()); err != nil {
		return nil, err
	}
	p.sampler = &rounds{p.race, measure.Loop{SampleTime: p.sample, Limit: cfg.Timeout}}
	for _, step := range []func() error{p.adoptPrograms, p.chooseContenders, p.pairAll, p.checkChoice} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	p.runner = worker.Here(p.Problems)
	if p.Isolate {
		p.runner, err = worker.Isolated(p.Problems)
	}
	return p, err
}

func (p *plan) adoptPrograms() error {
	for _, spec := range p.Programs {
		program, err := problem.ParseProgram(spec)
		if err != nil {
			return err
		}
		if p.Problems, err = p.Problems.Adopt(program); err != nil {
			return err
		}
		p.Extra = append(slices.Clone(p.Extra), program.Name)
	}
	return nil
}

func (p *plan) contender(label string) (*contender, error) {
	if at := slices.IndexFunc(p.contenders, func(c *contender) bool { return c.Label == label }); at >= 0 {
		return p.contenders[at], nil
	}
	c, err := p.Problems.Contender(label)
	if err != nil {
		return nil, err
	}
	if c.Threads && c.Settings.Threads == 0 {
		c.Settings.Threads = p.Threads
	}
	p.contenders = append(p.contenders, &contender{Contender: c, standing: standing{label: label}})
	return p.contenders[len(p.contenders)-1], nil
}

// chooseContenders puts them in the order of their problems, from the plainest.
func (p *plan) chooseContenders() error {
	var everyone []string
	for _, c := range p.Problems.Contenders() {
		everyone = append(everyone, c.Name)
	}
	requested := slices.Concat(p.Strategies, p.Extra)
	labels := requested
	if len(p.Strategies) == 0 {
		labels = everyone
	}
	for _, label := range labels {
		c, err := p.contender(label)
		if err != nil {
			return err
		}
		c.requested = slices.Contains(requested, label)
	}
	slices.SortStableFunc(p.contenders, func(a, b *contender) int { return slices.Index(everyone, a.Name) - slices.Index(everyone, b.Name) })
	return nil
}

func (p *plan) hasOwnCases() bool { return len(p.Cases) > 0 }

func (p *plan) pairAll() (err error) {
	for _, each := range p.Problems {
		var workloads []problem.Workload
		for _, k := range p.Cases[each.Name] {
			workloads = append(workloads, problem.Workload{Case: k})
		}
		if !p.hasOwnCases() {
			if workloads, err = each.Suite(p.Suite); err != nil {
				return err
			}
		}
		for _, w := range workloads {
			if err := p.pair(each, w); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *plan) pair(of *problem.Problem, w problem.Workload) error {
	if slices.ContainsFunc(p.pairings, func(other *pairing) bool { return other.problem == of && other.input.Name == w.Case.Name }) {
		return nil
	}
	if len(p.Strategies) == 0 && p.Threads <= 1 {
		for _, label := range w.Add {
			c, err := p.contender(label)
			if err != nil {
				return err
			}
			c.occasional = true
		}
	}
	paired := &pairing{problem: of, input: w.Case}
	refusal := fmt.Errorf("none of the strategies named can run %s", w.Case.Name)
	for _, c := range p.contenders {
		leftOut := slices.Contains(w.Skip, c.Name) || c.occasional && !slices.Contains(w.Add, c.Label)
		if c.Problem != of || leftOut {
			continue
		}
		err := c.Supports(w.Case)
		if err == nil {
			paired.contenders = append(paired.contenders, c)
			continue
		}
		refusal = err
		if c.requested && p.hasOwnCases() {
			p.note(human.Line(err.Error()))
		}
	}
	switch {
	case len(paired.contenders) > 0:
		p.pairings = append(p.pairings, paired)
	case p.hasOwnCases():
		return refusal
	}
	return nil
}

func (p *plan) checkChoice() error {
	isIdle := func(c *contender) bool {
		return !slices.ContainsFunc(p.pairings, func(paired *pairing) bool { return slices.Contains(paired.contenders, c) })
	}
	for _, c := range p.contenders {
		if c.requested && isIdle(c) {
			return fmt.Errorf("%s has nothing to run here: choose another suite or %s", c.Label, c.Problem.Key)
		}
	}
	p.contenders = slices.DeleteFunc(p.contenders, isIdle)
	if len(p.contenders) == 0 {
		return fmt.Errorf("the %s suite has nothing to run", p.Suite)
	}
	if p.Baseline != "" && !slices.ContainsFunc(p.contenders, func(c *contender) bool { return c.Label == p.Baseline }) {
		return fmt.Errorf("the baseline %q is not among the strategies of this run", p.Baseline)
	}
	return nil
}
