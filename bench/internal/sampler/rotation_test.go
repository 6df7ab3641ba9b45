package sampler_test

import (
	"testing"
	"time"

	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/sampler/samplertest"
)

const least, patience = 6, 2 * time.Second

// rotationOf has a solo for each luck.
func rotationOf(t *testing.T, machine *samplertest.Machine, lucks ...float64) *sampler.Rotation {
	t.Helper()
	r := &sampler.Rotation{
		Length: 15 * time.Millisecond, LeastRounds: least, MostRounds: least, Patience: patience,
		Now: machine.Now, Stepped: func(float64) {},
	}
	for _, luck := range lucks {
		side := machine.Side(samplertest.Benchmark{Name: "Work", Call: 1e-3, Luck: luck})
		r.Solos = append(r.Solos, &sampler.Solo{Benchmark: sampler.Survey(t.Context(), side, machine.Now, time.Minute).Benchmarks[0]})
	}
	return r
}

func TestAHeadlineGetsMoreOfTheLastRounds(t *testing.T) {
	r := rotationOf(t, samplertest.NewMachine(1), 0.15, 0.15)
	r.Solos[1].IsHeadline = true
	if err := r.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	if plain, headline := len(r.Samples(r.Solos[0])), len(r.Samples(r.Solos[1])); headline < 3*plain {
		t.Errorf("they got %d and %d rounds", plain, headline)
	}
}

func TestTheLastRoundsGoWhereTheyNarrowMost(t *testing.T) {
	machine := samplertest.NewMachine(1)
	r := rotationOf(t, machine, 0, 0.025, 0.15)
	deadline := machine.Now() + r.Plan() + patience
	if err := r.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	steady, fair, lucky := len(r.Samples(r.Solos[0])), len(r.Samples(r.Solos[1])), len(r.Samples(r.Solos[2]))
	if steady != least || fair <= least || lucky < 2*fair || machine.Now() > deadline {
		t.Errorf("they got %d, %d and %d rounds, by %v of %v", steady, fair, lucky, machine.Now(), deadline)
	}
}
