package bench

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/enumerators/verify"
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

	builtin[In, Out]
}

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

	inputs, note string
	tooSlow      func(In) bool
}

// A Param is a setting that changes a variant's speed, and never its answer.
type Param struct {
	Name    string
	Default int
	Values  []int    // all that are allowed; tuning tries each
	Names   []string // if it is set, users write these in place of the values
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

// Any is a Problem of any types.
type Any interface {
	// Seal checks the problem, and wraps it for the harness. Only the harness can open the result.
	Seal() problem.Sealed
}

// builtin holds what only the built-in problems need so far.
type builtin[In, Out any] struct {
	heading, key, counts string
	inSteps              bool
	kernels              string
	history              *runfile.History
	placeholders         []string
	depthCase            string

	// find reads any case that a user names. Such a case must survive JSON.
	find func(text string) (Case[In, Out], error)
	// rows replaces Suites.
	rows    func(suite string) []row
	typical func(tree string) string
	// verify replaces the verification by cases.
	verify func(context.Context, Variant[In, Out], Options, verify.Effort) verify.Report
	// digest stands for an answer too large to send.
	digest func(Out) (text string, sum uint64)
	// vouch checks an answer against published figures, and returns their source if there are any.
	vouch func(In, Out) (source string, err error)
}

// A row is a case in a suite, with the variants that are known to be too slow for it, and contenders with settings that join.
type row struct {
	name      string
	skip, add []string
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
	case len(p.Cases) == 0 && p.find == nil:
		return fmt.Errorf("the problem %s has no cases", p.Name)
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
