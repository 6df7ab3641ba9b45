package profile

import (
	"context"
	"fmt"
	"os"
	"time"

	pprof "github.com/google/pprof/profile"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/internal/human"
)

// An Inspector looks into the benchmarks of one test binary. It keeps the builds that count statements.
type Inspector struct {
	Tests *build.Tests

	packages []build.Dependency
	counters map[bool]*counter // by whether several goroutines may count
}

// Subject returns one of its benchmarks, to profile.
func (in *Inspector) Subject(ctx context.Context, b *sampler.Benchmark) (_ Subject, err error) {
	if in.packages == nil {
		if in.packages, err = in.Tests.Dependencies(ctx); err != nil {
			return Subject{}, fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
	}
	s := Subject{Benchmark: b, Timeout: in.Tests.Run.Limit()}
	for _, p := range in.packages {
		if !p.Standard {
			s.Code.Own = append(s.Code.Own, p.Path())
		}
		if p.IsLocal() {
			s.Code.Local = append(s.Code.Local, p.Path())
		}
	}
	return s, nil
}

// CPU profiles a benchmark for a length of time.
func (in *Inspector) CPU(ctx context.Context, b *sampler.Benchmark, length time.Duration) (*Recording, error) {
	s, err := in.Subject(ctx, b)
	if err != nil {
		return nil, err
	}
	if in.Tests.TakesTurns() {
		return s.CPU(ctx, length)
	}
	file := in.Tests.NewFile("profile", "")
	if err := in.Tests.ProfilePlain(ctx, b.Name, length, file); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	p, err := pprof.ParseData(data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return newRecording(p, nil, 0, s.Code), nil
}

// mostTraced is a number of allocations. Each may have a stack of its own, which takes kilobytes to read.
const mostTraced = 2_000_000

// Allocations traces the allocations of at most so many calls.
func (in *Inspector) Allocations(ctx context.Context, b *sampler.Benchmark, calls int) (*Recording, error) {
	if !in.Tests.TakesTurns() {
		return nil, fmt.Errorf("%w: %s", ErrUnavailable, in.Tests.WhyPlain())
	}
	if surveyed := b.First.Allocs * float64(b.First.Calls); surveyed > mostTraced {
		return nil, fmt.Errorf("%w: its shortest run makes %s allocations", ErrUnavailable, human.Int(int(surveyed)))
	}
	s, err := in.Subject(ctx, b)
	if err != nil {
		return nil, err
	}
	return s.Allocations(ctx, s.TracedCalls(calls), 0)
}

// A CountedLine is how often a line runs, or allocates, in one call.
type CountedLine struct {
	Site
	Count float64 `json:"count"`
}

// AllocatingLines returns the lines that allocate in at most so many calls, the most frequent first.
func (in *Inspector) AllocatingLines(ctx context.Context, b *sampler.Benchmark, calls int) (lines []CountedLine, err error) {
	recording, err := in.Allocations(ctx, b, calls)
	if err != nil {
		return nil, fmt.Errorf("its allocations cannot be traced: %w", err)
	}
	perCall := float64(recording.Events()) / float64(recording.Calls)
	for _, line := range recording.lines(countIndex) {
		lines = append(lines, CountedLine{siteOf(line), line.Share * perCall})
	}
	return lines, nil
}

func siteOf(line record.HotLine) Site {
	return Site{line.Function, fmt.Sprintf("%s:%d", line.File, line.Line), line.Source}
}

// Total adds up some lines.
func Total(lines []CountedLine) (total float64) {
	for _, line := range lines {
		total += line.Count
	}
	return total
}
