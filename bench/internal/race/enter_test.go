package race

import (
	"testing"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/runfile"
)

func TestAProgramIsAsSlowAsTheVariantWhoseWorkItDoes(t *testing.T) {
	enter := func(label string, program *problem.Program, slow bool) *contender {
		variant := &problem.Variant{Program: program, TooSlow: func(problem.Case) bool { return slow }}
		return &contender{Contender: &problem.Contender{Variant: variant, Label: label}}
	}
	program := enter("program", new(problem.Program), false)
	contenders := []*contender{enter("search", nil, true), enter("sweep", nil, false), program}
	for _, c := range []struct {
		work uint64
		slow bool
	}{{0, false}, {900, true}, {30, false}, {900, true}, {77, false}} {
		likenPrograms(contenders, []*entrant{
			{Entry: &runfile.Entry{Strategy: "search", Work: 900}},
			{Entry: &runfile.Entry{Strategy: "sweep", Work: 30}},
			{Entry: &runfile.Entry{Strategy: "program", Work: c.work}},
		})
		if got := program.shouldBeSlow(problem.Case{}); got != c.slow {
			t.Errorf("after %d units of work, slow is %v", c.work, got)
		}
	}
}

func TestASlowProgramIsLeftOffInEverySuite(t *testing.T) {
	for suite, allowed := range allowances {
		r := race{allowance: allowed}
		if limit, onTrial := r.firstCallLimit(false, true); !onTrial || limit != allowed.slowCall {
			t.Errorf("%s: a program gets %v, and is on trial: %v", suite, limit, onTrial)
		}
		if limit, onTrial := r.firstCallLimit(true, true); onTrial || limit != programLimit {
			t.Errorf("%s: a program that must run gets %v, and is on trial: %v", suite, limit, onTrial)
		}
	}
}
