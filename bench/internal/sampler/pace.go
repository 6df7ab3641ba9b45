package sampler

import (
	"math"
	"regexp"
	"strconv"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

// A Pace is what a survey learned of a benchmark. Its times are in seconds.
type Pace struct {
	// Call is the time of one call on the timer.
	Call float64
	// Wall is the same, with what the call does while the timer is stopped.
	Wall float64
	// SetUp is the time of a run that makes no calls.
	SetUp float64
	// FirstCall is the time of the very first, which may fill a cache.
	FirstCall float64
	// FastestCall is Call in the fastest slice.
	FastestCall float64
	// LeastStep is the fewest calls after which its loop can be cut. It is 0 if it has no loop that can.
	LeastStep int
	// IsParallel says that its loop is that of RunParallel.
	IsParallel bool
	// Cores is how many it keeps busy, the collector's aside. It is less than 1 if it waits.
	Cores float64
	// MayWait says that it was off its core for a while. The kernel's wait for a core can overlap a sleep, so it counts too.
	MayWait bool
	// HasGoroutines says that it starts some.
	HasGoroutines bool
	// StopsTimer says that its timer does not run in one stretch.
	StopsTimer bool
	// HasSetUp says that it resets its timer after one.
	HasSetUp bool
	// IgnoresCalls says that its time does not grow with b.N.
	IgnoresCalls bool
}

func paceOf(r agent.Result) Pace {
	first, last := r.Trials[0], r.Trials[len(r.Trials)-1]
	before := agent.Trial{}
	if len(r.Trials) > 1 {
		before = r.Trials[len(r.Trials)-2]
	}
	// The slope between two runs leaves out their set-up. A cold start can spoil it, and the mean is then the better guess.
	perCall := func(from, to time.Duration) float64 {
		if to > from && last.Calls > before.Calls {
			return (to - from).Seconds() / float64(last.Calls-before.Calls)
		}
		return max(1, to).Seconds() / float64(last.Calls)
	}
	p := Pace{
		Call: perCall(before.Timed, last.Timed), FirstCall: first.Timed.Seconds(), Cores: coresOf(r), HasSetUp: r.HasSetUp,
		HasGoroutines: r.HasGoroutines, StopsTimer: r.Longest.Length() < r.Timed*98/100, IgnoresCalls: last.Calls == agent.MostCalls,
	}
	const leastOnCore = 0.9
	p.MayWait = float64(r.CPU) < leastOnCore*float64(r.Timed+r.Queued)
	p.Wall = max(p.Call, perCall(before.Wall, last.Wall))
	p.SetUp = max(0, last.Wall.Seconds()-p.Wall*float64(last.Calls))
	p.FastestCall = p.Call
	sliced := 0
	for _, slice := range r.Slices {
		if slice.Calls == 0 {
			continue
		}
		sliced += int(slice.Calls)
		if p.LeastStep == 0 || int(slice.Calls) < p.LeastStep {
			p.LeastStep = int(slice.Calls)
		}
		p.FastestCall = min(p.FastestCall, float64(slice.Nanos)/1e9/float64(slice.Calls))
	}
	if isLoopOfAllCalls := 2*sliced >= r.Calls; !isLoopOfAllCalls {
		p.LeastStep = 0
	}
	if p.LeastStep == 0 && r.Workers > 0 {
		p.IsParallel, p.LeastStep = true, r.Workers*agent.BatchesInASlice*p.CallsIn(sliceLength)
	}
	return p
}

func coresOf(r agent.Result) float64 { return float64(r.CPU-r.Collecting) / float64(max(1, r.Timed)) }

// computesAlone is true of about one core's worth: neither waiting nor threads.
func computesAlone(cores float64) bool { return cores > 0.9 && cores < 1.15 }

// CallsIn is the number of calls that fill so many seconds on the timer, or half as many again with the untimed work.
func (p Pace) CallsIn(seconds float64) int {
	if p.IgnoresCalls {
		return 1
	}
	calls := min(seconds/p.Call, 1.5*seconds/p.Wall)
	return int(min(max(1, math.Round(calls)), agent.MostCalls))
}

// Seconds is the expected length of a process's visit to the benchmark. It runs the set-up twice, as go test does.
func (p Pace) Seconds(calls int) float64 {
	return 2*p.SetUp + p.FirstCall + float64(calls)*p.Wall
}

// patience allows for a busy machine, and for costs that the survey was too short to meet.
func (p Pace) patience(calls int) time.Duration {
	const slack = 10
	return duration(slack * p.Seconds(calls))
}

// ownTime is the unit by which a benchmark reports a time in place of its timer's.
const ownTime = "ns/op"

// clockUnit is a unit that may hold a time or a rate.
var clockUnit = regexp.MustCompile(`(?i)(^|[-_/])(ns|µs|us|ms|s|secs?|seconds?|min)($|[-_/])|^[qrt]ps$|flops`)

func usesOwnClock(r agent.Result) bool {
	for unit := range r.Reported {
		if clockUnit.MatchString(unit) {
			return true
		}
	}
	return false
}

// sampleOf gives the figures that go test would print, unrounded.
func sampleOf(r agent.Result) record.Sample {
	calls := float64(max(1, r.Calls))
	s := record.Sample{
		Calls: r.Calls, Seconds: max(1, r.Timed).Seconds() / calls, CPUSeconds: r.CPU.Seconds() / calls,
		Cycles: r.Solved.Cycles / calls, GHz: r.Solved.GHz,
		Instructions: r.Solved.Instructions / calls, BranchMisses: r.Solved.BranchMisses / calls,
		Allocs: float64(r.Allocs) / calls, Bytes: float64(r.Bytes) / calls, Reported: map[string]float64{},
	}
	if s.GHz > 0 {
		s.Cycles = s.CPUSeconds * s.GHz * 1e9
	}
	if r.Processed > 0 {
		s.Reported[record.SpeedUnit] = float64(r.Processed) / 1e6 / s.Seconds
	}
	for unit, text := range r.Reported {
		value, err := strconv.ParseFloat(text, 64)
		if err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) {
			s.Reported[unit] = value
		}
	}
	if nanoseconds, isOwn := s.Reported[ownTime]; isOwn {
		delete(s.Reported, ownTime)
		s.Seconds = nanoseconds / 1e9 // 0 is how a benchmark says that its time means nothing
	}
	return s
}

// IsEmptyLoop reports whether a call costs no more than the turn of a loop does, on a core with some clock.
func (p Pace) IsEmptyLoop(ghz float64) bool {
	const mostCycles = 1.5
	return p.LeastStep > 0 && !p.IsParallel && p.FastestCall*ghz*1e9 < mostCycles
}
