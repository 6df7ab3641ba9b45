// Package samplertest has sides of known cost, on a clock that only they move.
package samplertest

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

// A Machine is what the sides share.
type Machine struct {
	// Slowdown is the factor by which the machine is slow at a time, if it is set.
	Slowdown func(now time.Duration) float64
	LinkTime time.Duration

	mu       sync.Mutex
	random   *rand.Rand
	now      time.Duration
	isLocked bool
}

// NewMachine returns one with seeded luck.
func NewMachine(seed uint64) *Machine { return &Machine{random: rand.New(rand.NewPCG(seed, 1))} }

// Now is a sampler.Clock.
func (m *Machine) Now() time.Duration {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.now
}

// Side returns a side with some benchmarks.
func (m *Machine) Side(benchmarks ...Benchmark) *Side {
	return &Side{Machine: m, Benchmarks: benchmarks}
}

// A Benchmark has its costs in seconds.
type Benchmark struct {
	Name string
	Call float64
	// Extra is what the calls from one index up to another cost besides, if it is set. n is b.N.
	Extra func(from, to, n int) float64
	// SetUp is off the timer.
	SetUp float64
	// Rewarming is the share by which the first third of a turn is slower.
	Rewarming float64
	// Queueing is its wait for a core, as a share of its time.
	Queueing float64
	// Cores is how many it keeps busy; 1 if it is 0.
	Cores float64

	// Workers, if it is set, makes it a benchmark of RunParallel.
	Workers int

	// Noise, Luck and LayoutLuck are the deviations of a millisecond, a process and a layout.
	Noise, Luck, LayoutLuck float64

	Allocs   float64
	Work     uint64
	Reported map[string]float64

	HasNoLoop, IgnoresCalls bool
	// Locks makes it fail if the other side has been in it and is still alive.
	Locks bool
	// Spins makes it work between its turns.
	Spins bool

	Fault *sampler.Fault
	// FaultsFrom is the number of processes before the first that has the fault.
	FaultsFrom int
}

// Many returns copies of a benchmark, named Row0, Row1 and so on.
func Many(rows int, like Benchmark) (all []Benchmark) {
	for row := range rows {
		like.Name = fmt.Sprint("Row", row)
		all = append(all, like)
	}
	return all
}

// A Side is a sampler.Side.
type Side struct {
	*Machine
	Benchmarks []Benchmark
	// Output is what each process prints.
	Output string
	// CrashAtEnd is the message of a crash after the last benchmark.
	CrashAtEnd string

	// Layouts has that of each process so far, and Orders each order to measure.
	Layouts []int
	Orders  []agent.Order

	linked int
	luck   map[int][]float64
}

// Link is that of sampler.Side.
func (s *Side) Link(_ context.Context, layouts int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for ; s.linked < layouts; s.linked++ {
		s.now += s.LinkTime
	}
	return nil
}

// TakesTurns is that of sampler.Side.
func (s *Side) TakesTurns() bool { return true }

// Start is that of sampler.Side.
func (s *Side) Start(_ context.Context, l sampler.Launch) (sampler.Process, error) {
	if s.luck == nil {
		s.luck = map[int][]float64{}
	}
	for len(s.luck[l.Layout]) < len(s.Benchmarks) {
		s.luck[l.Layout] = append(s.luck[l.Layout], s.random.NormFloat64())
	}
	s.Layouts = append(s.Layouts, l.Layout)
	s.now += 3 * time.Millisecond
	return &process{Side: s, layout: l.Layout}, nil
}

type process struct {
	*Side
	layout, at int
	hasArrived bool
	ending     *agent.Event
	crash      *sampler.Fault
	holdsLock  bool
}

func (p *process) PID() int { return 0 }

func (p *process) Close() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.isLocked = p.isLocked && !p.holdsLock
	return p.Output
}

func (p *process) Next(limit time.Duration) (agent.Event, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.crash != nil:
		if p.crash.Kind == sampler.TimedOut {
			p.now += limit
		}
		return agent.Event{}, p.crash
	case p.ending != nil:
		defer func() { p.ending = nil }()
		return *p.ending, nil
	case p.at == len(p.Benchmarks) && p.CrashAtEnd != "":
		return agent.Event{}, &sampler.Fault{Kind: sampler.Crashed, Message: p.CrashAtEnd}
	case p.at == len(p.Benchmarks):
		return agent.Event{}, sampler.ErrEnd
	}
	p.hasArrived = true
	return agent.Event{Kind: agent.Arrived, Name: p.Benchmarks[p.at].Name}, nil
}

