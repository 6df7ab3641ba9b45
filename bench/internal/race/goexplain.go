package race

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/probe"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/console"
)

// An Anatomy is what one call of an ordinary benchmark does.
type Anatomy struct {
	Benchmark  string        `json:"benchmark"`
	Seconds    float64       `json:"seconds"` // from one short turn
	Statements float64       `json:"statements"`
	Allocs     float64       `json:"allocs"`
	Lines      []CountedLine `json:"lines"`
	Allocating []CountedLine `json:"allocating,omitempty"`
	// These two are simulated, and are 0 without valgrind.
	Instructions   float64 `json:"instructions,omitempty"`
	Mispredictions float64 `json:"mispredictions,omitempty"`
}

// A CountedLine is how often a line runs, or allocates, in one call.
type CountedLine struct {
	Place  string  `json:"place"`
	Source string  `json:"source"`
	Count  float64 `json:"count"`
}

// ExplainBenchmark counts what the one benchmark that a target names does in a call.
func ExplainBenchmark(ctx context.Context, target build.Target) (*Anatomy, error) {
	scratch, err := build.NewScratch(ctx, "--package")
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	found, err := scratch.Find(ctx, target)
	if err != nil {
		return nil, err
	}
	f, err := build.One(found, target.Bench)
	if err != nil {
		return nil, err
	}
	if f.Failure != "" {
		return nil, console.Failure(errors.New(f.Name + ": " + f.Failure))
	}
	a := &Anatomy{Benchmark: f.Name, Seconds: f.Glance.Values[record.TimeUnit], Allocs: f.Glance.Values[record.AllocsUnit]}
	if err := a.addStatements(ctx, f); err != nil {
		return nil, fmt.Errorf("cannot count the statements of %s: %w", f.Name, err)
	}
	return a, errors.Join(a.addAllocations(ctx, f), a.simulate(ctx, f))
}

func (a *Anatomy) addStatements(ctx context.Context, f build.Found) error {
	counter, err := probe.NewCounter(ctx, f.Tests)
	if err != nil {
		return err
	}
	defer counter.Close()
	counts, err := counter.Count(ctx, f, probe.CountedCalls(f))
	mostFirst := func(x, y probe.Line) int {
		return cmp.Or(cmp.Compare(counts[y], counts[x]), cmp.Compare(x.File, y.File), x.Number-y.Number)
	}
	for _, line := range slices.SortedFunc(maps.Keys(counts), mostFirst) {
		a.Lines = append(a.Lines, CountedLine{fmt.Sprintf("%s:%d", line.File, line.Number), line.Source, counts[line]})
	}
	a.Statements = counts.Total()
	return err
}

func (a *Anatomy) addAllocations(ctx context.Context, f build.Found) error {
	if a.Allocs == 0 {
		return nil
	}
	calls := probe.CountedCalls(f)
	recording, err := probe.Allocations(ctx, f, calls)
	if err != nil {
		return err
	}
	for _, line := range recording.FrequentLines(hotLines) {
		count := line.Share * float64(recording.Events()) / float64(calls)
		a.Allocating = append(a.Allocating, CountedLine{fmt.Sprintf("%s:%d", line.File, line.Line), line.Source, count})
	}
	return nil
}

// simulate makes some calls under valgrind, and then twice as many, so that the cost of starting drops out.
func (a *Anatomy) simulate(ctx context.Context, f build.Found) error {
	valgrind, missing := exec.LookPath("valgrind")
	if missing != nil {
		return nil //nolint:nilerr // the rest stands without it
	}
	calls, file := max(2, f.Pace.CallsIn(0.05)), f.Tests.NewFile("counts", "")
	var totals [2]map[string]float64
	for i := range totals {
		args := slices.Concat(cachegrindFlags(file), []string{
			f.Tests.Binary(0), "-test.run=^$", "-test.bench=" + build.Exactly(f.Name), fmt.Sprintf("-test.benchtime=%dx", (i+1)*calls),
		}, f.Tests.Run.Args)
		_, err := host.Output(ctx, f.Tests.Package.Dir, cachegrindEnv, valgrind, args...)
		if err == nil {
			totals[i], err = readCachegrind(file)
		}
		if err != nil {
			return fmt.Errorf("under valgrind: %w", err)
		}
	}
	a.Instructions, a.Mispredictions = perExtraCall(totals, calls)
	return nil
}
