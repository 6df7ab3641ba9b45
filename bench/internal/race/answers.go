package race

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/measure"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/worker"
	"github.com/tourbench/tourbench/internal/human"
)

// A jury finds the answer to a case, and then holds every sample to it.
type jury struct {
	problem *problem.Problem
	agreed  *problem.Answer
	votes   []vote
}

type vote struct {
	voter  *contender
	answer problem.Answer
}

func (j *jury) hear(c *contender, answer problem.Answer) error {
	if j.agreed == nil {
		j.votes = append(j.votes, vote{c, answer})
		return nil
	}
	if !j.problem.Same(answer, *j.agreed) {
		return fmt.Errorf("%w: %s, want %s", problem.ErrWrong, answer.Text, j.agreed.Text)
	}
	return nil
}

// majority returns the votes that agree with most of the others, or nil if the variants are split.
// A variant counts once, however many settings it ran under.
func majority(of *problem.Problem, votes []vote) []vote {
	variants := func(votes []vote) int {
		names := map[string]bool{}
		for _, v := range votes {
			names[v.voter.Name] = true
		}
		return len(names)
	}
	for _, candidate := range votes {
		agreeing := slices.DeleteFunc(slices.Clone(votes), func(v vote) bool { return !of.Same(v.answer, candidate.answer) })
		if candidate.answer.Source != "" || 2*variants(agreeing) > variants(votes) {
			return agreeing
		}
	}
	return nil
}

func describeSplit(votes []vote) string {
	var said []string
	for _, v := range votes {
		said = append(said, v.voter.Label+" says "+v.answer.Text)
	}
	return "the references disagree: " + human.List(said)
}

// settle decides the answer and the work of a case from the contenders' first calls.
func (p *plan) settle(ctx context.Context, w *workload, k problem.Case, j *jury) {
	if j.agreed == nil && len(j.votes) > 0 {
		p.callReferences(ctx, k, j)
		p.countVotes(w, j)
	} else if j.agreed != nil {
		w.Answer, w.Check = j.agreed.Text, "published in "+j.agreed.Source
	}
	sizes := maps.Clone(k.Work)
	if sizes == nil {
		sizes = map[string]uint64{}
	}
	for _, e := range w.entrants {
		c, _ := p.contender(e.Strategy) // it is one of the plan's
		if !e.isRunning() || !c.WalksTree() || e.Work == 0 {
			continue
		}
		sizes[e.Tree] = cmp.Or(sizes[e.Tree], e.Work)
		if e.Work != sizes[e.Tree] {
			p.fail(e.contender, fmt.Sprintf("on %s: %d %ss, but the %s tree has %d", w.Name, e.Work, w.Unit(e.Entry), e.Tree, sizes[e.Tree]))
		}
	}
}

// callReferences asks variants from outside the run, the most advanced first, until one has
// answered and there is a majority.
func (p *plan) callReferences(ctx context.Context, k problem.Case, j *jury) {
	if slices.ContainsFunc(j.votes, func(v vote) bool { return v.answer.Source != "" }) {
		return
	}
	timed, tries := len(j.votes), 0
	for _, c := range slices.Backward(problem.Set{j.problem}.Contenders()) {
		hasVoted := slices.ContainsFunc(j.votes, func(v vote) bool { return v.voter.Name == c.Name })
		hasFailed := slices.ContainsFunc(p.contenders, func(own *contender) bool { return own.Name == c.Name && own.failure != "" })
		if hasVoted || hasFailed || c.Program != nil || c.Supports(k) != nil || c.TooSlow(k) {
			continue
		}
		const mostTries = 3
		decided := len(j.votes) > timed && majority(j.problem, j.votes) != nil
		if decided || tries == mostTries {
			return
		}
		tries++
		outsider := &contender{Contender: c}
		reference := p.runner.Subject(c, k, func(answer problem.Answer) error { return j.hear(outsider, answer) })
		reference.FindPace(ctx, max(p.slowCall, verifyLimit))
	}
}

func (p *plan) countVotes(w *workload, j *jury) {
	agreeing := majority(j.problem, j.votes)
	for _, v := range j.votes {
		inRun := slices.Contains(p.contenders, v.voter)
		switch {
		case !inRun:
		case agreeing == nil:
			p.fail(&v.voter.standing, fmt.Sprintf("on %s: %s", w.Name, describeSplit(j.votes)))
		case !j.problem.Same(v.answer, agreeing[0].answer):
			p.fail(&v.voter.standing, fmt.Sprintf("on %s: %v: %s, want %s", w.Name, problem.ErrWrong, v.answer.Text, agreeing[0].answer.Text))
		}
	}
	if agreeing == nil {
		w.Check = "not settled"
		return
	}
	last := agreeing[len(agreeing)-1]
	j.agreed, w.Answer = &last.answer, last.answer.Text
	if last.answer.Source != "" {
		w.Check = "published in " + last.answer.Source
		return
	}
	for _, v := range agreeing {
		if !slices.Contains(w.witnesses, v.voter) {
			w.witnesses = append(w.witnesses, v.voter)
		}
	}
}

// crossCheck says who agreed on the answer. One that has proved wrong anywhere is no witness.
func (w *workload) crossCheck() string {
	var names []string
	for _, c := range w.witnesses {
		if c.failure == "" {
			names = append(names, c.Label)
		}
	}
	switch len(names) {
	case 0, 1:
		return "not cross-checked: no other strategy could answer"
	case 2:
		return "cross-checked by " + human.List(names)
	}
	return fmt.Sprintf("cross-checked by %s and %s", names[len(names)-1], human.Plural(len(names)-1, "other"))
}

// CrossCheck sets an answer against that of the most advanced other variant that can give one, in this process.
func CrossCheck(ctx context.Context, c *problem.Contender, k problem.Case, answer problem.Answer) error {
	for _, reference := range slices.Backward(problem.Set{c.Problem}.Contenders()) {
		if reference.Name == c.Name || reference.Supports(k) != nil || reference.TooSlow(k) {
			continue
		}
		reply, err := worker.Here(problem.Set{c.Problem})(ctx, worker.Request{Contender: reference.Label, Case: k, Order: &measure.Order{}})
		if err != nil {
			continue
		}
		if !c.Problem.Same(answer, reply.Answer) {
			return errors.New(describeSplit([]vote{{&contender{Contender: c}, answer}, {&contender{Contender: reference}, reply.Answer}}))
		}
		break
	}
	return nil
}
