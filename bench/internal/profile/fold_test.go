package profile

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/worker"
)

func sample(functions ...string) *profile.Sample {
	s := new(profile.Sample)
	for line, name := range slices.Backward(functions) {
		s.Location = append(s.Location, &profile.Location{Line: []profile.Line{{Function: &profile.Function{Name: name}, Line: int64(line)}}})
	}
	return s
}

func names(s stack) string {
	var all []string
	for _, line := range s {
		all = append(all, line.Function.Name)
	}
	return strings.Join(all, " ")
}

func TestFold(t *testing.T) {
	stacks := fold(&profile.Profile{Sample: []*profile.Sample{
		sample(append(slices.Repeat([]string{"visit"}, 63), "malloc")...),
		sample("main", "count", "visit", "helper", "visit", "visit"),
		sample(slices.Repeat([]string{"stranger"}, 64)...),
	}}, nil)
	for i, want := range []string{"main count visit malloc", "main count visit", lostRoot + " stranger"} {
		if got := names(stacks[i]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if line := stacks[1][2].Line; line != 5 {
		t.Errorf("the folded frame has line %d, want that of the innermost, 5", line)
	}
}

// descend works only at the bottom, far below the frames that a sample keeps.
func descend(ctx context.Context, depth int) (sum int) {
	if depth > 0 {
		return descend(ctx, depth-1) + 1
	}
	for ctx.Err() == nil {
		for i := range 100_000 {
			sum += i * i
		}
	}
	return sum
}

func TestAModuleWithoutADotIsNotTheStandardLibrary(t *testing.T) {
	for function, want := range map[string]bool{"queens/search.visit": true, "main.f": true, "sort.Sort": false, "scan": false, "queens/text.f": true} {
		if origin := (Code{Own: []string{"queens", "main"}}).originOf(function); (origin == record.Own) != want {
			t.Errorf("%s is of the origin %q", function, origin)
		}
	}
}

func TestSearchTooDeepForAnyWholeSample(t *testing.T) {
	if testing.Short() {
		t.Skip("an emulator takes no profiles")
	}
	deep := &problem.Variant{Variant: record.Variant{Name: "deep"}, Bind: func(problem.Case, problem.Settings) (problem.Binding, error) {
		call := func(ctx context.Context) (uint64, error) { return uint64(descend(ctx, 200)), ctx.Err() }
		return problem.Binding{Call: call}, nil
	}}
	side := worker.Side{Place: worker.Here{Problems: problem.Set{{Variants: []*problem.Variant{deep}}}}, Job: worker.Job{Task: worker.Solve, Contender: "deep"}}
	cpu, err := Subject{Benchmark: side.Unsurveyed(), Code: ThisProgram(), Timeout: time.Minute, HasDeadline: true}.CPU(t.Context(), time.Second/2)
	if err != nil {
		t.Fatal(err)
	}
	searching := 0
	for s := range cpu.samples(valueIndex) {
		text := names(s)
		if !strings.Contains(text, "descend") {
			continue
		}
		searching++
		if strings.Count(text, "descend") != 1 || !strings.Contains(text, "worker.solve") {
			t.Fatalf("a stack was not repaired: %s", text)
		}
	}
	if err := cpu.Folded.CheckValid(); err != nil || searching == 0 || !strings.HasSuffix(cpu.lines(valueIndex)[0].File, "profile/fold_test.go") {
		t.Errorf("%d samples in the search, the hottest on %+v: %v", searching, cpu.lines(valueIndex), err)
	}
}
