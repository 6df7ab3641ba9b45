package race

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/measure"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/bench/internal/worker"
	"github.com/tourbench/tourbench/internal/human"
)

// A Config says how to run. Its zero value is the default suite.
type Config struct {
	Suite       string
	Baseline    string
	Rounds      int
	Timeout     time.Duration // for one call
	ProfileTime time.Duration
	ProfileOnly bool
	Dir         string

	Progress func(done float64)
	Notify   func(message string)
}

// An allowance is the time that a suite may spend.
type allowance struct {
	minRounds, maxRounds int
	budget               time.Duration // no round beyond minRounds starts unless it should end within this
	sample, profile      time.Duration
	slowCall             time.Duration // a contender stays off the cases on which it takes longer, unless it was asked for
	waiting              float64       // the most time for retakes, as a share of that of the rounds
	announce             bool          // say the expected time first
}

var allowances = map[string]allowance{
	"quick": {minRounds: 6, maxRounds: 6, sample: 10 * time.Millisecond, profile: 200 * time.Millisecond, slowCall: time.Second / 2},
	"default": {
		minRounds: 6,
		maxRounds: 30,
		budget:    7500 * time.Millisecond,
		sample:    40 * time.Millisecond,
		profile:   700 * time.Millisecond,
		slowCall:  10 * time.Second,
		waiting:   0.4,
	},
	"historic": {
		minRounds: 2,
		maxRounds: 2,
		sample:    100 * time.Millisecond,
		profile:   time.Second,
		slowCall:  5 * time.Minute,
		waiting:   0.4,
		announce:  true,
	},
	"full": {
		minRounds: 7,
		maxRounds: 7,
		sample:    100 * time.Millisecond,
		profile:   2 * time.Second,
		slowCall:  30 * time.Second,
		waiting:   0.4,
		announce:  true,
	},
}

// A workload is a case with the contenders that run it.
type workload struct {
	*runfile.Workload
	entrants  []*entrant
	witnesses []*contender // that agreed on an answer which is not published
}

// An entrant is one contender on one workload.
type entrant struct {
	*runfile.Entry
	subject     *measure.Subject // of a variant or a program
	callSeconds float64
	// contender is the same for all the entrants of one, and holds a failure that costs it every time.
	contender *standing
	// profile is nil for a program.
	profile func(ctx context.Context, length time.Duration) (cpu, allocs *profile.Recording, err error)
}

// A standing is what a run has learned of a contender.
type standing struct {
	label, stem string
	failure     string
}

// A race is a run under way.
type race struct {
	Config
	allowance
	run       *runfile.Run
	workloads []*workload
	sampler   sampler
	saveErr   error
}

// A sampler takes the rounds of a race, and keeps their number in its run.
type sampler interface {
	timeRounds(ctx context.Context) error
	samples(e *entrant) []runfile.Sample
}

// A Result is a finished or partial run.
type Result struct {
	Run *runfile.Run
	Dir string
}

// ErrNotSaved marks a run that was measured, but could not be written.
var ErrNotSaved = errors.New("the run was not saved")

func newRace(cfg Config, kernels string) (*race, error) {
	if cfg.Rounds < 0 || cfg.Timeout < 0 || cfg.ProfileTime < 0 {
		return nil, errors.New("rounds and times cannot be negative")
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
	cfg.ProfileTime = cmp.Or(cfg.ProfileTime, allowed.profile)
	run := &runfile.Run{
		Format: runfile.Format, Started: time.Now().UTC().Truncate(time.Second), Suite: cfg.Suite, Partial: true,
		Machine: host.Describe(kernels),
	}
	return &race{Config: cfg, allowance: allowed, run: run}, nil
}

// conduct claims the folder, lets enter add the workloads, measures them, and lets finish add to the run.
// If ctx ends or the disk is full, it returns what was measured together with the error.
func (r *race) conduct(ctx context.Context, enter, finish func(context.Context) error) (_ *Result, err error) {
	if r.Dir, err = runfile.Reserve(r.Dir, "run"); err != nil {
		return nil, err
	}
	steps := []func(context.Context) error{enter, r.sampler.timeRounds, r.profileAll, finish}
	if r.ProfileOnly {
		steps = slices.Delete(steps, 1, 2)
	}
	for _, step := range steps {
		if err = cmp.Or(step(ctx), ctx.Err()); err != nil {
			break
		}
	}
	if err != nil && ctx.Err() == nil && r.run.Rounds == 0 {
		runfile.Release(r.Dir)
		return nil, err
	}
	r.run.Partial = err != nil
	if saveErr := cmp.Or(r.save(), view.Write(r.Dir, r.run, nil), r.saveErr); saveErr != nil {
		err = errors.Join(err, fmt.Errorf("%w: %w", ErrNotSaved, saveErr))
	}
	return &Result{r.run, r.Dir}, err
}

func (r *race) add(w *workload) {
	w.Baseline = r.Baseline
	for _, e := range w.entrants {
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

func (r *race) fail(c *standing, failure string) {
	if c.failure == "" {
		c.failure = human.Line(failure)
		r.Notify(c.label + ": " + c.failure)
	}
}

// blame records a subject's error. Being too slow on one workload is not being wrong on the others.
func (r *race) blame(w *workload, e *entrant) {
	err := e.subject.Err
	switch {
	case err == nil || e.Error != "" || e.contender.failure != "":
	case errors.Is(err, worker.ErrTimedOut) && !e.External:
		e.Error = strings.Replace(err.Error(), "timed out", "timed out on "+w.Name, 1)
		r.Notify(e.Strategy + ": " + e.Error)
	default:
		r.fail(e.contender, fmt.Sprintf("on %s: %v", w.Name, err))
	}
}

// save writes the run so far. A contender that has failed anywhere loses its times everywhere.
func (r *race) save() error {
	for _, w := range r.workloads {
		if len(w.witnesses) > 0 {
			w.Check = w.crossCheck()
		}
		for _, e := range w.entrants {
			e.Error, e.Samples = cmp.Or(e.contender.failure, e.Error), nil
			if e.Error == "" && r.run.Rounds > 0 {
				e.Samples = r.sampler.samples(e)
			}
		}
	}
	return view.Save(r.Dir, r.run)
}
