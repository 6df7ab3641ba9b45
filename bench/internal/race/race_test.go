package race

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/sampler/samplertest"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

type fake = samplertest.Benchmark

// blind is an Inspector that can see nothing.
type blind struct{}

func (blind) CPU(context.Context, *sampler.Benchmark, time.Duration) (*profile.Recording, error) {
	return nil, profile.ErrUnavailable
}

func (blind) Allocations(context.Context, *sampler.Benchmark, int) (*profile.Recording, error) {
	return nil, profile.ErrUnavailable
}

func (blind) Statements(context.Context, *sampler.Benchmark, int) ([]profile.CountedLine, error) {
	return []profile.CountedLine{{Count: 1}}, nil
}

func racePackage(t *testing.T, m *samplertest.Machine, benchmarks ...fake) *record.Run {
	t.Helper()
	var all Benchmarks
	for _, b := range sampler.Survey(t.Context(), m.Side(benchmarks...), m.Now, time.Minute).Benchmarks {
		all.Surveyed = append(all.Surveyed, Benchmark{Benchmark: b, Package: "m", Module: "m", Inspector: blind{}})
	}
	run, err := Package(t.Context(), Config{Suite: "quick", Now: m.Now, Machine: record.Machine{GHz: 3}}, all)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func near(got, want float64) bool { return math.Abs(got/want-1) < 0.02 }

func TestRivalsAreRankedByTheirCost(t *testing.T) {
	run := racePackage(t, samplertest.NewMachine(1),
		fake{Name: "Sort/plain", Call: 4e-5, Noise: 0.01}, fake{Name: "Sort/quick", Call: 1e-5, Noise: 0.01},
		fake{Name: "Sort/slow", Call: 8e-5, Noise: 0.01}, fake{Name: "Sort/hollow", Call: 1e-3, IgnoresCalls: true})
	table := stats.FiguresOf(run).Tables[0]
	for name, want := range map[string]float64{"plain": 1, "quick": 4, "slow": 0.5} {
		if row := table.Row(name); !near(row.Speedup.Value, want) || !near(row.Time.Value, 4e-5/want) || row.Work != 0 {
			t.Errorf("%s: %+v, want a speed-up of %v, and no work", name, row, want)
		}
	}
	if table.Row("hollow") != nil || !strings.Contains(strings.Join(run.Notes, " "), "Sort/hollow is left out") {
		t.Errorf("the notes are %q", run.Notes)
	}
}

func TestARivalThatFailsLaterLosesItsTimes(t *testing.T) {
	run := racePackage(t, samplertest.NewMachine(1),
		fake{Name: "Sort/plain", Call: 1e-5}, fake{Name: "Sort/odd", Call: 1e-5, Fault: &sampler.Fault{Message: "unsorted"}, FaultsFrom: 5})
	if err := run.Err(); err == nil || !strings.Contains(err.Error(), "odd: on Sort: unsorted") || len(run.Workloads[0].Entries[1].Samples) > 0 {
		t.Errorf("got %v", err)
	}
}

// A solver is a variant of known cost, with its answer and its work.
type solver struct {
	seconds float64
	answer  string
	work    uint64
}

type fakeSides struct {
	*samplertest.Machine
	solvers map[string]solver
}

func (fakeSides) AtOnce() int { return 1 }

func (s fakeSides) Verify(_ context.Context, c *problem.Contender) problem.Verification {
	if s.solvers[c.Label].answer == "" {
		return problem.Verification{Failures: []string{"1x1: 0, want 1"}}
	}
	return problem.Verification{Passed: 1}
}

func (s fakeSides) Survey(ctx context.Context, call Call) (*sampler.Benchmark, problem.Answer) {
	own := s.solvers[call.Label]
	b := sampler.Survey(ctx, s.Side(fake{Name: "contender", Call: own.seconds, Work: own.work}), s.Now, time.Minute).Benchmarks[0]
	return b, problem.Answer{Text: own.answer}
}

func (fakeSides) Profile(context.Context, Call, *sampler.Benchmark, time.Duration) (_, _ *profile.Recording, _ error) {
	return nil, nil, profile.ErrUnavailable
}

func (fakeSides) Simulate(context.Context, Call, int) (profile.Executed, error) {
	return profile.Executed{}, profile.ErrNoValgrind
}

func choiceOf(sides fakeSides, names ...string) Choice {
	p := &problem.Problem{Problem: record.Problem{Name: "sums", Unit: "step"}, Same: func(a, b problem.Answer) bool { return a.Text == b.Text }}
	p.Suite = func(string) ([]problem.Workload, error) {
		return []problem.Workload{{Case: problem.Case{Name: "large"}}}, nil
	}
	for _, name := range names {
		p.Variants = append(p.Variants, &problem.Variant{
			Variant:  record.Variant{Name: name, Tree: "all"},
			Supports: func(problem.Case) error { return nil }, TooSlow: func(problem.Case) bool { return false },
		})
	}
	return Choice{Problems: problem.Set{p}, Sides: sides}
}

func TestOnlyVariantsThatAreRightAreTimed(t *testing.T) {
	sides := fakeSides{samplertest.NewMachine(1), map[string]solver{
		"plain": {0.02, "7", 100}, "fast": {0.005, "7", 100}, "wrong": {0.001, "8", 100}, "lazy": {0.001, "7", 99}, "broken": {},
	}}
	run, err := Problems(t.Context(), Config{Now: sides.Now}, choiceOf(sides, "plain", "fast", "wrong", "lazy", "broken"))
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"wrong: on large: wrong answer: 8, want 7", "lazy: on large: 99 steps, but the all tree has 100",
		"broken: failed verification on 1x1: 0, want 1",
	}
	table := stats.FiguresOf(run).Tables[0]
	if !slices.Equal(run.Failures(), want) || len(table.Rows) != 2 || table.Check != "cross-checked by plain and fast" {
		t.Errorf("the failures are %q, and the answer is %s", run.Failures(), table.Check)
	}
	if row := table.Row("fast"); !near(row.Speedup.Value, 4) || !near(row.Time.Value, 0.005) || !row.Speedup.Real {
		t.Errorf("%+v", row)
	}
}

