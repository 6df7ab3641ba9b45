package bench

import (
	"context"
	"errors"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/race"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/bench/internal/worker"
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
	choice.Sides = race.NewWorkers(worker.Here{Problems: choice.Problems}, cfg.Timeout)
	folder := &view.Folder{Dir: cfg.Dir}
	run, err := race.Problems(ctx, race.Config{
		Suite: cfg.Suite, Baseline: cfg.Baseline, Rounds: cfg.Rounds, Timeout: cfg.Timeout,
		Machine: host.Describe(choice.Problems.Kernels()), Now: sampler.WallClock,
		Headlines: view.Headlines, Begin: folder.Reserve, Checkpoint: folder.Checkpoint,
	}, choice)
	err = errors.Join(err, folder.Finish(run))
	if run == nil {
		return nil, err
	}
	return &Results{folder.Dir, stats.FiguresOf(run)}, err
}

func (cfg Config) choice() (choice race.Choice, err error) {
	choice = race.Choice{Strategies: cfg.Strategies, Cases: map[string][]problem.Case{}}
	if len(cfg.Problems) > 0 {
		if len(cfg.Boards)+len(cfg.Counters) > 0 {
			return choice, errors.New("Config.Problems does not go with Boards or Counters")
		}
		choice.Problems, err = problem.Open(cfg.Problems...)
		return choice, err
	}
	tours := Tours(cfg.Counters...)
	if choice.Problems, err = problem.Open(tours, Walks()); err != nil {
		return choice, err
	}
	for _, s := range cfg.Counters {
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
	return choice, nil
}
