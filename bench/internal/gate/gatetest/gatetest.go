// Package gatetest has a repository whose revisions are benchmarks of known cost.
package gatetest

import (
	"context"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/sampler/samplertest"
)

// A Repository is a gate.Revisions and a history.Revisions.
type Repository struct {
	*samplertest.Machine
	// Revisions that are nil do not build.
	Revisions map[string][]samplertest.Benchmark
	// OutOfReach has the benchmarks that no change reaches.
	OutOfReach []string
	// Last has the sides of the latest pair.
	Last [2]*samplertest.Side
}

// New returns one with the revisions old and new, on a machine with seeded luck.
func New(seed uint64, before, after []samplertest.Benchmark) *Repository {
	return &Repository{Machine: samplertest.NewMachine(seed), Revisions: map[string][]samplertest.Benchmark{"old": before, "new": after}}
}

// Options are the gate's defaults, on the machine's clock.
func (r *Repository) Options() gate.Options {
	return gate.Options{
		Threshold: 0.05, BudgetPerRow: 4 * time.Second, Sampling: sampler.Comparison{Now: r.Now, Timeout: time.Minute},
		Progress: func(string) func(float64) { return func(float64) {} },
	}
}

// Pair is that of gate.Revisions.
func (r *Repository) Pair(ctx context.Context, before, after string) (*gate.Sides, error) {
	pkg := &gate.Package{ImportPath: "fake", Reach: r}
	for side, revision := range [2]string{before, after} {
		r.Last[side] = r.Side(r.Revisions[revision]...)
		if pkg.Failures[side], _ = r.Failure(ctx, revision); pkg.Failures[side] == "" {
			pkg.Sides[side] = r.Last[side]
		}
	}
	return &gate.Sides{Packages: []*gate.Package{pkg}, NewFailure: pkg.Failures[1]}, nil
}

// Failure is that of history.Revisions.
func (r *Repository) Failure(_ context.Context, revision string) (string, error) {
	if r.Revisions[revision] == nil {
		return "cannot build fake", nil
	}
	return "", nil
}

// Watching is that of gate.Reach.
func (*Repository) Watching(_ int, run func()) { run() }

// Reaches is that of gate.Reach.
func (r *Repository) Reaches(benchmark string) (sampler.Expectation, string) {
	if slices.Contains(r.OutOfReach, benchmark) {
		return sampler.Unchanged, "nothing within reach changed"
	}
	return sampler.Changed, "it reaches the change"
}
