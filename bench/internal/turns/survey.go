package turns

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// A Suite is a side, and what it showed when it ran by itself.
type Suite struct {
	Side       Side
	Benchmarks []*Benchmark
	Crash      string // that was no one benchmark's

	plain    bool
	omit     []string      // the benchmarks that end their process
	reaching time.Duration // the time that it took to get to each benchmark, in all
}

// A Benchmark has a Failure, a Skip, or else a Pace and a first sample.
type Benchmark struct {
	Name          string
	Failure, Skip string
	Pace          Pace
	Procs         int
	Glance        record.Sample
	Suite         *Suite
}

// Runs reports whether the benchmark gives results.
func (b *Benchmark) Runs() bool { return b.Failure == "" && b.Skip == "" }

// Find returns the benchmark with a name, or nil.
func (s *Suite) Find(name string) *Benchmark {
	if at := slices.IndexFunc(s.Benchmarks, func(b *Benchmark) bool { return b.Name == name }); at >= 0 {
		return s.Benchmarks[at]
	}
	return nil
}

func (s *Suite) add(name string) *Benchmark {
	b := s.Find(name)
	if b == nil {
		b = &Benchmark{Name: name, Suite: s}
		s.Benchmarks = append(s.Benchmarks, b)
	}
	return b
}

// Omitted returns the benchmarks that would end a process.
func (s *Suite) Omitted() []string { return s.omit }

func (s *Suite) start(ctx context.Context, layout int) (Process, error) {
	return s.Side.Start(ctx, layout, s.omit)
}

// Survey runs each benchmark of a side for a moment. One that crashes or hangs fails by name, and the rest still run.
func Survey(ctx context.Context, side Side, now Clock, timeout time.Duration) *Suite {
	s := &Suite{Side: side}
	for again := true; again && ctx.Err() == nil; {
		p, err := s.start(ctx, 0)
		switch {
		case errors.Is(err, ErrPlainOnly):
			s.plain = true
			again = s.surveyPlain(ctx, timeout)
		case err != nil:
			s.Crash, again = err.Error(), false
		default:
			again = s.survey(p, now, timeout)
			p.Close()
		}
	}
	return s
}

// survey reports whether the process ended early, and another should go on without the culprit.
func (s *Suite) survey(p Process, now Clock, timeout time.Duration) (again bool) {
	for {
		began := now()
		first, err := p.Seek("", false, timeout)
		s.reaching += now() - began
		if errors.Is(err, ErrEnd) {
			return false
		}
		if err == nil {
			err = s.visit(p, first, timeout)
		}
		if err == nil {
			continue
		}
		fault := asFault(err)
		if omitted := s.note(fault); fault.Kind >= Crashed {
			return omitted
		}
	}
}

func (s *Suite) visit(p Process, first Turn, timeout time.Duration) error {
	if s.Find(first.Name) != nil { // an earlier process has been here
		_, err := p.Leave(timeout)
		return err
	}
	pace, last, err := findPace(p, first, timeout)
	if err != nil {
		return err
	}
	final, err := p.Leave(timeout)
	if err != nil {
		return err
	}
	// What follows b.Loop runs only as the benchmark ends, so each turn must run it to its end.
	if len(final.Reported) > len(last.Reported) || final.Processed != last.Processed {
		pace.Whole, pace.Overhead = true, first.Total.Seconds()-first.seconds()
		last.Reported, last.Processed = final.Reported, final.Processed
	}
	b := s.add(first.Name)
	b.Pace, b.Procs, b.Glance = pace, last.Procs, sum([]Turn{last}, 0).Sample
	return nil
}

// note records a fault, and reports whether it has given a new benchmark to omit.
func (s *Suite) note(f *Fault) (omitted bool) {
	switch {
	case f.Name == "" || slices.Contains(s.omit, f.Name):
		s.Crash = cmp.Or(s.Crash, f.Message)
		return false
	case f.Kind == Skipped:
		s.add(f.Name).Skip = cmp.Or(f.Message, "it gave no reason")
		return false
	}
	s.add(f.Name).Failure = cmp.Or(f.Message, "the benchmark reported a failure")
	if f.Kind >= Crashed {
		s.omit = append(s.omit, f.Name)
	}
	return f.Kind >= Crashed
}
