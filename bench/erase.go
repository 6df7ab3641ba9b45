package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc64"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/human"
)

// Erased checks the problem, and returns it in the harness's own terms. It makes a Problem an [Any].
func (p Problem[In, Out]) Erased() (*problem.Problem, error) {
	if err := p.validate(); err != nil {
		return nil, err
	}
	if p.Equal == nil {
		p.Equal = func(got, want Out) bool { return reflect.DeepEqual(got, want) }
	}
	p.Unit = cmp.Or(p.Unit, "step")
	erased := &problem.Problem{
		Problem: record.Problem{
			Name: p.Name, Heading: p.Heading, About: p.About, Key: cmp.Or(p.Key, "case"), Counts: p.Counts, Unit: p.Unit,
			Picture: (*record.Picture)(p.Picture), History: p.History, Story: p.Story, InSteps: p.InSteps,
		},
		Kernels: p.Kernels, Small: p.Small,
		Suite: p.suite, Find: p.findCase, Typical: p.typicalCase, Same: p.same,
	}
	for _, v := range p.Variants {
		erased.Variants = append(erased.Variants, p.eraseVariant(v))
	}
	if p.Depths != nil {
		erased.Depths = p.depths
	}
	if p.Least != nil {
		erased.Least = p.least
	}
	if p.Args != nil {
		erased.Adopt = p.adopt
		for _, c := range p.Cases {
			erased.Placeholders = slices.AppendSeq(erased.Placeholders, maps.Keys(p.Args(c.Input)))
		}
		erased.Placeholders = slices.Compact(slices.Sorted(slices.Values(erased.Placeholders)))
	}
	return erased, nil
}

// verifiedCases returns those that Verified names, or else the Cases.
func (p Problem[In, Out]) verifiedCases() (cases []Case[In, Out], _ error) {
	if len(p.Verified) == 0 {
		return p.Cases, nil
	}
	for _, name := range p.Verified {
		c, err := p.Find(name)
		if err != nil {
			return nil, err
		}
		cases = append(cases, c)
	}
	return cases, nil
}

func (p Problem[In, Out]) planned(name string) (rows []Workload) {
	if p.Plan != nil {
		return p.Plan(name)
	}
	if name == problem.BenchmarkSuite {
		name = "quick"
	}
	names, ok := p.Suites[name]
	if !ok {
		names, ok = p.Suites["default"]
	}
	for _, c := range p.Cases {
		if !ok || slices.Contains(names, c.Name) {
			rows = append(rows, Workload{Case: c.Name})
		}
	}
	return rows
}

func (p Problem[In, Out]) suite(name string) (workloads []problem.Workload, _ error) {
	for _, r := range p.planned(name) {
		k, err := p.findCase(r.Case)
		if err != nil {
			return nil, err
		}
		workloads = append(workloads, problem.Workload{Case: k, Skip: r.Skip, Add: r.Add})
	}
	return workloads, nil
}

func (p Problem[In, Out]) listed(name string) (Case[In, Out], bool) {
	at := slices.IndexFunc(p.Cases, func(c Case[In, Out]) bool { return c.Name == name })
	if at < 0 {
		return Case[In, Out]{}, false
	}
	return p.Cases[at], true
}

func (p Problem[In, Out]) findCase(text string) (problem.Case, error) {
	if c, ok := p.listed(text); ok {
		return p.eraseCase(c), nil
	}
	if p.Find == nil {
		var names []string
		for _, c := range p.Cases {
			names = append(names, c.Name)
		}
		return problem.Case{}, fmt.Errorf("%s has no case %q: choose from %s", p.Name, text, human.Line(strings.Join(names, ", ")))
	}
	c, err := p.Find(text)
	if err != nil {
		return problem.Case{}, err
	}
	return p.foundCase(c)
}

// foundCase erases a case that a worker cannot look up.
func (p Problem[In, Out]) foundCase(c Case[In, Out]) (k problem.Case, err error) {
	k = p.eraseCase(c)
	k.Spec, err = json.Marshal(c)
	return k, err
}

func (p Problem[In, Out]) eraseCase(c Case[In, Out]) problem.Case {
	k := problem.Case{Name: c.Name, Size: c.Size, Work: c.Work}
	if c.Want != nil {
		k.Known = new(p.answer(*c.Want, cmp.Or(c.Source, "the problem's own table")))
	}
	return k
}

