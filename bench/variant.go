package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/enumerators/verify"
)

func (v Variant[In, Out]) supports(in In) error {
	if v.Supports == nil {
		return nil
	}
	return v.Supports(in)
}

func (v Variant[In, Out]) options(s problem.Settings) Options {
	o := Options{Threads: max(1, s.Threads), Params: map[string]int{}}
	for _, param := range v.Params {
		o.Params[param.Name] = param.Default
	}
	maps.Copy(o.Params, s.Params)
	return o
}

func (p Problem[In, Out]) eraseVariant(v Variant[In, Out]) *problem.Variant {
	return &problem.Variant{
		Variant: record.Variant{Name: v.Name, Idea: v.Idea, Improves: v.Improves, Tree: v.Tree, Unit: v.Unit},
		Inputs:  v.Inputs, Note: v.Note, Threads: v.Threads, Params: v.Params, HasOwnSuite: v.Verify != nil,
		Supports: func(k problem.Case) error {
			c, err := p.restore(k)
			if err != nil {
				return err
			}
			return v.supports(c.Input)
		},
		TooSlow: func(k problem.Case) bool {
			c, err := p.restore(k)
			return err == nil && v.TooSlow != nil && v.TooSlow(c.Input)
		},
		Bind: func(k problem.Case, s problem.Settings) (problem.Binding, error) {
			c, err := p.restore(k)
			return p.bind(v, c, v.options(s)), err
		},
		Verify: func(ctx context.Context, s problem.Settings, effort problem.Effort) problem.Verification {
			return p.verifyVariant(ctx, v, v.options(s), effort)
		},
	}
}

// bind makes the body of every measurement: one call, with its answer checked.
func (p Problem[In, Out]) bind(v Variant[In, Out], c Case[In, Out], o Options) problem.Binding {
	want := c.Want
	return problem.Binding{
		Call: func(ctx context.Context) (uint64, error) {
			got, work, err := v.Solve(ctx, c.Input, o)
			switch {
			case err != nil:
				return 0, err
			case want == nil:
				want = new(got)
			case !p.Equal(got, *want):
				return 0, fmt.Errorf("%w: %s", problem.ErrWrong, p.mismatch(got, *want))
			}
			return work, nil
		},
		Answer: func(vouch bool) (_ problem.Answer, err error) {
			source := ""
			if vouch && p.Vouch != nil {
				if source, err = p.Vouch(c.Input, *want); err != nil {
					err = fmt.Errorf("%w: %w", problem.ErrWrong, err)
				}
			}
			return p.answer(*want, source), err
		},
	}
}

func (p Problem[In, Out]) mismatch(got, want Out) string {
	return strings.TrimSpace(fmt.Sprintf("%.60s %s", p.text(got), p.Counts)) + fmt.Sprintf(", want %.60s", p.text(want))
}

func (p Problem[In, Out]) verifyVariant(ctx context.Context, v Variant[In, Out], o Options, effort problem.Effort) problem.Verification {
	if v.Verify == nil {
		return p.verifyCases(ctx, v, o, effort)
	}
	report := v.Verify(ctx, o, verify.Effort(effort))
	result := problem.Verification{Passed: report.Passed, Refused: report.Refused}
	for _, err := range report.Failures {
		result.Failures = append(result.Failures, err.Error())
	}
	return result
}

// slowCase is, for each effort, the time after which no larger case is tried.
var slowCase = [...]time.Duration{
	problem.Quick:    10 * time.Millisecond,
	problem.Standard: 200 * time.Millisecond,
	problem.Long:     10 * time.Second,
}

// verifyCases goes through the cases from the smallest, as far as the effort allows.
func (p Problem[In, Out]) verifyCases(
	ctx context.Context,
	v Variant[In, Out],
	o Options,
	effort problem.Effort,
) (result problem.Verification) {
	const mostFailures = 5
	cases, err := p.verifiedCases()
	if err != nil {
		return problem.Verification{Failures: []string{err.Error()}}
	}
	bySize := slices.SortedStableFunc(slices.Values(cases), func(a, b Case[In, Out]) int { return cmp.Compare(a.Size, b.Size) })
	for _, c := range bySize {
		if v.supports(c.Input) != nil || v.TooSlow != nil && v.TooSlow(c.Input) {
			result.Refused++
			continue
		}
		problem.BeatOf(ctx)()
		began := time.Now()
		outcome, err := p.verifyCase(ctx, v, c, o)
		switch {
		case err != nil:
			result.Failures = append(result.Failures, c.Name+": "+err.Error())
		case c.Want != nil:
			result.Passed++
		}
		result.Outcomes = append(result.Outcomes, outcome)
		outgrown := c.Size > 0 && time.Since(began) > slowCase[effort]
		if outgrown && (result.Passed > 0 || len(result.Outcomes) > 2) || len(result.Failures) == mostFailures || ctx.Err() != nil {
			break
		}
	}
	return result
}

func (p Problem[In, Out]) verifyCase(
	ctx context.Context,
	v Variant[In, Out],
	c Case[In, Out],
	o Options,
) (outcome problem.Outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	got, work, err := v.Solve(ctx, c.Input, o)
	treeSize := c.Work[v.Tree]
	switch {
	case err != nil:
		return outcome, err
	case c.Want != nil && !p.Equal(got, *c.Want):
		return outcome, errors.New(strings.TrimSuffix(p.mismatch(got, *c.Want)+" ("+c.Source+")", " ()"))
	case work != 0 && treeSize != 0 && work != treeSize:
		return outcome, fmt.Errorf("%d %ss, but the %s tree has %d", work, p.Unit, v.Tree, treeSize)
	case c.Want != nil:
		return problem.Outcome{Case: c.Name, Answer: *p.eraseCase(c).Known, Work: work}, nil
	}
	return problem.Outcome{Case: c.Name, Answer: p.answer(got, ""), Work: work}, nil
}
