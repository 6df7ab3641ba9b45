package race

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/internal/human"
)

// settle decides the answer of a case from the contenders' first ones, and fails those that gave another.
func (p *plan) settle(ctx context.Context, w *workload, each *pairing, votes []problem.Vote) {
	if each.agreed != nil {
		w.Answer, w.Check = each.agreed.Text, "published in "+each.agreed.Source
		return
	}
	if len(votes) == 0 {
		return
	}
	agreeing, split := each.problem.Settle(each.input, votes, func(c *problem.Contender) (problem.Answer, error) {
		if own := p.find(c.Label); own != nil && own.failure != "" {
			return problem.Answer{}, problem.ErrWrong
		}
		b, answer := p.Sides.Survey(ctx, Call{Contender: c, Case: each.input, FirstLimit: max(p.slowCall, verifyLimit)})
		if b.Fault != nil {
			return answer, b.Fault
		}
		return answer, nil
	})
	for _, v := range votes {
		err := split
		if split == nil {
			err = each.problem.Check(v.Answer, agreeing[0].Answer)
		}
		if err != nil {
			p.fail(&p.find(v.Label).contender, fmt.Sprintf("on %s: %v", w.Name, err))
		}
	}
	if split != nil {
		w.Check = "not settled"
		return
	}
	each.agreed = &agreeing[0].Answer
	w.Answer, w.Check = each.agreed.Text, "published in "+each.agreed.Source
	if each.agreed.Source == "" {
		for _, v := range agreeing {
			w.agreeing = append(w.agreeing, v.Label)
		}
	}
}

// checkWork fails a contender whose work is not that of the others on its tree.
func (p *plan) checkWork(w *workload, k problem.Case) {
	sizes := map[string]uint64{}
	maps.Copy(sizes, k.Work)
	for _, e := range w.running() {
		if !p.find(e.Strategy).WalksTree() || e.Work == 0 {
			continue
		}
		sizes[e.Tree] = cmp.Or(sizes[e.Tree], e.Work)
		if e.Work != sizes[e.Tree] {
			p.fail(e.of, fmt.Sprintf("on %s: %d %ss, but the %s tree has %d", w.Name, e.Work, w.Unit(e.Entry), e.Tree, sizes[e.Tree]))
		}
	}
}

// crossCheck says who agreed on the answer. One that has since proved wrong does not count.
func (w *workload) crossCheck() string {
	names := slices.DeleteFunc(slices.Clone(w.agreeing), func(label string) bool {
		return slices.ContainsFunc(w.entries, func(e *entry) bool { return e.Strategy == label && e.of.failure != "" })
	})
	switch len(names) {
	case 0, 1:
		return "not cross-checked: no other strategy could answer"
	case 2:
		return "cross-checked by " + human.List(names)
	}
	return fmt.Sprintf("cross-checked by %s and %s", names[len(names)-1], human.Plural(len(names)-1, "other"))
}

// warnOfMemory notes a contender that seems to keep its answer from one call to the next.
func (p *plan) warnOfMemory(e *entry) {
	const fewestCycles, muchWork, muchFaster = 0.25, 1000, 200 // no core does more than about four steps in a cycle
	const slowCall, instantCall = 2e-3, 2e-6
	pace, cycles := e.benchmark.Pace, e.benchmark.First.Cycles
	isTooCheap := e.Work >= muchWork && cycles > 0 && cycles/float64(e.Work) < fewestCycles
	isOnlyFirstSlow := pace.FirstCall > slowCall && pace.FirstCall > muchFaster*pace.Call && pace.Call < instantCall
	warning := e.Strategy + " seems to remember its answer between calls, so its times may not be those of the work."
	if (isTooCheap || isOnlyFirstSlow) && !slices.Contains(p.run.Notes, warning) {
		p.Notify("warning: " + warning)
		p.note(warning)
	}
}
