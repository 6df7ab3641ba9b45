package race

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/atomicfile"
)

const (
	hotLines = 10
	// manyAllocations a second come only from a hot loop, and earn an allocation profile.
	manyAllocations = 1e6
)

func (r *race) standings() (all []*standing) {
	for _, w := range r.workloads {
		for _, e := range w.entrants {
			if e.profile != nil && !slices.Contains(all, e.contender) {
				all = append(all, e.contender)
			}
		}
	}
	return all
}

// profileAll records each contender after the rounds, so that the profiler disturbs no timing.
func (r *race) profileAll(ctx context.Context) error {
	for _, c := range r.standings() {
		w, e := r.suitedForProfile(c)
		if e == nil {
			continue
		}
		cpu, allocs, err := e.profile(ctx, r.ProfileTime)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && strings.HasPrefix(err.Error(), profile.ErrUnavailable.Error()):
			r.note(c.label + " has no profile: " + err.Error())
			continue
		case err != nil:
			r.fail(c, fmt.Sprintf("on %s: %v", w.Name, err))
			continue
		}
		r.keep(w, c, runfile.CPU, cpu)
		if allocs != nil && (r.ProfileOnly && r.run.Package != "" || float64(allocs.Events())/r.ProfileTime.Seconds() > manyAllocations) {
			r.keep(w, c, runfile.Alloc, allocs)
		}
	}
	return nil
}

// suitedForProfile chooses the workload on which a call is nearest to the length of the profile.
func (r *race) suitedForProfile(c *standing) (best *workload, entry *entrant) {
	nearest := math.Inf(1)
	for _, w := range r.workloads {
		for _, e := range w.entrants {
			distance := math.Abs(math.Log(e.callSeconds / r.ProfileTime.Seconds()))
			if e.contender == c && e.isRunning() && (entry == nil || distance < nearest) {
				best, entry, nearest = w, e, distance
			}
		}
	}
	return best, entry
}

func (r *race) keep(w *workload, c *standing, kind string, recording *profile.Recording) {
	p := runfile.Profile{
		Strategy: c.label, Workload: w.Name, Kind: kind, Stem: c.stem,
		Root: recording.Graph(), Lines: recording.HotLines(hotLines), PerCall: recording.PerCall(),
	}
	r.run.Profiles = append(r.run.Profiles, p)
	stem := filepath.Join(r.Dir, view.ProfileStem(p))
	r.saveErr = cmp.Or(
		r.saveErr,
		atomicfile.Write(stem+".pprof", recording.Raw.Write),
		atomicfile.Write(stem+".folded.pprof", recording.Folded.Write),
	)
}