func (p *process) Send(o agent.Order) {
	if !p.hasArrived {
		return
	}
	b := p.Benchmarks[p.at]
	p.hasArrived = false
	defer func() { p.at++ }()
	isFaulty := b.Fault != nil && len(p.Layouts) > b.FaultsFrom
	event := agent.Event{Kind: agent.Ended, Name: b.Name}
	switch {
	case o.Action == agent.Omit:
		return
	case isFaulty && b.Fault.Kind >= sampler.Crashed:
		p.crash = &sampler.Fault{Kind: b.Fault.Kind, Message: b.Fault.Message}
	case isFaulty && b.Fault.Kind == sampler.Skipped:
		event.Kind, event.Message = agent.Skipped, b.Fault.Message
	case isFaulty:
		event.Kind, event.Message = agent.Failed, b.Fault.Message
	case b.Locks && p.isLocked && !p.holdsLock:
		event.Kind, event.Message = agent.Failed, "the store is in use"
	default:
		if b.Locks {
			p.isLocked, p.holdsLock = true, true
		}
		event.Result = p.run(b, o)
	}
	p.ending = &event
}

func (p *process) run(b Benchmark, o agent.Order) agent.Result {
	calls := max(1, o.Calls)
	switch o.Action {
	case agent.Survey:
		calls = max(1, int(o.Length.Seconds()/b.Call))
		if b.IgnoresCalls {
			calls = agent.MostCalls
		}
	case agent.Measure:
		p.Orders = append(p.Orders, o)
	}
	r := agent.Result{Calls: calls, Allocs: uint64(b.Allocs * float64(calls)), Reported: map[string]string{}, HasGoroutines: b.Spins || b.Cores > 1}
	r.Solved.Work, r.Workers = b.Work, b.Workers
	for unit, value := range b.Reported {
		r.Reported[unit] = strconv.FormatFloat(value, 'g', -1, 64)
	}
	luck := math.Exp(b.Luck*p.random.NormFloat64() + b.LayoutLuck*p.luck[p.layout][p.at])
	if p.Slowdown != nil {
		luck *= p.Slowdown(p.now)
	}
	var seconds float64
	step := o.Step
	if step == 0 {
		step = calls
	}
	for from := 0; from < calls; from += step {
		to, place := min(calls, from+step), len(r.Slices)%max(1, 2*o.Lead)
		cost := b.Call * float64(to-from)
		if b.IgnoresCalls {
			cost = b.Call
		}
		if b.Extra != nil {
			cost += b.Extra(from, to, calls)
		}
		if o.Lead > 0 && 3*place < 2*o.Lead {
			cost *= 1 + b.Rewarming
		}
		if b.Noise > 0 {
			cost *= math.Exp(min(b.Noise*math.Sqrt(1e-3/cost), 0.5) * p.random.NormFloat64())
		}
		seconds += cost * luck
		r.Slices = append(r.Slices, agent.Slice{Calls: uint32(to - from), Nanos: float32(cost * luck * 1e9), OpensTurn: place == 0})
	}
	if o.Action == agent.Survey {
		r.Slices = slices.Concat(agent.Slices{{Calls: 1, Nanos: float32(seconds * 1e9 / float64(calls))}}, r.Slices)
	}
	if b.HasNoLoop || b.IgnoresCalls || b.Workers > 0 && o.Step == 0 {
		r.Slices = nil
	}
	p.account(b, &r, seconds)
	if o.Lead == 0 {
		r.Paused, r.PausedCPU = 0, 0
	}
	return r
}

func (p *process) account(b Benchmark, r *agent.Result, seconds float64) {
	nanos := func(seconds float64) time.Duration { return time.Duration(seconds * 1e9) }
	cores := b.Cores
	if cores == 0 {
		cores = 1
	}
	r.Timed, r.Queued, r.CPU = nanos(seconds), nanos(seconds*b.Queueing), nanos(seconds*cores)
	r.Demand, r.Paused = nanos(seconds*(1+b.Queueing)*cores), r.Timed
	r.Longest = agent.Stretch{From: time.Unix(0, 0), To: time.Unix(0, int64(r.Timed))}
	if b.Spins {
		r.PausedCPU = r.Paused
	}
	r.Trials = []agent.Trial{{Calls: r.Calls, Timed: r.Timed, Wall: r.Timed}}
	p.now += r.Timed + r.Queued + nanos(b.SetUp)
}
