package bench

import (
	"context"
	"errors"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/race"
	"github.com/tourbench/tourbench/bench/internal/view"
)

// Run compares strategies and writes a run folder. A contender that is wrong or fails does not
// stop it: see [Results.Err]. If ctx ends, Run returns the finished rounds, saved and marked
// partial, together with the error.
//
// Run measures inside the caller's process, so only one can go on at a time, and it sets GOMAXPROCS
// to 1 while it samples. It survives a panic in a strategy's own goroutine, and abandons a call
// that passes Config.Timeout. It cannot survive os.Exit, a panic in another goroutine or running
// out of memory, and an abandoned or leaked goroutine disturbs the times that follow. Package cli,
// which gives each contender a process, survives them all.
func Run(ctx context.Context, cfg Config) (*Results, error) {
	choice, err := cfg.choice()
	if err != nil {
		return nil, err
	}
	result, err := race.Problems(ctx, race.Config{
		Suite: cfg.Suite, Baseline: cfg.Baseline, Rounds: cfg.Rounds, Timeout: cfg.Timeout,
		ProfileTime: cfg.ProfileTime, ProfileOnly: cfg.ProfileOnly, Dir: cfg.Dir, Progress: cfg.Progress, Notify: cfg.Notify,
	}, choice)
	if result == nil {
		return nil, err
	}
	return &Results{result.Dir, view.Work(result.Run)}, err
}

func (cfg Config) choice() (choice race.Choice, err error) {
	if len(cfg.Problems) > 0 || len(cfg.Cases) > 0 {
		return cfg.ownChoice()
	}
	tours, walks := Tours(cfg.Counters...), Walks(cfg.Walkers...)
	choice = race.Choice{Strategies: cfg.Strategies, Programs: cfg.Programs, Threads: cfg.Threads, Cases: map[string][]problem.Case{}}
	if choice.Problems, err = problem.Open(tours.Seal(), walks.Seal()); err != nil {
		return choice, err
	}
	for _, s := range cfg.Counters {
		choice.Extra = append(choice.Extra, s.Info().Name)
	}
	for _, s := range cfg.Walkers {
		choice.Extra = append(choice.Extra, s.Info().Name)
	}
	for _, b := range cfg.Boards {
		c, err := boardCase(b)
		if err != nil {
			return choice, err
		}
		k, err := tours.foundCase(c)
		if err != nil {
			return choice, err
		}
		choice.Cases[tours.Name] = append(choice.Cases[tours.Name], k)
	}
	for _, walk := range cfg.Walks {
		k, err := walks.findCase(walk)
		if err != nil {
			return choice, err
		}
		choice.Cases[walks.Name] = append(choice.Cases[walks.Name], k)
	}
	return choice, nil
}

func (cfg Config) ownChoice() (choice race.Choice, err error) {
	if len(cfg.Problems) == 0 || len(cfg.Boards)+len(cfg.Walks)+len(cfg.Counters)+len(cfg.Walkers) > 0 {
		return choice, errors.New("Config.Cases needs Problems, and those do not go with Boards, Walks, Counters or Walkers")
	}
	var sealed []problem.Sealed
	for _, p := range cfg.Problems {
		sealed = append(sealed, p.Seal())
	}
	choice = race.Choice{Strategies: cfg.Strategies, Programs: cfg.Programs, Threads: cfg.Threads, Cases: map[string][]problem.Case{}}
	if choice.Problems, err = problem.Open(sealed...); err != nil {
		return choice, err
	}
	for _, text := range cfg.Cases {
		if err := choice.Problems.AddCase(choice.Cases, "", text); err != nil {
			return choice, err
		}
	}
	return choice, nil
}
