package cli

import (
	"context"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/race"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/bench/internal/worker"
	"github.com/tourbench/tourbench/internal/console"
)

// This file gives a race its real clock and its real sides.

func raceConfig() race.Config { return race.Config{Now: sampler.WallClock, Notify: console.Note} }

func raceProblems(ctx context.Context, cfg race.Config, choice race.Choice) (*record.Run, error) {
	cfg.Machine, choice.Sides = host.Describe(choice.Problems.Kernels()), race.NewWorkers(worker.Program{}, cfg.Timeout)
	cfg.Headlines = view.Headlines
	return race.Problems(ctx, cfg, choice)
}

func racePackage(ctx context.Context, cfg race.Config, target build.Target, b race.Benchmarks) (*record.Run, error) {
	scratch, err := build.NewScratch(ctx, "--package")
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	found := make([]build.Found, 1)
	if cfg.ProfileOnly {
		found[0], err = scratch.FindOne(ctx, target)
	} else {
		found, err = scratch.Find(ctx, target)
	}
	if err != nil {
		return nil, err
	}
	inspectors := map[*build.Tests]*profile.Inspector{}
	for _, f := range found {
		if inspectors[f.Tests] == nil {
			inspectors[f.Tests] = &profile.Inspector{Tests: f.Tests}
		}
		b.Surveyed = append(b.Surveyed, race.Benchmark{
			Benchmark: f.Benchmark, Package: f.Tests.Package.ImportPath, Module: f.Tests.Package.Module.Path,
			Procs: f.Tests.Run.Procs, WhyPlain: f.Tests.WhyPlain(), Inspector: inspectors[f.Tests],
		})
	}
	cfg.Machine = host.Describe("")
	return race.Package(ctx, cfg, b)
}
