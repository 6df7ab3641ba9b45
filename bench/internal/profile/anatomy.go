package profile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/sampler"
)

// An Anatomy is what one call of an ordinary benchmark does.
type Anatomy struct {
	Benchmark string `json:"benchmark"`
	// Seconds is from the survey alone.
	Seconds    float64       `json:"seconds"`
	Statements float64       `json:"statements"`
	Allocs     float64       `json:"allocs"`
	Lines      []CountedLine `json:"lines"`
	Allocating []CountedLine `json:"allocating,omitempty"`
	// Instructions and Mispredictions are simulated, and are 0 without valgrind.
	Instructions   float64 `json:"instructions,omitempty"`
	Mispredictions float64 `json:"mispredictions,omitempty"`
}

// Anatomy counts what a benchmark does in a call, over a whole round.
func (in *Inspector) Anatomy(ctx context.Context, b *sampler.Benchmark) (a *Anatomy, err error) {
	a = &Anatomy{Benchmark: b.Name, Seconds: b.First.Seconds}
	calls := b.Pace.CallsIn(sampler.WholeLength.Seconds())
	if a.Lines, err = in.Statements(ctx, b, calls); err != nil {
		return nil, fmt.Errorf("%s: %w", b.Name, err)
	}
	if a.Allocating, err = in.AllocatingLines(ctx, b, calls); err != nil {
		return nil, fmt.Errorf("%s: %w", b.Name, err)
	}
	// The trace misses the tiny allocations that share a block, so the total is the timer's.
	a.Statements, a.Allocs = Total(a.Lines), max(Total(a.Allocating), b.First.Allocs)

	const simulatedSeconds = 0.05 // which take fifty times as long
	few := max(2, b.Pace.CallsIn(simulatedSeconds))
	executed, err := Simulate(ctx, [2]int{few, 2 * few}, func(valgrind []string, calls int) error {
		own := []string{in.Tests.Binary(0), "-test.run=^$", "-test.bench=" + build.Exactly(b.Name), fmt.Sprintf("-test.benchtime=%dx", calls)}
		_, err := host.Output(ctx, in.Tests.Package.Dir, SimulationEnv, valgrind[0], slices.Concat(valgrind[1:], own, in.Tests.Run.Args)...)
		return err
	})
	a.Instructions, a.Mispredictions = executed.Instructions, executed.Mispredictions
	if errors.Is(err, ErrNoValgrind) { // the rest stands without it
		return a, nil
	}
	return a, err
}