func TestAHeadlineThatTakesTurnsGetsMoreRounds(t *testing.T) {
	roundsOf := func(headlines func(*record.Run) []*record.Entry) int {
		sides := fakeSides{samplertest.NewMachine(1), map[string]solver{"plain": {0.02, "7", 100}, "fast": {0.005, "7", 100}}}
		run, err := Problems(t.Context(), Config{Now: sides.Now, Headlines: headlines}, choiceOf(sides, "plain", "fast"))
		if err != nil {
			t.Fatal(err)
		}
		return len(run.Workloads[0].Entries[0].Samples)
	}
	allTimed := func(r *record.Run) []*record.Entry { return r.Workloads[0].Timed() }
	if plain, headline := roundsOf(nil), roundsOf(allTimed); headline != 2*plain {
		t.Errorf("it got %d rounds, and %d as a headline", plain, headline)
	}
}

func TestAnInterruptedRunKeepsItsRounds(t *testing.T) {
	sides := fakeSides{samplertest.NewMachine(1), map[string]solver{"plain": {1e-5, "7", 1}, "fast": {1e-6, "7", 1}}}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	cfg := Config{Now: sides.Now, Rounds: 1000, Checkpoint: func(r *record.Run) {
		if r.Rounds >= 2 {
			interrupt()
		}
	}}
	run, err := Problems(ctx, cfg, choiceOf(sides, "plain", "fast"))
	if !errors.Is(err, context.Canceled) || !run.Partial || run.Rounds < 2 || run.Rounds > 100 {
		t.Errorf("%v, after %d rounds", err, run.Rounds)
	}
}
