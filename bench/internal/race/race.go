package race

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/internal/human"
)

// A Config says how to run. All but Now may be left out.
type Config struct {
	Suite    string
	Baseline string
	// Rounds is the number that every contender gets. By default the suite decides.
	Rounds int
	// Timeout is for one call.
	Timeout     time.Duration
	ProfileTime time.Duration
	// ProfileOnly times nothing.
	ProfileOnly bool
	Machine     record.Machine
	Now         sampler.Clock

	// Begin is called once the choice of what to run has proved good. Its error ends the run.
	Begin func() error
	// Headlines chooses the entries of a run that are read first. They get more of its rounds.
	Headlines func(*record.Run) []*record.Entry
	// Checkpoint is handed the run so far, now and then.
	Checkpoint func(*record.Run)
	Progress   func(done float64)
	Notify     func(message string)
}

// A workload is a case with the contenders that run it.
type workload struct {
	*record.Workload
	entries []*entry
	// agreeing are the votes for an answer that is not published.
	agreeing []string
}

// An entry is one contender on one workload.
type entry struct {
	*record.Entry
	of        *contender
	benchmark *sampler.Benchmark
	// profile is nil for a program.
	profile func(ctx context.Context, length time.Duration) (cpu, allocs *profile.Recording, err error)

	isHeadline bool
	// solo is set if it is sampled by itself, and otherwise pair has it for one of its sides.
	solo *sampler.Solo
	pair *sampler.Pair
	side int
}

// A contender is the same for all its entries.
type contender struct {
	label string
	// stem names its profiles, if the label does not.
	stem string
	// failure costs it its times on every workload.
	failure string
}

func (e *entry) isRunning() bool { return e.Error == "" && e.of.failure == "" }

// A race is a run under way.
type race struct {
	Config
	allowance
	run       *record.Run
	workloads []*workload
	rotation  sampler.Rotation
	// pairShare is the time of a pair, as share is that of a solo.
	pairShare time.Duration
	// wholeRound is the length of a pair's. A variant's calls are all alike, so its own can be short.
	wholeRound time.Duration
}

func newRace(cfg Config) (*race, error) {
	if cfg.Rounds < 0 || cfg.Timeout < 0 || cfg.ProfileTime < 0 {
		return nil, errors.New("rounds and times cannot be negative")
	}
	if cfg.Begin == nil {
		cfg.Begin = func() error { return nil }
	}
	if cfg.Headlines == nil {
		cfg.Headlines = func(*record.Run) []*record.Entry { return nil }
	}
	if cfg.Checkpoint == nil {
		cfg.Checkpoint = func(*record.Run) {}
	}
	if cfg.Progress == nil {
		cfg.Progress = func(float64) {}
	}
	if cfg.Notify == nil {
		cfg.Notify = func(string) {}
	}
	cfg.Suite = cmp.Or(cfg.Suite, "default")
	allowed, ok := allowances[cfg.Suite]
	if !ok {
		return nil, fmt.Errorf("there is no suite %q: choose from quick, default, historic and full", cfg.Suite)
	}
	if cfg.Rounds > 0 {
		allowed.leastRounds, allowed.mostRounds, allowed.patience = cfg.Rounds, cfg.Rounds, 0
	}
	cfg.ProfileTime = cmp.Or(cfg.ProfileTime, allowed.profile)
	run := &record.Run{Started: time.Now().UTC().Truncate(time.Second), Suite: cfg.Suite, Partial: true, Machine: cfg.Machine}
	return &race{Config: cfg, allowance: allowed, run: run, pairShare: 2 * allowed.share, wholeRound: allowed.share / 4}, nil
}

// measure times and profiles the workloads. If ctx ends, the run has what was measured, and is marked partial.
func (r *race) measure(ctx context.Context) error {
	err := ctx.Err()
	if err == nil && !r.ProfileOnly {
		err = r.takeRounds(ctx)
	}
	if err == nil {
		err = r.profileAll(ctx)
	}
	r.gather()
	r.run.Partial = err != nil
	return err
}

func (r *race) add(w *workload) {
	w.Baseline = r.Baseline
	for _, e := range w.entries {
		w.Entries = append(w.Entries, e.Entry)
	}
	if !slices.Contains(r.run.Problems, w.Problem) {
		r.run.Problems = append(r.run.Problems, w.Problem)
	}
	r.workloads, r.run.Workloads = append(r.workloads, w), append(r.run.Workloads, w.Workload)
}

func (r *race) note(text string) {
	if !slices.Contains(r.run.Notes, text) {
		r.run.Notes = append(r.run.Notes, text)
	}
}

func (r *race) fail(c *contender, failure string) {
	if c.failure == "" {
		c.failure = human.Line(failure)
		r.Notify(c.label + ": " + c.failure)
	}
}

// blame records a fault, if there is one. Being too slow on one workload is not being wrong on the others.
func (r *race) blame(w *workload, e *entry, fault *sampler.Fault) {
	switch {
	case fault == nil || !e.isRunning():
	case fault.Kind == sampler.TimedOut && !e.External:
		e.Error = fmt.Sprintf("on %s: %v", w.Name, fault)
		r.Notify(e.Strategy + ": " + e.Error)
	default:
		r.fail(e.of, fmt.Sprintf("on %s: %s", w.Name, cmp.Or(fault.Message, "it failed")))
	}
}

// gather brings the record up to date. A contender that has failed anywhere loses its times everywhere.
func (r *race) gather() {
	r.blameAll()
	var rounds []int
	for _, w := range r.workloads {
		if len(w.agreeing) > 0 {
			w.Check = w.crossCheck()
		}
		for _, e := range w.entries {
			e.Error, e.Samples = cmp.Or(e.of.failure, e.Error), nil
			if e.Error == "" {
				r.gatherSamples(e)
			}
			if len(e.Samples) > 0 {
				rounds = append(rounds, len(e.Samples))
			}
		}
	}
	if len(rounds) > 0 {
		r.run.Rounds = slices.Min(rounds)
	}
}
