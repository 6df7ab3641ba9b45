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
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/turns"
	"github.com/tourbench/tourbench/internal/atomicfile"
)

const (
	screeningRounds = 8
	// leastGain is what a winner must gain to be worth a special build.
	leastGain = 0.02
)

// ErrWrong marks code that fails as it stands.
var ErrWrong = errors.New("there is nothing to tune")

// Options say what to try, and for how long.
type Options struct {
	Families []string      // of trials; all of them if it is empty
	Budget   time.Duration // for confirming the winner
	Timeout  time.Duration // for one call of a contender
	Progress func(label string) func(done float64)
}

// A source is the code to tune: a contender, or a Go benchmark.
type source struct {
	name, workload string
	target         build.Target
	test           bool
	benchmark      string // its name in a side
	module         string
	params         []problem.Param
	// open links a trial's target once, checks it, and gives the trial its side.
	open    func(ctx context.Context, t *trial, target build.Target) error
	profile func(ctx context.Context) (*profile.Recording, error)
	// commands returns the shell commands that build and run a trial.
	commands func(t *trial, flags []string) []string
}

// A tuner is a tuning under way.
type tuner struct {
	Options
	source
	*build.Scratch
	standard *trial
}

func (t *tuner) profileFile() string { return filepath.Join(t.Dir, "cpu.pprof") }

func (t *tuner) prepare(ctx context.Context, each *trial) {
	target := t.target
	target.Flags = slices.Concat(target.Flags, each.buildFlags(t.module, t.profileFile()))
	target.Env, target.RunEnv = each.buildEnv, each.runEnv
	if each.failure = t.open(ctx, each, target); each.failure != nil {
		return
	}
	suite := turns.Survey(ctx, each.side, turns.WallClock, t.target.Limit())
	each.benchmark = cmp.Or(suite.Find(t.benchmark), &turns.Benchmark{Failure: cmp.Or(suite.Crash, "it gave no result")})
	if !each.benchmark.Runs() {
		each.failure = errors.New(each.benchmark.Failure + each.benchmark.Skip)
	}
}

func (t *tuner) run(ctx context.Context) (*Report, error) {
	t.standard = &trial{name: "default"}
	t.prepare(ctx, t.standard)
	if err := t.standard.failure; err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", ErrWrong, err))
	}
	cpu, err := t.profile(ctx)
	if err != nil {
		return nil, err
	}
	if err := atomicfile.Write(t.profileFile(), cpu.Raw.Write); err != nil {
		return nil, err
	}
	report := &Report{name: t.name, workload: t.workload, seconds: t.standard.benchmark.Pace.Call, trials: t.trials()}
	const hotLines = 12
	report.hotLines = hotLineTable(cpu.HotLines(hotLines), t.compilerRemarks(ctx))

	ranked := t.screen(ctx, report.trials)
	if both := combined(ranked); both != nil && ctx.Err() == nil {
		report.trials = append(report.trials, both)
		ranked = t.screen(ctx, []*trial{both, ranked[0]}) // the two finalists meet in rounds of their own
	}
	if len(ranked) > 0 && ranked[0].speedup.Value > 1+leastGain && ctx.Err() == nil {
		err = t.confirm(ctx, report, ranked[0])
	}
	report.interrupted = ctx.Err() != nil
	return report, cmp.Or(ctx.Err(), err, t.standard.failure)
}

// screen builds and checks the trials, times each beside the default, and returns those that passed, the fastest first.
func (t *tuner) screen(ctx context.Context, all []*trial) (passed []*trial) {
	const sampled = 10 * time.Second // sets the length of the samples
	contest := turns.Contest{Rounds: screeningRounds, Budget: sampled, OneLayout: true, Timeout: t.target.Limit(), Now: turns.WallClock}
	var built []*trial
	progress := t.Progress("building")
	for i, each := range all {
		progress(float64(i) / float64(len(all)))
		if each.benchmark == nil {
			t.prepare(ctx, each)
		}
		if ctx.Err() != nil {
			each.failure = nil
		} else if each.failure == nil {
			built = append(built, each)
			contest.Matches = append(contest.Matches, t.against(each))
		}
	}
	contest.Progress = t.Progress("screening")
	_ = contest.Play(ctx) // everything is linked, so only ctx can stop it
	for i, each := range built {
		if ratios := t.ratios(each, contest.Matches[i]); len(ratios) > 0 {
			each.speedup = stats.Median(ratios, stats.Alpha).Inverse()
			passed = append(passed, each)
		}
	}
	slices.SortStableFunc(passed, func(a, b *trial) int { return cmp.Compare(b.speedup.Value, a.speedup.Value) })
	return passed
}

func (t *tuner) against(each *trial) *turns.Match {
	return &turns.Match{Sides: [2]*turns.Benchmark{t.standard.benchmark, each.benchmark}, Threshold: leastGain}
}

// ratios returns a trial's time over the default's in each round, or notes who failed.
func (t *tuner) ratios(each *trial, m *turns.Match) (ratios []float64) {
	for side, culprit := range [2]*trial{t.standard, each} {
		if fault := m.Faults[side]; fault != nil {
			culprit.failure = fault
			return nil
		}
	}
	for _, round := range m.Rounds {
		ratios = append(ratios, round[turns.New].Seconds()/round[turns.Old].Seconds())
	}
	return ratios
}

func (t *tuner) confirm(ctx context.Context, report *Report, winner *trial) (err error) {
	match := t.against(winner)
	contest := turns.Contest{
		Matches: []*turns.Match{match}, Budget: t.Budget, FirstLayout: 1,
		Timeout: t.target.Limit(), Now: turns.WallClock, Progress: t.Progress("confirming"),
	}
	err = contest.Play(ctx)
	if rounds := len(t.ratios(winner, match)); rounds > 0 {
		report.leader, report.ratio, report.rounds = winner, match.Finding.Ratio, rounds
	}
	if err := cmp.Or(winner.failure, t.standard.failure); err != nil {
		return err
	}
	if !report.confirmed() {
		return err
	}
	var profile string
	if winner.pgo {
		profile, err = t.keepProfile()
	}
	report.commands = t.commands(winner, slices.Concat(t.target.Flags, winner.buildFlags(t.module, profile)))
	return err
}

// keepProfile saves the profile that a winning build needs, and returns its path from where the go command runs.
func (t *tuner) keepProfile() (string, error) {
	name := filepath.Join("results", time.Now().Format("tune-20060102-150405"), "default.pgo")
	data, err := os.ReadFile(t.profileFile())
	if err = cmp.Or(err, os.MkdirAll(filepath.Join(t.target.Dir, filepath.Dir(name)), 0o777)); err != nil {
		return "", err
	}
	return name, atomicfile.WriteBytes(filepath.Join(t.target.Dir, name), data)
}
