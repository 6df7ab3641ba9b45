package race

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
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
	// Simulates asks for the instructions of each contender, even where they must be simulated.
	Simulates bool
	Sides     Sides
}

// A variant is a contender that solves a problem.
type variant struct {
	*problem.Contender
	contender
	// isRequested says that the user asked for it by name.
	isRequested bool
	// isOccasional says that it runs only where the suite adds it.
	isOccasional bool
	// startup is that of a program, in seconds.
	startup float64
	// outgrown is the size of case on which it proved too slow.
	outgrown int
	// like is the variant whose work a program has matched.
	like *problem.Contender
	// small has it on two of its problem's small cases.
	small []*sampler.Solo
}

// A pairing is a case, and the variants that may run it.
type pairing struct {
	problem  *problem.Problem
	input    problem.Case
	variants []*variant
	// agreed is nil until the answer is known or settled.
	agreed *problem.Answer
	// workload is nil unless some variant runs it.
	workload *workload
}

// A plan is a run of problems.
type plan struct {
	*race
	Choice
	variants  []*variant
	pairings  []*pairing
	described map[*problem.Problem]*record.Problem
}

// Problems races variants of problems. A contender that is wrong or fails does not stop it.
// If ctx ends, it returns the run so far with the error.
func Problems(ctx context.Context, cfg Config, choice Choice) (*record.Run, error) {
	p, err := newPlan(cfg, choice)
	if err != nil {
		return nil, err
	}
	err = p.enter(ctx)
	if err == nil && !p.ProfileOnly {
		err = p.addSmallCases(ctx)
	}
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	if err = p.measure(ctx); err == nil && !p.ProfileOnly {
		p.addTrees(ctx)
		p.explainAll(ctx)
	}
	return p.run, cmp.Or(err, ctx.Err())
}

func newPlan(cfg Config, choice Choice) (_ *plan, err error) {
	if choice.Threads < 0 {
		return nil, errors.New("threads cannot be negative")
	}
	p := &plan{Choice: choice, described: map[*problem.Problem]*record.Problem{}}
	if p.race, err = newRace(cfg); err != nil {
		return nil, err
	}
	for _, step := range []func() error{p.adoptPrograms, p.chooseContenders, p.pairAll, p.checkChoice, p.Begin} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return p, nil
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

// find returns a variant of the run, or nil.
func (p *plan) find(label string) *variant {
	if at := slices.IndexFunc(p.variants, func(c *variant) bool { return c.Label == label }); at >= 0 {
		return p.variants[at]
	}
	return nil
}

// variant adds one to the run, unless it is there.
func (p *plan) variant(label string) (*variant, error) {
	if known := p.find(label); known != nil {
		return known, nil
	}
	c, err := p.Problems.Contender(label)
	if err != nil {
		return nil, err
	}
	if c.Threads && c.Settings.Threads == 0 {
		c.Settings.Threads = p.Threads
	}
	p.variants = append(p.variants, &variant{Contender: c, contender: contender{label: label}})
	return p.variants[len(p.variants)-1], nil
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
		c, err := p.variant(label)
		if err != nil {
			return err
		}
		c.isRequested = slices.Contains(requested, label)
	}
	slices.SortStableFunc(p.variants, func(a, b *variant) int { return slices.Index(everyone, a.Name) - slices.Index(everyone, b.Name) })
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
			c, err := p.variant(label)
			if err != nil {
				return err
			}
			c.isOccasional = true
		}
	}
	paired := &pairing{problem: of, input: w.Case}
	refusal := fmt.Errorf("none of the strategies named can run %s", w.Case.Name)
	for _, c := range p.variants {
		leftOut := slices.Contains(w.Skip, c.Name) || c.isOccasional && !slices.Contains(w.Add, c.Label)
		if c.Problem != of || leftOut {
			continue
		}
		err := c.Supports(w.Case)
		if err == nil {
			paired.variants = append(paired.variants, c)
			continue
		}
		refusal = err
		if c.isRequested && p.hasOwnCases() {
			p.note(human.Line(err.Error()))
		}
	}
	switch {
	case len(paired.variants) > 0:
		p.pairings = append(p.pairings, paired)
	case p.hasOwnCases():
		return refusal
	}
	return nil
}

func (p *plan) checkChoice() error {
	isIdle := func(c *variant) bool {
		return !slices.ContainsFunc(p.pairings, func(paired *pairing) bool { return slices.Contains(paired.variants, c) })
	}
	for _, c := range p.variants {
		if c.isRequested && isIdle(c) {
			return fmt.Errorf("%s has nothing to run here: choose another suite or %s", c.Label, c.Problem.Key)
		}
	}
	p.variants = slices.DeleteFunc(p.variants, isIdle)
	if len(p.variants) == 0 {
		return fmt.Errorf("the %s suite has nothing to run", p.Suite)
	}
	if p.Baseline != "" && p.find(p.Baseline) == nil {
		return fmt.Errorf("the baseline %q is not among the strategies of this run", p.Baseline)
	}
	return nil
}
