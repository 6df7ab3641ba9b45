package bench

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"time"

	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/flame"
	"github.com/tourbench/tourbench/internal/report"
	"github.com/tourbench/tourbench/internal/runfile"
	"github.com/tourbench/tourbench/internal/workload"
)

const (
	hotLines = 10
	// manyAllocations a second come only from a hot loop, and earn an allocation profile.
	manyAllocations = 1e6
)

// profile records each Go contender after the rounds, so that the profiler disturbs no timing.
func (s *session) profile(ctx context.Context) error {
	began := time.Now()
	for i, c := range s.contenders {
		h := s.profileHeat(c)
		if h == nil || c.program != nil || c.failure != "" {
			continue
		}
		cpu, allocs, err := flame.Record(ctx, s.ProfileTime, h.Caller(c.Contender))
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, workload.ErrWrong):
			s.fail(c, err)
			continue
		case err != nil:
			s.note(c.Label + " has no profile: " + err.Error())
			continue
		}
		if err := s.keep(h, c, runfile.CPU, cpu); err != nil {
			return err
		}
		if float64(allocs.Events())/s.ProfileTime.Seconds() > manyAllocations {
			if err := s.keep(h, c, runfile.Alloc, allocs); err != nil {
				return err
			}
		}
		spent := (s.timing + time.Since(began)).Seconds()
		s.Progress(spent / (spent + float64(len(s.contenders)-i-1)*s.ProfileTime.Seconds()))
	}
	return nil
}

// profileHeat chooses the workload whose call is nearest to the length of the profile.
func (s *session) profileHeat(c *contender) (best *heat) {
	nearest := math.Inf(1)
	for _, h := range s.heats {
		for _, r := range h.runners {
			if r.contender != c || r.entry.Error != "" {
				continue
			}
			if len(r.entry.Samples) == 0 {
				return h
			}
			if distance := math.Abs(math.Log(r.entry.Samples[0].Seconds / s.ProfileTime.Seconds())); distance < nearest {
				best, nearest = h, distance
			}
		}
	}
	return best
}

func (s *session) keep(h *heat, c *contender, kind string, recording *flame.Recording) error {
	p := runfile.Profile{Strategy: c.Label, Workload: h.Name, Kind: kind, Root: recording.Graph(), Lines: recording.HotLines(hotLines)}
	s.run.Profiles = append(s.run.Profiles, p)
	stem := filepath.Join(s.Dir, report.ProfileStem(p))
	if err := atomicfile.Write(stem+".pprof", recording.Raw.Write); err != nil {
		return err
	}
	return atomicfile.Write(stem+".folded.pprof", recording.Folded().Write)
}
