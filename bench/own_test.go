package bench_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/bench"
)

func TestVariantsOfAnyProblemCheckEachOther(t *testing.T) {
	// A variant doubles its input in so many steps. From 10 on, it adds its slip to the answer and its detour to the work.
	variant := func(name string, slip int, detour uint64) bench.Variant[int, int] {
		return bench.Variant[int, int]{Name: name, Tree: "steps", Solve: func(_ context.Context, n int, _ bench.Options) (int, uint64, error) {
			return 2*n + n/10*slip, uint64(n) + uint64(n/10)*detour, nil
		}}
	}
	for name, test := range map[string]struct {
		variants     []bench.Variant[int, int]
		failed, says string
	}{
		"a wrong answer": {[]bench.Variant[int, int]{variant("a", 1, 0), variant("b", 0, 0), variant("c", 0, 0)}, "a: failed verification on large", "small: the answer is 2, cross-checked by b and c"},
		"no majority":    {[]bench.Variant[int, int]{variant("a", 1, 0), variant("b", 0, 0)}, "a says 21 and b says 20", "FAILED, and has no time: b"},
		"another tree":   {[]bench.Variant[int, int]{variant("a", 0, 0), variant("b", 0, 1)}, "11 steps, but the steps tree has 10", "FAILED"},
	} {
		cases := []bench.Case[int, int]{{Name: "small", Input: 1}, {Name: "large", Input: 10}}
		results, err := bench.Run(t.Context(), bench.Config{
			Problems: []bench.Any{bench.Problem[int, int]{Name: "double", Cases: cases, Variants: test.variants}},
			Suite:    "quick", Rounds: 1, Dir: filepath.Join(t.TempDir(), "run"),
		})
		var table strings.Builder
		if err != nil || results.WriteTable(&table) != nil {
			t.Fatal(name, err)
		}
		if !strings.Contains(fmt.Sprint(results.Err()), test.failed) || !strings.Contains(table.String(), test.says) {
			t.Errorf("%s: %v\n%s", name, results.Err(), &table)
		}
	}
}

func TestTheBuiltInProblemsListTheirCases(t *testing.T) {
	if len(bench.Tours().Cases) == 0 || len(bench.Walks().Cases) == 0 || bench.Tours().Cases[0].Want == nil {
		t.Error("a built-in problem has no cases with answers")
	}
}
