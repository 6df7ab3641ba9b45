package sampler

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

// A Suite is a side, and what it showed when it ran by itself.
type Suite struct {
	Side       Side
	Benchmarks []*Benchmark
	// Crash is one that was no benchmark's, such as a panic after the last.
	Crash string
	// Output is what it printed, which may declare the meaning of its units.
	Output string

	omit []string      // the benchmarks that end their process
	took time.Duration // the survey
}

// A Benchmark has a Fault, or else a Pace and a first sample.
type Benchmark struct {
	Name  string
	Suite *Suite
	Fault *Fault
	Pace  Pace
	// First is the survey's sample.
	First record.Sample
	// Solved is what a variant made of its case.
	Solved agent.Solved
	// UsesOwnClock says that it times something by a clock that cannot be paused, so that it must not take turns.
	UsesOwnClock bool
}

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

// surveyLength is a hundredth of a whole round. go test, too, lets b.N grow a hundredfold at most.
const surveyLength = 10 * time.Millisecond

// Survey runs each benchmark of a side for a moment. One that crashes or hangs fails by name, and the rest still run.
func Survey(ctx context.Context, side Side, now Clock, timeout time.Duration) *Suite {
	s := &Suite{Side: side}
	const repeats = 8 * time.Second // a survey makes several calls, unless they are long
	l := limit{timeout + min(timeout, repeats), timeout}
	for again := true; again && ctx.Err() == nil; {
		began := now()
		process, err := s.open(ctx, Launch{Length: surveyLength, Limit: l.wait})
		if err != nil {
			s.Crash = err.Error()
			break
		}
		again = s.survey(process, l)
		s.Output = process.Close()
		s.took = now() - began
	}
	return s
}

// survey reports whether the process ended early, and another should go on without the culprit.
func (s *Suite) survey(process *session, l limit) (again bool) {
	for {
		event, err := process.next(l)
		fault := asFault(err)
		isNew := s.Find(event.Name) == nil
		switch {
		case errors.Is(err, ErrEnd):
			return false
		case err != nil && fault.endsProcess():
			return s.noteCrash(fault)
		case err != nil:
			s.add(fault.Name).Fault = fault
		case event.Kind == agent.Arrived && isNew:
			process.order(event.Name, agent.Order{Action: agent.Survey, Length: surveyLength})
		case event.Kind == agent.Arrived:
			process.order(event.Name, agent.Order{Action: agent.Pass})
		case isNew && !event.IsParent:
			b := s.add(event.Name)
			b.Pace, b.First, b.Solved = paceOf(event.Result), sampleOf(event.Result), event.Result.Solved
			b.UsesOwnClock = usesOwnClock(event.Result)
		}
	}
}

// noteCrash reports whether the fault has given a new benchmark to omit.
func (s *Suite) noteCrash(f *Fault) (isOmitted bool) {
	if f.Name == "" || slices.Contains(s.omit, f.Name) {
		s.Crash = cmp.Or(s.Crash, f.Message)
		return false
	}
	s.add(f.Name).Fault = f
	s.omit = append(s.omit, f.Name)
	return true
}

// In returns the same benchmark in another build of its code, which has not been surveyed.
func (b *Benchmark) In(side Side) *Benchmark {
	other := *b
	other.Suite = &Suite{Side: side, omit: b.Suite.omit}
	return &other
}

// IsHollow reports whether it ignores b.N, and reports no time of its own either.
func (b *Benchmark) IsHollow() bool { return b.Pace.IgnoresCalls && !b.UsesOwnClock }
