package bench

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/enumerators/verify"
	"github.com/tourbench/tourbench/internal/param"
)

// A Problem is a question with cases to ask, and variants that answer them.
//
// Answers travel between processes as JSON. One that does not survive that is compared as fmt prints it.
type Problem[In, Out any] struct {
	Name     string // one word, such as queens
	About    string // a sentence or two for the report
	Unit     string // of work, in the singular, such as node
	Cases    []Case[In, Out]
	Variants []Variant[In, Out] // from the plainest to the most advanced

	// The rest may be left out.

	// Equal reports whether two answers agree. By default it is reflect.DeepEqual.
	Equal func(got, want Out) bool
	// Suites names the cases that each of quick, default, historic and full times. A suite that is
	// not there is the default one, and without that every case is timed. All cases are verified.
	Suites map[string][]string
	// Args gives the values of the placeholders, such as {n}, with which a program can be given a
	// case. It returns nil for a case that cannot be written so.
	Args func(In) map[string]string
	// Depths counts the nodes of a tree at each depth, on the smallest timed case, for a chart.
	Depths  func(in In, tree string) []float64
	Picture *Picture

	// Heading opens its part of a report. By default it is the name.
	Heading string
	// Key is the word for a case, which also names the flag that chooses one. By default it is case.
	Key string
	// Counts is what an answer counts, in the plural, if it is a number.
	Counts string
	// InSteps says that an answer is a number of terms, and that cycles are given for each step between two.
	InSteps bool
	// Kernels names the machine code that its variants use here, if they have a choice.
	Kernels string
	Story   *Story
	History *History

	// Find reads a case that a user names and that is not among the Cases. Such a case must survive JSON.
	Find func(text string) (Case[In, Out], error)
	// Verified names cases for Find, on which the variants are verified in place of the Cases.
	Verified []string
	// Plan replaces Suites, where some variants are too slow for some cases.
	Plan func(suite string) []Workload
	// Typical names a case on which the variants of a tree take a moment. By default it is the last of the quick suite.
	Typical func(tree string) string
	// Digest stands for an answer that is too large to send.
	Digest func(Out) (text string, sum uint64)
	// Vouch checks an answer against published figures, and returns their source if there are any.
	Vouch func(In, Out) (source string, err error)
	// Least is the work below which no pruning rule can go, or 0 if it is not known.
	Least func(context.Context, In) uint64
	// Small names a case that is only set-up, and then ever larger ones for a branch predictor to learn.
	// Mispredictions are estimated from them.
	Small []string
}

// A Workload is a case in a suite.
type Workload struct {
	Case string
	// Skip has the variants that are known to be too slow for it.
	Skip []string
	// Add has contenders with settings that run it too, such as batch:threads=2.
	Add []string
}

type (
	// A Story is what a problem shows first.
	Story = record.Story
	// History is what others reported on other machines.
	History = record.History
	// A Posting is a historical row of a table.
	Posting = record.Posting
	// A Claim is a historical gain, or a time.
	Claim = record.Claim
	// A Param is a setting that changes a variant's speed, and never its answer.
	Param = param.Param
	// Any is a Problem of any types.
	Any = problem.Definition
)

// A Case is one input.
type Case[In, Out any] struct {
	Name  string
	Input In
	Size  int // orders a family of cases, for growth charts; 0 for one outside it
	// Want is the known answer, and Source says where it is from. If it is nil, the variants check each other.
	Want   *Out
	Source string
	Work   map[string]uint64 // the known sizes of trees, by their names
}

// A Variant is one way to solve a problem.
type Variant[In, Out any] struct {
	Name string
	// Solve returns the answer, and the units of work that it took, or 0 if it does not count them.
	// It should return soon after ctx ends. One that calls ctx.Err every 10 to 100 microseconds
	// can be cut into slices there, which gives the steadiest figures.
	Solve func(ctx context.Context, in In, o Options) (answer Out, work uint64, err error)

	// The rest may be left out.

	Idea     string // one line
	Improves string // the variant that it builds on
	Tree     string // variants that name the same tree must agree on the work
	Unit     string // of its work, if it is not the problem's; its work is then set against no other's
	Threads  bool   // it heeds Options.Threads
	Params   []Param
	Supports func(In) error // returns the reason for refusing an input

	Inputs string // those that it supports, in a few words
	Note   string // a caveat that holds on this machine
	// TooSlow reports whether a call would surely take minutes, so that it is not even tried.
	TooSlow func(In) bool
	// Verify is a suite of its own, in place of the problem's cases.
	Verify func(context.Context, Options, verify.Effort) verify.Report
}

// Options say how a variant is to run.
type Options struct {
	Threads int            // at least 1
	Params  map[string]int // a value for each of the variant's parameters; it must not be changed
}

// A Picture opens a problem's part of the report: a line, and dots, on a grid.
// Places are a column and a row, counted from 0 at the top left.
type Picture struct {
	Caption    string
	Rows, Cols int
	Line, Dots [][2]int
}

func (p *Picture) fits() bool {
	isOutside := func(place [2]int) bool {
		column, row := place[0], place[1]
		return column < 0 || column >= p.Cols || row < 0 || row >= p.Rows
	}
	return !slices.ContainsFunc(p.Line, isOutside) && !slices.ContainsFunc(p.Dots, isOutside)
}

func (p Problem[In, Out]) validate() error {
	switch {
	case p.Name == "" || strings.ContainsFunc(p.Name, unicode.IsSpace):
		return fmt.Errorf("a problem needs a name of one word, not %q", p.Name)
	case len(p.Cases) == 0 && p.Find == nil:
		return fmt.Errorf("the problem %s has no cases", p.Name)
	case len(p.Verified) > 0 && p.Find == nil:
		return fmt.Errorf("the problem %s has names in Verified, and no Find to read them", p.Name)
	case len(p.Variants) == 0:
		return fmt.Errorf("the problem %s has no variants", p.Name)
	case p.Picture != nil && !p.Picture.fits():
		return fmt.Errorf("the picture of %s leaves its grid of %d rows and %d columns", p.Name, p.Picture.Rows, p.Picture.Cols)
	}
	cases := map[string]bool{}
	for _, c := range p.Cases {
		if c.Name == "" || cases[c.Name] {
			return fmt.Errorf("the problem %s has a case whose name %q is empty or repeated", p.Name, c.Name)
		}
		cases[c.Name] = true
	}
	for suite, names := range p.Suites {
		if !slices.Contains([]string{"quick", "default", "historic", "full"}, suite) {
			return fmt.Errorf("the problem %s has a suite %q: choose from quick, default, historic and full", p.Name, suite)
		}
		if at := slices.IndexFunc(names, func(name string) bool { return !cases[name] }); at >= 0 {
			return fmt.Errorf("the %s suite of %s names %q, which is none of its cases", suite, p.Name, names[at])
		}
	}
	for _, v := range p.Variants {
		isBase := func(other Variant[In, Out]) bool { return other.Name == v.Improves }
		switch {
		case v.Solve == nil:
			return fmt.Errorf("the variant %q of %s has no Solve", v.Name, p.Name)
		case v.Improves != "" && !slices.ContainsFunc(p.Variants, isBase):
			return fmt.Errorf("%s improves on %q, which is not a variant of %s", v.Name, v.Improves, p.Name)
		}
	}
	return nil
}
