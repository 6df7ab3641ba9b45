// Package tune tries the settings that can make code faster without an edit.
//
// The best of many noisy timings looks better than it is. So the trials are only screened
// against the default, and the winner must then beat it in fresh rounds and fresh link layouts.
package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/param"
)

const (
	// ScreeningRounds are those of each trial.
	ScreeningRounds = 8
	// leastGain is what a winner must gain to be worth a special build.
	leastGain = 0.02
)

// ErrWrong marks code that fails as it stands.
var ErrWrong = errors.New("there is nothing to tune")

// Options say what to try, and for how long.
type Options struct {
	// Families are the kinds of trial. All are tried if it is empty.
	Families []string
	// Budget is for confirming the winner.
	Budget time.Duration
	// Timeout is for one call.
	Timeout  time.Duration
	Now      sampler.Clock
	Progress func(label string) func(done float64)
}

// Code is what is tuned: a contender, or a Go benchmark.
type Code interface {
	Params() []param.Param
	// Build builds the code as a trial says, checks it, and surveys it.
	Build(ctx context.Context, t *Trial) (*sampler.Benchmark, error)
	// Profile returns the hottest lines of the default build, and keeps the profile for the trials that it guides.
	Profile(ctx context.Context, standard *sampler.Benchmark) ([]Line, error)
	// Commands returns those that build and run a trial.
	Commands(t *Trial) ([]string, error)
}

// A Report is what tuning found.
type Report struct {
	Name, Workload string
	// Seconds is about the time of a call by default.
	Seconds float64
	Trials  []*Trial
	Lines   []Line

	// Leader is that of the screening, if it gained enough to be tried again.
	Leader *Trial
	// Finding is of its time over the default's, in so many fresh Rounds.
	Finding     stats.Finding
	Rounds      int
	Commands    []string
	Interrupted bool
}

// IsConfirmed reports whether the leader is the winner.
func (r *Report) IsConfirmed() bool {
	return r.Leader != nil && r.Finding.Verdict == record.Better && 1/r.Finding.Ratio.Value > 1+leastGain
}

// A tuner is a tuning under way.
type tuner struct {
	Options
	Code
	standard *Trial
}

// Run tunes some code. If ctx ends, it returns the report so far with the error.
func Run(ctx context.Context, code Code, o Options) (_ *Report, err error) {
	t := &tuner{o, code, &Trial{Name: "default"}}
	if t.standard.benchmark, err = code.Build(ctx, t.standard); err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", ErrWrong, err))
	}
	report := &Report{Seconds: t.standard.benchmark.Pace.Call, Trials: t.trials()}
	if report.Lines, err = code.Profile(ctx, t.standard.benchmark); err != nil {
		return nil, err
	}
	ranked, err := t.screen(ctx, report.Trials)
	if both := combined(ranked); both != nil && err == nil {
		report.Trials = append(report.Trials, both)
		ranked, err = t.screen(ctx, []*Trial{both, ranked[0]}) // the two finalists meet in rounds of their own
	}
	if len(ranked) > 0 && ranked[0].Speedup.Value > 1+leastGain && err == nil {
		err = t.confirm(ctx, report, ranked[0])
	}
	report.Interrupted = ctx.Err() != nil
	return report, cmp.Or(ctx.Err(), err, t.standard.Failure)
}

// screen builds and checks the trials, times each beside the default, and returns those that passed, the fastest first.
func (t *tuner) screen(ctx context.Context, all []*Trial) (passed []*Trial, err error) {
	const whole = 300 * time.Millisecond // the winner gets true whole rounds afterwards
	rounds := sampler.Comparison{Rounds: ScreeningRounds, Whole: whole, OneLayout: true, Timeout: t.Timeout, Now: t.Now}
	var built []*Trial
	progress := t.Progress("building")
	for i, each := range all {
		progress(float64(i) / float64(len(all)))
		if each.benchmark == nil {
			each.benchmark, each.Failure = t.Build(ctx, each)
		}
		if ctx.Err() != nil {
			each.Failure = nil
		} else if each.Failure == nil {
			built, rounds.Pairs = append(built, each), append(rounds.Pairs, t.against(each))
		}
	}
	rounds.Progress = t.Progress("screening")
	err = rounds.Run(ctx)
	for i, each := range built {
		if pair := rounds.Pairs[i]; t.hasRounds(each, pair) {
			each.Speedup, passed = pair.Time(stats.Alpha).Inverse(), append(passed, each)
		}
	}
	slices.SortStableFunc(passed, func(a, b *Trial) int { return cmp.Compare(b.Speedup.Value, a.Speedup.Value) })
	return passed, err
}

func (t *tuner) against(each *Trial) *sampler.Pair {
	return &sampler.Pair{Sides: [2]*sampler.Benchmark{t.standard.benchmark, each.benchmark}, Threshold: leastGain}
}

// hasRounds also notes who failed, if either side did.
func (t *tuner) hasRounds(each *Trial, pair *sampler.Pair) bool {
	for side, culprit := range [2]*Trial{t.standard, each} {
		if fault := pair.Faults[side]; fault != nil {
			culprit.Failure = fault
		}
	}
	return !pair.HasFault() && len(pair.Rounds) > 0
}

func (t *tuner) confirm(ctx context.Context, report *Report, leader *Trial) error {
	pair := t.against(leader)
	rounds := sampler.Comparison{
		Pairs: []*sampler.Pair{pair}, Budget: t.Budget, FirstLayout: 1, Timeout: t.Timeout, Now: t.Now, Progress: t.Progress("confirming"),
	}
	err := rounds.Run(ctx)
	if t.hasRounds(leader, pair) {
		report.Leader, report.Finding, report.Rounds = leader, pair.Finding, len(pair.Rounds)
	}
	if err = cmp.Or(leader.Failure, t.standard.Failure, err); err == nil && report.IsConfirmed() {
		report.Commands, err = t.Commands(leader)
	}
	return err
}