func (p Problem[In, Out]) restore(k problem.Case) (c Case[In, Out], err error) {
	if len(k.Spec) > 0 {
		return c, json.Unmarshal(k.Spec, &c)
	}
	c, ok := p.listed(k.Name)
	if !ok {
		err = fmt.Errorf("%s has no case %q in a worker: its cases must be the same in every process", p.Name, k.Name)
	}
	return c, err
}

// typicalCase is the last case of the quick suite that the variant supports.
func (p Problem[In, Out]) typicalCase(v *problem.Variant) (name string) {
	if p.Typical != nil {
		return p.Typical(v.Tree)
	}
	for _, r := range p.planned("quick") {
		if name == "" || p.supportsNamed(v, r.Case) {
			name = r.Case
		}
	}
	return name
}

func (p Problem[In, Out]) supportsNamed(v *problem.Variant, name string) bool {
	k, err := p.findCase(name)
	return err == nil && v.Supports(k) == nil
}

func (p Problem[In, Out]) depths(_ context.Context, trees []string) (all []record.Depths) {
	quick := p.planned("quick")
	if len(quick) == 0 {
		return nil
	}
	k, findErr := p.findCase(quick[0].Case)
	c, restoreErr := p.restore(k)
	if findErr != nil || restoreErr != nil {
		return nil
	}
	for _, tree := range trees {
		nodes := p.Depths(c.Input, tree)
		if end := slices.IndexFunc(nodes, func(n float64) bool { return !(n >= 1) }); end >= 0 {
			nodes = nodes[:end]
		}
		all = append(all, record.Depths{Kind: p.Name, Case: c.Name, Tree: tree, Nodes: nodes})
	}
	return all
}

func (p Problem[In, Out]) least(ctx context.Context, k problem.Case) uint64 {
	c, err := p.restore(k)
	if err != nil { // the rounds have reported it
		return 0
	}
	return p.Least(ctx, c.Input)
}

func (p Problem[In, Out]) text(out Out) string {
	if p.Digest != nil {
		text, _ := p.Digest(out)
		return text
	}
	return fmt.Sprint(out)
}

func (p Problem[In, Out]) answer(out Out, source string) problem.Answer {
	if p.Digest != nil {
		text, sum := p.Digest(out)
		return problem.Answer{Text: text, Sum: sum, Source: source}
	}
	answer := problem.Answer{Text: fmt.Sprint(out), Source: source}
	var again Out
	if data, err := json.Marshal(out); err == nil && json.Unmarshal(data, &again) == nil && p.Equal(again, out) {
		answer.Data = data
	}
	if _, isNumber := new(big.Int).SetString(answer.Text, 10); !isNumber {
		answer.Text, answer.Sum = human.Line(answer.Text), crc64.Checksum([]byte(answer.Text), crc64.MakeTable(crc64.ECMA))
	}
	return answer
}

func (p Problem[In, Out]) same(a, b problem.Answer) bool {
	var first, second Out
	if len(a.Data) > 0 && len(b.Data) > 0 && json.Unmarshal(a.Data, &first) == nil && json.Unmarshal(b.Data, &second) == nil {
		return p.Equal(first, second)
	}
	return a.Text == b.Text && a.Sum == b.Sum
}

// adopt makes a variant of a program, which prints its answer as one word of JSON, or as a bare string.
func (p Problem[In, Out]) adopt(program *problem.Program) *problem.Variant {
	erased := p.eraseVariant(Variant[In, Out]{
		Name: program.Name, Idea: "an external program",
		Supports: func(in In) error {
			if p.Args(in) == nil {
				return fmt.Errorf("%s is a program, and this %s cannot be written as its arguments", program.Name, cmp.Or(p.Key, "case"))
			}
			return nil
		},
		Solve: func(ctx context.Context, in In, _ Options) (out Out, work uint64, err error) {
			word, work, err := program.Run(ctx, p.Args(in))
			if err != nil {
				return out, 0, err
			}
			if json.Unmarshal([]byte(word), &out) != nil && json.Unmarshal([]byte(strconv.Quote(word)), &out) != nil {
				err = fmt.Errorf("it printed %.40q, which is not an answer", word)
			}
			return out, work, err
		},
	})
	erased.Program = program
	return erased
}
