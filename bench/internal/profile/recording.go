// Package profile looks inside the timed part of a benchmark or a variant: where its time goes, which lines allocate,
// and which statements run. It makes the profiles of a recursive search readable.
package profile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	pprof "github.com/google/pprof/profile"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
	"github.com/tourbench/tourbench/bench/internal/worker"
)

// A Recording is a profile with its times made true, and the same with its stacks folded.
type Recording struct {
	Raw, Folded *pprof.Profile
	// Calls is how many it covers, or 0 if that is not known.
	Calls int
	code  Code
}

// ErrUnavailable marks a profile that could not be taken, through no wrong answer.
var ErrUnavailable = errors.New("cannot profile")

// A Subject is a benchmark or a variant to look into.
type Subject struct {
	*sampler.Benchmark
	Code Code
	// Timeout is for one call.
	Timeout time.Duration
	// OneThread is for a variant that is timed so.
	OneThread bool
	// HasDeadline is for a variant, which can be stopped in the middle of a call.
	HasDeadline bool
}

// slowdown allows for what a trace adds to a call.
const slowdown = 10

// trace makes some calls, and returns the files that the trace wrote, with any suffixes.
func (s Subject) trace(ctx context.Context, o agent.Order, suffixes ...string) (files [][]byte, r agent.Result, err error) {
	dir, err := os.MkdirTemp("", "tourbench-trace-")
	if err != nil {
		return nil, r, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	o.Action, o.TraceFile, o.Call, o.OneThread = agent.Measure, filepath.Join(dir, "trace"), time.Duration(s.Pace.Call*1e9), s.OneThread
	o.HasSetUp = s.Pace.HasSetUp
	var watch func(context.Context, int)
	if o.Trace == agent.TraceCPU {
		watch = host.SampleThreads
	}
	if r, err = s.Once(ctx, o, slowdown*(s.Timeout+o.Length), watch); err != nil {
		return nil, r, err
	}
	for _, suffix := range suffixes {
		data, err := os.ReadFile(o.TraceFile + suffix)
		if err != nil {
			return nil, r, fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
		files = append(files, data)
	}
	return files, r, nil
}

// orderFor is for a length of time.
func (s Subject) orderFor(trace agent.Trace, length time.Duration) agent.Order {
	if s.HasDeadline {
		return agent.Order{Trace: trace, Length: length}
	}
	return agent.Order{Trace: trace, Length: length, Calls: s.Pace.CallsIn(length.Seconds())}
}

// CPU profiles the subject for a length of time.
func (s Subject) CPU(ctx context.Context, length time.Duration) (*Recording, error) {
	files, result, err := s.trace(ctx, s.orderFor(agent.TraceCPU, length), "")
	if err != nil {
		return nil, err
	}
	p, err := pprof.ParseData(files[0])
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	setTrueTimes(p, result.TracedCPU)
	p.Sample = slices.DeleteFunc(p.Sample, isUntimed)
	for _, sample := range p.Sample {
		delete(sample.Label, agent.StoppedLabel)
	}
	return s.newRecording(p, result)
}

// setTrueTimes shares the CPU time out among the samples. The runtime takes each for 10 ms, however many there are.
func setTrueTimes(p *pprof.Profile, cpu time.Duration) {
	var samples int64
	for _, sample := range p.Sample {
		samples += sample.Value[countIndex]
	}
	p.Period = max(1, cpu.Nanoseconds()/max(1, samples))
	for _, sample := range p.Sample {
		sample.Value[valueIndex] = sample.Value[countIndex] * p.Period
	}
}

func isUntimed(sample *pprof.Sample) bool {
	lines := stackOf(sample)
	// A goroutine that the set-up started has its label too, and may be doing timed work.
	isBenchmarks := lines.index("testing.(*B).runN") >= 0 || len(lines) >= maxFrames
	return sample.HasLabel(agent.StoppedLabel, "true") && isBenchmarks || lines.isBookkeeping()
}

func (s stack) isBookkeeping() bool {
	return slices.ContainsFunc(s, func(line pprof.Line) bool {
		name := line.Function.Name
		isTimer := strings.HasPrefix(name, "testing.(*B).") && strings.HasSuffix(name, "Timer")
		return isTimer || strings.HasPrefix(name, "runtime/pprof.") || strings.Contains(name, "/agent.") || strings.HasSuffix(name, ".noteStack")
	})
}

// Allocations records every allocation of so many calls, or of those that a variant makes in a length of time.
func (s Subject) Allocations(ctx context.Context, calls int, length time.Duration) (*Recording, error) {
	o := agent.Order{Trace: agent.TraceAllocs, Calls: calls}
	if s.HasDeadline {
		o = s.orderFor(agent.TraceAllocs, length)
	}
	files, result, err := s.trace(ctx, o, agent.BeforeSuffix, "")
	if err != nil {
		return nil, err
	}
	before, beforeErr := pprof.ParseData(files[0])
	after, afterErr := pprof.ParseData(files[1])
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	before.Scale(-1)
	p, err := pprof.Merge([]*pprof.Profile{before, after})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	p.Sample = slices.DeleteFunc(p.Sample, func(s *pprof.Sample) bool { return s.Value[countIndex] <= 0 || stackOf(s).isBookkeeping() })
	return s.newRecording(p, result)
}

// TracedCalls is the number of calls whose allocations to trace: those of a whole round, unless that would take many seconds.
func (s Subject) TracedCalls(whole int) int {
	const affordable = 200_000 // allocations, at some microseconds each
	return max(1, int(min(float64(whole), affordable/s.First.Allocs)))
}

func (s Subject) newRecording(p *pprof.Profile, r agent.Result) (*Recording, error) {
	reply, err := worker.ReplyIn(r.Solved)
	var polledFrom stack
	for _, f := range reply.Stack {
		polledFrom = append(polledFrom, pprof.Line{Function: &pprof.Function{Name: f.Function, Filename: f.File}, Line: int64(f.Line)})
	}
	const fewestToIgnoreOne = 10
	calls := r.Calls
	if s.HasDeadline && calls < fewestToIgnoreOne { // too much of the profile is of a call that was cut short
		calls = 0
	}
	return newRecording(p, polledFrom, calls, s.Code), err
}

func newRecording(p *pprof.Profile, polledFrom stack, calls int, code Code) *Recording {
	for _, mapping := range p.Mapping { // a profile is passed on, and needs no path
		mapping.File = filepath.Base(mapping.File)
	}
	return &Recording{p, withStacks(p, fold(p, polledFrom)), calls, code}
}
