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

	"github.com/tourbench/tourbench/bench/internal/flame"
	"github.com/tourbench/tourbench/bench/internal/gobuild"
	"github.com/tourbench/tourbench/bench/internal/measure"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/verdict"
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
	Progress func(label string) func(done float64)
}

// A source is the code to tune: a contender, or a Go benchmark.
type source struct {
	name, workload string
	target         gobuild.Target
	test           bool
	module         string
	params         []problem.Param
	// open links a trial's target once, checks it, and returns it as a subject.
	open    func(ctx context.Context, t *trial, target gobuild.Target) error
	profile func(ctx context.Context, t *trial) (*flame.Recording, error)
	// commands returns the shell commands that build and run a trial.
	commands func(t *trial, flags []string) []string
}

// A tuner is a tuning under way.
type tuner struct {
	Options
	source
	*gobuild.Scratch
	standard *trial
}

func (t *tuner) profileFile() string { return filepath.Join(t.Dir, "cpu.pprof") }

func (t *tuner) prepare(ctx context.Context, each *trial) {
	target := t.target
	target.Flags = slices.Concat(target.Flags, each.buildFlags(t.module, t.profileFile()))
	target.Env, target.RunEnv = each.buildEnv, each.runEnv
	each.failure = t.open(ctx, each, target)
	if each.failure == nil {
		each.subject.FindPace(ctx, 0)
		each.failure = each.subject.Err
	}
}

func (t *tuner) run(ctx context.Context) (*Report, error) {
	t.standard = &trial{name: "default"}
	t.prepare(ctx, t.standard)
	if err := t.standard.failure; err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", ErrWrong, err))
	}
	cpu, err := t.profile(ctx, t.standard)
	if err != nil {
		return nil, err
	}
	if err := atomicfile.Write(t.profileFile(), cpu.Raw.Write); err != nil {
		return nil, err
	}
	report := &Report{name: t.name, workload: t.workload, seconds: t.standard.subject.Pace.Seconds, trials: t.trials()}
	const hotLines = 12
	report.hotLines = hotLineTable(cpu.HotLines(hotLines), t.compilerRemarks(ctx))

	ranked := t.screen(ctx, report.trials)
	if both := combined(ranked); both != nil {
		report.trials = append(report.trials, both)
		ranked = t.screen(ctx, []*trial{both, ranked[0]}) // the two finalists meet in rounds of their own
	}
	if len(ranked) > 0 && ranked[0].speedup.Value > 1+leastGain {
		err = t.confirm(ctx, report, ranked[0])
	}
	return report, cmp.Or(ctx.Err(), err, t.standard.subject.Err)
}

// screen builds and checks the trials, times each beside the default, and returns those that passed, the fastest first.
func (t *tuner) screen(ctx context.Context, all []*trial) []*trial {
	var subjects []*measure.Subject
	progress := t.Progress("building")
	for i, each := range all {
		progress(float64(i) / float64(len(all)))
		if each.subject == nil {
			t.prepare(ctx, each)
		}
		if each.failure == nil {
			each.subject.Anchor, each.subject.Rounds = t.standard.subject, nil
			subjects = append(subjects, each.subject)
		}
	}
	progress = t.Progress("screening")
	loop := measure.Loop{SampleTime: 60 * time.Millisecond}
	for loop.Rounds < screeningRounds && loop.Round(ctx, subjects) == nil {
		progress(float64(loop.Rounds) / screeningRounds)
	}
	if ctx.Err() != nil || t.standard.subject.Err != nil {
		return nil
	}
	var passed []*trial
	for _, each := range all {
		if each.failure == nil {
			each.failure = each.subject.Err
		}
		if each.failure == nil {
			each.speedup = verdict.Median(each.subject.Ratios(), verdict.Alpha).Inverse()
			passed = append(passed, each)
		}
	}
	slices.SortStableFunc(passed, func(a, b *trial) int { return cmp.Compare(b.speedup.Value, a.speedup.Value) })
	return passed
}

func (t *tuner) confirm(ctx context.Context, report *Report, winner *trial) (err error) {
	const layouts = 12
	winner.subject.Rounds = nil
	ratios, err := measure.Decision{
		Subjects: []*measure.Subject{winner.subject}, Threshold: leastGain, Alpha: verdict.Alpha, Budget: t.Budget, Layouts: layouts,
		Progress: t.Progress("confirming"),
		Prepare: func(ctx context.Context, round int, _ []*measure.Subject) error {
			return gobuild.LinkAll(ctx, []*gobuild.Linker{t.standard.linker, winner.linker}, min(round+1, layouts))
		},
	}.Decide(ctx)
	if err := cmp.Or(err, winner.subject.Err, t.standard.subject.Err); err != nil {
		return err
	}
	report.leader, report.ratio, report.rounds = winner, ratios[winner.subject], len(winner.subject.Rounds)
	if !report.confirmed() {
		return nil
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
