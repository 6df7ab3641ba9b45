// Package problem is a bench.Problem with its types erased: what the harness knows of any problem.
package problem

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/param"
)

// A Problem has cases, and variants that solve them.
type Problem struct {
	record.Problem
	Variants []*Variant
	Kernels  string // the machine code that its variants use here, if they have a choice

	// Suite returns the cases that a suite times.
	Suite func(name string) ([]Workload, error)
	// Find returns the case that a user names.
	Find func(text string) (Case, error)
	// Typical names a case on which a variant takes a moment.
	Typical func(v *Variant) string
	// Same reports whether two answers agree.
	Same func(a, b Answer) bool
	// Depths counts the nodes of some trees by depth. It may be nil.
	Depths func(ctx context.Context, trees []string) []record.Depths
	// Adopt makes a variant of a program. It is nil if the cases cannot be written as arguments.
	Adopt func(p *Program) *Variant
	// Placeholders are the names that its arguments may have. It is set with Adopt.
	Placeholders []string
	// Least is the work of a case below which no variant can go, or 0 if that is not known.
	Least func(ctx context.Context, k Case) uint64
	// Small names a case that is only set-up, and then ever larger ones for a branch predictor to learn. It may be empty.
	Small []string
}

// A Workload is a case in a suite.
type Workload struct {
	Case      Case
	Skip, Add []string // variants that are left off, and contenders with settings that join
}

// A Case is an input, in a form that can be sent to a worker.
type Case struct {
	Name  string
	Size  int
	Known *Answer           // nil if the variants must check each other
	Work  map[string]uint64 // by tree, as far as it is known
	Spec  json.RawMessage   `json:",omitempty"` // of a case that the problem does not list
}

// An Answer is a result, in a form that can be sent back.
type Answer struct {
	Text   string
	Sum    uint64          // of an answer too long for Text
	Data   json.RawMessage `json:",omitempty"` // empty if the value does not survive JSON
	Source string          // who vouches for it, if anyone does
}

// A Variant is one way to solve a problem.
type Variant struct {
	record.Variant
	Inputs, Note string
	Threads      bool
	Params       []param.Param
	Program      *Program // if it is one

	Supports func(Case) error
	TooSlow  func(Case) bool // it would surely take minutes
	Bind     func(Case, Settings) (Binding, error)
	Verify   func(context.Context, Settings, Effort) Verification
	// HasOwnSuite says that its verification needs no comparing with other variants.
	HasOwnSuite bool
}

// Settings say how a variant is run.
type Settings struct {
	Threads int
	Params  map[string]int
}

// A Binding is a variant, ready to solve one case.
type Binding struct {
	// Call checks the answer against the known one, or else against that of the first call.
	Call func(ctx context.Context) (work uint64, err error)
	// Answer returns what the calls gave. With vouch it also looks for a published source, which may take a while.
	Answer func(vouch bool) (Answer, error)
}

// ErrWrong marks a wrong answer.
var ErrWrong = errors.New("wrong answer")

// An Effort says how large the cases of a verification may be.
type Effort int

// The efforts.
const (
	Quick Effort = iota
	Standard
	Long
)

// A Verification is how a variant fared.
type Verification struct {
	Passed, Refused int
	Failures        []string
	Outcomes        []Outcome // to set against those of other variants
	Startup         float64   // of a program, in seconds
}

// An Outcome is what a variant made of a case.
type Outcome struct {
	Case   string
	Answer Answer
	Work   uint64
}

// A Definition is a bench.Problem of any types.
type Definition interface {
	// Erased checks the problem, and returns it in the harness's terms.
	Erased() (*Problem, error)
}

// Open makes a set of some definitions. No two problems, and no two variants, may share a name.
func Open(definitions ...Definition) (Set, error) {
	var set Set
	for _, d := range definitions {
		p, err := d.Erased()
		if err != nil {
			return nil, err
		}
		if set.Problem(p.Name) != nil {
			return nil, fmt.Errorf("the problem %q is given twice", p.Name)
		}
		set = append(set, p)
	}
	if len(set) == 0 {
		return nil, errors.New("there is no problem to measure")
	}
	return set, set.checkNames()
}

type beatKey struct{}

// WithBeat returns a context for which BeatOf gives beat.
func WithBeat(ctx context.Context, beat func()) context.Context {
	return context.WithValue(ctx, beatKey{}, beat)
}

const (
	// CasesVariable tells Go benchmarks to run other cases. It holds JSON: for each key, such as board, a list of cases.
	CasesVariable = "TOURBENCH_CASES"
	// BenchmarkSuite is the suite of the Go benchmarks. A problem that has no such suite uses its quick one.
	BenchmarkSuite = "benchmarks"
)

// AddCase gives a text to every problem that knows it, among those with a key unless that is empty.
func (s Set) AddCase(cases map[string][]Case, key, text string) (refusal error) {
	found := false
	for _, p := range s {
		if key != "" && p.Key != key {
			continue
		}
		k, err := p.Find(text)
		if err == nil {
			cases[p.Name], found = append(cases[p.Name], k), true
		}
		refusal = cmp.Or(refusal, err)
	}
	if found {
		return nil
	}
	return refusal
}

// BeatOf returns a function that tells whoever limits the time of a call that a new one begins.
func BeatOf(ctx context.Context) func() {
	if beat, ok := ctx.Value(beatKey{}).(func()); ok {
		return beat
	}
	return func() {}
}
