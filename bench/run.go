package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/machine"
	"github.com/tourbench/tourbench/internal/meter"
	"github.com/tourbench/tourbench/internal/report"
	"github.com/tourbench/tourbench/internal/runfile"
)

// A session is a run under way.
type session struct {
	Config
	suite      suite
	contenders []*contender
	heats      []*heat
	gauge      *meter.Meter
	run        *runfile.Run
	timing     time.Duration // what the rounds took
}

// Run compares strategies and writes a run folder. A contender that is wrong or fails does not
// stop it: see [Results.Err]. If ctx ends, Run returns the finished rounds, saved and marked
// partial, together with the error. Run profiles the process, so only one can go on at a time.
func Run(ctx context.Context, cfg Config) (*Results, error) {
	s, err := newSession(cfg)
	if err != nil {
		return nil, err
	}
	if s.Dir, err = runfile.Claim(s.Dir, "run"); err != nil {
		return nil, err
	}
	s.gauge = meter.Open()
	defer s.gauge.Close()
	s.run.Machine = machine.Describe(s.gauge)
	err = s.play(ctx)
	if err != nil && ctx.Err() == nil && s.run.Rounds == 0 {
		runfile.Release(s.Dir)
		return nil, err
	}
	s.run.Partial = err != nil
	if saveErr := cmp.Or(s.save(), report.Write(s.Dir, s.run, nil)); saveErr != nil {
		return nil, saveErr
	}
	return &Results{s.Dir, s.run}, err
}

func newSession(cfg Config) (s *session, err error) {
	if cfg.Rounds < 0 || cfg.Threads < 0 || cfg.Timeout < 0 || cfg.ProfileTime < 0 {
		return nil, errors.New("rounds, threads and times cannot be negative")
	}
	if cfg.Progress == nil {
		cfg.Progress = func(float64) {}
	}
	if cfg.Notify == nil {
		cfg.Notify = func(string) {}
	}
	s = &session{Config: cfg, run: &runfile.Run{
		Format: runfile.Format, Started: time.Now().UTC().Truncate(time.Second), Suite: cmp.Or(cfg.Suite, "default"), Partial: true,
	}}
	if s.suite, err = suiteNamed(cfg.Suite); err != nil {
		return nil, err
	}
	s.ProfileTime = cmp.Or(cfg.ProfileTime, s.suite.profileTime)
	if s.contenders, err = chooseContenders(cfg); err != nil {
		return nil, err
	}
	return s, s.planHeats()
}

func (s *session) play(ctx context.Context) error {
	for _, c := range s.contenders {
		err := c.qualify(ctx, s.Timeout)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			s.fail(c, err)
		case c.Counter != nil && c.Counter.Info().Note != "":
			s.note(c.Name + ": " + c.Counter.Info().Note + ".")
		}
	}
	round, err := s.settleHeats(ctx)
	if err != nil {
		return err
	}
	if s.ProfileOnly {
		return s.profile(ctx)
	}
	if rounds := cmp.Or(s.Rounds, s.suite.minRounds); s.suite.announce || round*float64(rounds) > 300 {
		total := round*float64(rounds) + float64(len(s.contenders))*s.ProfileTime.Seconds()
		message := fmt.Sprintf("expected time: about %s, for %s", human.Roughly(total), human.Plural(rounds, "round"))
		if slices.ContainsFunc(s.heats, func(h *heat) bool { return h.Kind == runfile.Walk }) {
			message += ", and more for the walks, which are not estimated"
		}
		s.Notify(message)
	}
	if err := s.playRounds(ctx, round); err != nil {
		return err
	}
	if err := s.profile(ctx); err != nil {
		return err
	}
	if all := depths(ctx, s.contenders); ctx.Err() == nil {
		s.run.Depths = all
	}
	return ctx.Err()
}

func (s *session) note(text string) {
	if !slices.Contains(s.run.Notes, text) {
		s.run.Notes = append(s.run.Notes, text)
	}
}

func (s *session) fail(c *contender, err error) {
	c.failure = err.Error()
	s.Notify(c.Label + ": " + c.failure)
}

// save writes the run so far. A contender that has failed anywhere loses its times everywhere.
func (s *session) save() error {
	for _, h := range s.heats {
		for _, r := range h.runners {
			if r.failure != "" {
				r.entry.Error, r.entry.Samples = r.failure, nil
			}
		}
	}
	return s.run.Save(s.Dir)
}
