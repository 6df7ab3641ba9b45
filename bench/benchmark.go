package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/bench/internal/worker"
	"github.com/tourbench/tourbench/enumerators/tour"
)

func open(tb testing.TB, p Any) problem.Set {
	tb.Helper()
	set, err := problem.Open(p)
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
	verifier := worker.Verifier{Place: worker.Here{Problems: set}, Effort: effort}
	for _, c := range set.Contenders() {
		t.Run(c.Name, func(t *testing.T) {
			for _, failure := range verifier.Verify(t.Context(), c).Failures {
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
	declareUnits(set[0])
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
	if err != nil {
		b.Fatal(err)
	}
	if err := s.Supports(board); err != nil {
		b.Skip(err)
	}
	tours := Tours() // whose strategies serve as references, even if s has the name of one
	k, err := tours.foundCase(c)
	if err != nil {
		b.Fatal(err)
	}
	benchmark(b, &problem.Contender{Variant: tours.eraseVariant(tourVariant(s)), Problem: open(b, tours)[0], Label: s.Info().Name}, k)
}

func benchmark(b *testing.B, c *problem.Contender, k problem.Case) {
	b.Helper()
	binding, err := c.Bind(k, c.Settings)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	var work uint64
	meter := host.Open()
	defer meter.Close()
	counted := meter.Measure(func() {
		for b.Loop() {
			if work, err = binding.Call(b.Context()); err != nil {
				b.Fatal(err)
			}
		}
	})
	answer, err := binding.Answer(true)
	if err == nil && k.Known == nil {
		err = crossCheck(b.Context(), c, k, answer)
	}
	if err != nil {
		b.Fatal(err)
	}
	w, entry, calls := record.Workload{Answer: answer.Text, Problem: c.Problem.Describe()}, c.Entry(), float64(b.N)
	entry.Work = work
	sample := record.Sample{GHz: counted.GHz, Instructions: counted.Instructions / calls, BranchMisses: counted.BranchMisses / calls}
	cycles := counted.Cycles / calls
	if sample.CycleSource() == record.Estimate { // the timer leaves out the pauses for another side's turns
		cycles = counted.GHz * float64(b.Elapsed().Nanoseconds()) / calls
	}
	for _, figure := range w.Figures(entry, sample, cycles, sample.CycleSource()) {
		b.ReportMetric(figure.Value, figure.Unit)
	}
}

// crossCheck sets an answer against those of the other variants.
func crossCheck(ctx context.Context, c *problem.Contender, k problem.Case, answer problem.Answer) error {
	ask := func(other *problem.Contender) (problem.Answer, error) {
		side := worker.Side{Place: worker.Here{Problems: problem.Set{c.Problem}}, Job: worker.JobFor(other, k)}
		return side.Answer(ctx)
	}
	votes := []problem.Vote{{Contender: c, Answer: answer}}
	agreeing, err := c.Problem.Settle(k, votes, ask)
	if err != nil {
		return err
	}
	return c.Problem.Check(answer, agreeing[0].Answer)
}

// declareUnits says what the metrics of a problem mean, for whatever reads the benchmarks' text.
func declareUnits(p *problem.Problem) {
	w := record.Workload{Answer: "2", Problem: p.Describe()}
	var declared []record.Metric
	for _, c := range (problem.Set{p}).Contenders() {
		entry := c.Entry()
		entry.Work = 1
		for _, source := range []record.CycleSource{record.Counters, record.Estimate} {
			for _, figure := range w.Figures(entry, record.Sample{}, 1, source) {
				if !slices.Contains(declared, figure.Metric) {
					declared = append(declared, figure.Metric)
					fmt.Println(strings.TrimSpace(store.UnitLine(figure.Metric)))
				}
			}
		}
	}
}
