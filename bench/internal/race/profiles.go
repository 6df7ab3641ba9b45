package race

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/human"
)

// contenders lists those that can be profiled.
func (r *race) contenders() (all []*contender) {
	for _, w := range r.workloads {
		for _, e := range w.running() {
			if e.profile != nil && !slices.Contains(all, e.of) {
				all = append(all, e.of)
			}
		}
	}
	return all
}

// profileAll records each contender after the rounds, so that the profiler disturbs no timing.
func (r *race) profileAll(ctx context.Context) error {
	r.blameAll()
	for _, c := range r.contenders() {
		w, e := r.suitedForProfile(c)
		cpu, allocs, err := e.profile(ctx, r.ProfileTime)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, profile.ErrUnavailable):
			r.note(c.label + " has no profile: " + human.Line(err.Error()))
			continue
		case err != nil:
			r.fail(c, fmt.Sprintf("on %s: %v", w.Name, err))
			continue
		}
		r.keep(w, c, cpu.Summary(record.CPU))
		if allocs != nil {
			r.keep(w, c, allocs.Summary(record.Alloc))
		}
	}
	return nil
}

// suitedForProfile chooses the workload of the story, for those that it is about, and otherwise that on which a
// call is nearest to the length of the profile.
func (r *race) suitedForProfile(c *contender) (best *workload, own *entry) {
	nearest := math.Inf(1)
	for _, w := range r.workloads {
		for _, e := range w.running() {
			if e.of != c {
				continue
			}
			if story := w.Problem.Story; r.ProfileOnly || story != nil && story.Case == w.Name && story.Has(c.label) {
				return w, e
			}
			if distance := math.Abs(math.Log(e.benchmark.Pace.Call / r.ProfileTime.Seconds())); own == nil || distance < nearest {
				best, own, nearest = w, e, distance
			}
		}
	}
	return best, own
}

func (r *race) keep(w *workload, c *contender, p record.Profile) {
	p.Strategy, p.Workload, p.Stem = c.label, w.Name, c.stem
	r.run.Profiles = append(r.run.Profiles, p)
}
