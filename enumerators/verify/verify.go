// Package verify is the suite that every strategy must pass. Like testing/fstest it needs no
// *testing.T, so tests, commands and other modules all use it.
//
// [Tours] checks a counter against the published counts, the boards on which the split rule goes
// wrong, the sizes of the search trees, transposition, and naive on seeded random boards. [Walks]
// checks a walker against the published walks, and queen-naive on seeded random rules. [Graphs] checks
// a counter against the published tables, the wazir's random boards, and seeded random graphs.
// A strategy may refuse an input, but it may never give a wrong answer.
package verify

import (
	"context"
	"errors"
	"fmt"
)

// An Effort says how large the inputs may be. The time follows from the strategy's tree.
type Effort int

// The efforts. Each includes the checks of those before it.
const (
	Quick    Effort = iota // a fraction of a second, as before a timing
	Standard               // a few seconds
	Long                   // up to a few minutes
)

// maxFailures is where a suite stops: further failures rarely say anything new.
const maxFailures = 5

// A Report is the outcome of a suite.
type Report struct {
	Strategy string
	Passed   int
	Refused  int     // inputs that the strategy does not support
	Failures []error // the smallest inputs first, within each kind of check
}

// Err returns nil if the strategy passed, and otherwise its failures.
func (r Report) Err() error {
	if len(r.Failures) == 0 {
		return nil
	}
	return fmt.Errorf("%s is wrong: %w", r.Strategy, errors.Join(r.Failures...))
}

// errRefused marks a check that did not apply.
var errRefused = errors.New("refused")

// check runs one check, unless the suite is over. A panic in the strategy is a failure.
func (r *Report) check(ctx context.Context, input string, run func() error) {
	if len(r.Failures) >= maxFailures || ctx.Err() != nil {
		return
	}
	err := func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v", cause)
			}
		}()
		return run()
	}()
	switch {
	case err == nil:
		r.Passed++
	case errors.Is(err, errRefused):
		r.Refused++
	default:
		r.Failures = append(r.Failures, fmt.Errorf("%s: %w", input, err))
	}
}

// finish makes sure that a suite which checked too little does not pass.
func (r *Report) finish(ctx context.Context) Report {
	switch {
	case len(r.Failures) > 0:
	case ctx.Err() != nil:
		r.Failures = append(r.Failures, context.Cause(ctx))
	case r.Passed == 0:
		r.Failures = append(r.Failures, errors.New("it refused every input, so nothing could be checked"))
	}
	return *r
}
