package tune

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/sampler/samplertest"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/param"
)

// fakeCode has one parameter, whose values cost as it is told.
type fakeCode struct {
	*samplertest.Machine
	like  samplertest.Benchmark
	costs map[string]float64
}

func (fakeCode) Params() []param.Param {
	return []param.Param{{Name: "size", Default: 1, Values: []int{1, 2, 3, 4, 5, 6}}}
}

func (c fakeCode) Build(ctx context.Context, t *Trial) (*sampler.Benchmark, error) {
	b := c.like
	b.Name, b.Call = "Work", 1e-3*(1+c.costs[t.Name])
	return sampler.Survey(ctx, c.Side(b), c.Now, time.Minute).Benchmarks[0], nil
}

func (fakeCode) Profile(context.Context, *sampler.Benchmark) ([]Line, error) { return nil, nil }
func (fakeCode) Commands(t *Trial) ([]string, error)                         { return []string{t.settings}, nil }

func (c fakeCode) tune(t *testing.T) *Report {
	t.Helper()
	silence := func(string) func(float64) { return func(float64) {} }
	report, err := Run(t.Context(), c, Options{Families: []string{"params"}, Budget: 30 * time.Second, Now: c.Now, Progress: silence})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestTheFastestTrialWins(t *testing.T) {
	costs := map[string]float64{"size=2": 0.3, "size=3": -0.2, "size=4": -0.1}
	r := fakeCode{samplertest.NewMachine(1), samplertest.Benchmark{Luck: 0.01}, costs}.tune(t)
	if ratio := r.Finding.Ratio; !r.IsConfirmed() || !slices.Equal(r.Commands, []string{":size=3"}) || ratio.Low > 0.8 || ratio.High < 0.8 {
		t.Errorf("%+v", r)
	}
}

func TestLuckCannotWin(t *testing.T) {
	const tunings = 10
	leaders := 0
	for seed := range uint64(tunings) {
		r := fakeCode{samplertest.NewMachine(seed), samplertest.Benchmark{LayoutLuck: 0.05}, nil}.tune(t)
		if r.Leader != nil {
			leaders++
		}
		if r.IsConfirmed() {
			t.Errorf("seed %d: %s won by %+v", seed, r.Leader.Name, r.Finding)
		}
	}
	if leaders == 0 {
		t.Error("no trial was lucky enough to lead a screening")
	}
}

func TestCombinedTakesTheBestSafeTrialOfEachFamily(t *testing.T) {
	gains := stats.Exactly
	both := combined([]*Trial{
		{Speedup: gains(1.5), family: "bounds", isUnsafe: true},
		{Speedup: gains(1.3), family: "level", buildEnv: []string{"GOAMD64=v3"}},
		{Speedup: gains(1.2), family: "level", buildEnv: []string{"GOAMD64=v2"}},
		{Speedup: gains(1.1), family: "pgo", isGuided: true},
		{Speedup: gains(1.1), family: "params:batch", settings: ":batch=128"},
		{Speedup: gains(1.01), family: "gc", runEnv: []string{"GOGC=400"}},
	})
	got := shellLine(both.buildEnv, both.runEnv, both.buildFlags("module", "my runs/default.pgo"), []string{both.settings})
	if want := "GOAMD64=v3 '-pgo=my runs/default.pgo' :batch=128"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCompilerRemarks(t *testing.T) {
	const output = "a/b.go:7:3: Found IsInBounds\na/b.go:7:9: Found IsSliceInBounds\n" +
		"./a/b.go:9:2: make([]int, n) escapes to heap\na/b.go:8:1: x does not escape\n"
	lines := withRemarks([]record.HotLine{{File: "a/b.go", Line: 7}, {File: "a/b.go", Line: 8}, {File: "a/b.go", Line: 9}}, output)
	if lines[0].BoundsChecks != 2 || lines[1].BoundsChecks+lines[1].Escapes != 0 || lines[2].Escapes != 1 {
		t.Errorf("got %+v", lines)
	}
}
