package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/measure"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/race"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/worker"
	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/enumerators/tour"
)

func open(tb testing.TB, p Any) problem.Set {
	tb.Helper()
	set, err := problem.Open(p.Seal())
	if err != nil {
		tb.Fatal(err)
	}
	return set
}

// Test verifies each variant of a problem in a subtest, as the verify command does. With -short it uses smaller cases.
func Test(t *testing.T, p Any) {
	t.Helper()
	set, effort := open(t, p), problem.Standard
	if testing.Short() {
		effort = problem.Quick
	}
	for c, v := range race.Verify(t.Context(), worker.Here(set), set.Contenders(), effort, 0) {
		t.Run(c.Name, func(t *testing.T) {
			for _, failure := range v.Failures {
				t.Error(failure)
			}
		})
	}
}

// Benchmark times each variant on each case of the quick suite, as case=NAME/strategy=NAME, with
// every answer checked. It reports the work, and the cycles for each unit of it.
//
// bench compare --case, or --board for tours, chooses other cases.
func Benchmark(b *testing.B, p Any) {
	b.Helper()
	set := open(b, p)
	workloads, err := benchmarkCases(set[0])
	if err != nil {
		b.Fatal(err)
	}
	for _, w := range workloads {
		for _, c := range set.Contenders() {
			if slices.Contains(w.Skip, c.Name) {
				continue
			}
			b.Run(fmt.Sprintf("%s=%s/strategy=%s", c.Problem.Key, w.Case.Name, c.Name), func(b *testing.B) {
				// These checks take milliseconds, so only the benchmarks that -bench chose make them.
				if err := c.Supports(w.Case); err != nil {
					b.Skip(err)
				}
				if c.TooSlow(w.Case) {
					b.Skip("one call would take minutes")
				}
				benchmark(b, c, w.Case)
			})
		}
	}
}

func benchmarkCases(p *problem.Problem) (workloads []problem.Workload, _ error) {
	chosen := os.Getenv(problem.CasesVariable)
	if chosen == "" {
		return p.Suite(problem.BenchmarkSuite)
	}
	var byKey map[string][]string
	if err := json.Unmarshal([]byte(chosen), &byKey); err != nil {
		return nil, fmt.Errorf("%s: %w", problem.CasesVariable, err)
	}
	for _, text := range byKey[p.Key] {
		k, err := p.Find(text)
		if err != nil {
			return nil, err
		}
		workloads = append(workloads, problem.Workload{Case: k})
	}
	return workloads, nil
}

// Tour benchmarks s on a board, and reports recursions, cycles per recursion and allocations.
// It fails on a wrong count, and skips a board that s does not support.
func Tour(b *testing.B, s tour.Strategy, board tour.Board) {
	b.Helper()
	c, err := boardCase(board)
	benchmarkOne(b, Tours(), tourVariant(s), c, err)
}

// Walk benchmarks s on a published walk, such as A336402 or A330979:1000000, and reports steps,
// squares examined and cycles per step. It fails on a wrong term.
func Walk(b *testing.B, s queen.Strategy, walk string) {
	b.Helper()
	c, err := findWalk(walk)
	benchmarkOne(b, Walks(), walkVariant(s), c, err)
}

// benchmarkOne times a variant that may share its name with one of the problem's, which serve as references.
func benchmarkOne[In, Out any](b *testing.B, p Problem[In, Out], v Variant[In, Out], c Case[In, Out], err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
	if err := v.supports(c.Input); err != nil {
		b.Skip(err)
	}
	k, err := p.foundCase(c)
	if err != nil {
		b.Fatal(err)
	}
	benchmark(b, &problem.Contender{Variant: p.eraseVariant(v), Problem: open(b, p)[0], Label: v.Name}, k)
}

func benchmark(b *testing.B, c *problem.Contender, k problem.Case) {
	b.Helper()
	binding, err := c.Bind(k, c.Settings)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	reading, err := measure.Time(b.Context(), binding.Call, b.Loop, nil)
	if err != nil {
		b.Fatal(err)
	}
	answer, err := binding.Answer(true)
	if err == nil && k.Known == nil && answer.Source == "" {
		err = race.CrossCheck(b.Context(), c, k, answer)
	}
	if err != nil {
		b.Fatal(err)
	}
	w, entry := runfile.Workload{Answer: answer.Text, Problem: c.Problem.Describe()}, c.Entry()
	entry.Work = reading.Work
	for _, metric := range w.Figures(entry, reading.Sample) {
		b.ReportMetric(metric.Value, metric.Unit)
	}
}
