// Package turnstest has sides of known cost, on a clock that only they move.
package turnstest

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/turns"
)

// A Machine is what the sides share.
type Machine struct {
	Random *rand.Rand
	// Slowdown is the factor by which the machine is slow at a time, if it is set.
	Slowdown func(now time.Duration) float64
	LinkTime time.Duration

	now    atomic.Int64
	locked bool
}

// NewMachine returns one with seeded luck.
func NewMachine(seed uint64) *Machine { return &Machine{Random: rand.New(rand.NewPCG(seed, 1))} }

// Now is a turns.Clock.
func (m *Machine) Now() time.Duration { return time.Duration(m.now.Load()) }

func (m *Machine) pass(seconds float64) time.Duration {
	d := time.Duration(seconds * float64(time.Second))
	m.now.Add(int64(d))
	return d
}

// A Benchmark has its costs in seconds.
type Benchmark struct {
	Name              string
	Call              float64
	Opening, Overhead float64                 // of each turn, on the timer and off it
	Lazy              float64                 // of the first call in a process
	Factor            func(calls int) float64 // by which a turn's length changes the cost of a call
	Queueing          float64                 // its wait for a core, as a share of its time
	Threads           float64                 // that are busy, if there are more than one

	Noise, Luck, LayoutLuck float64 // the deviations of a turn, a process and a layout

	Allocs   float64
	Reported map[string]float64
	Locks    bool // it fails if the other side is in it too
	Spins    bool // between its turns

	Fault      *turns.Fault
	FaultsFrom int // the number of the process from which it has that
}

// A Side is a turns.PlainSide.
type Side struct {
	*Machine
	Benchmarks []Benchmark
	Plain      bool

	Started []int // the layout of each process
	linked  int
	luck    map[int][]float64
}

// Link is that of turns.Side.
func (s *Side) Link(_ context.Context, layouts int) error {
	for ; s.linked < layouts; s.linked++ {
		s.now.Add(int64(s.LinkTime))
	}
	return nil
}

// Start is that of turns.Side.
func (s *Side) Start(_ context.Context, layout int, omit []string) (turns.Process, error) {
	if s.Plain {
		return nil, turns.ErrPlainOnly
	}
	return s.start(layout, omit), nil
}

func (s *Side) start(layout int, omit []string) *process {
	if s.luck == nil {
		s.luck = map[int][]float64{}
	}
	for len(s.luck[layout]) < len(s.Benchmarks) {
		s.luck[layout] = append(s.luck[layout], s.Random.NormFloat64())
	}
	s.Started = append(s.Started, layout)
	s.pass(0.003)
	return &process{Side: s, layout: layout, omit: omit, at: -1}
}

// RunPlain is that of turns.PlainSide.
func (s *Side) RunPlain(_ context.Context, layout int, omit []string, length, limit time.Duration) *record.Set {
	set, p := new(record.Set), s.start(layout, omit)
	for _, b := range s.Benchmarks {
		if slices.Contains(omit, b.Name) {
			continue
		}
		if _, err := p.Seek(b.Name, false, limit); err != nil {
			set.Crash, set.CrashedIn = err.Error(), b.Name
			break
		}
		t := p.run(max(1, int(length.Seconds()/b.Call)), 0)
		taken := record.Sample{Calls: t.Calls, Values: map[string]float64{record.TimeUnit: t.Wall.Seconds() / float64(t.Calls)}}
		set.Series = append(set.Series, &record.Series{ID: record.ID{Name: b.Name}, Samples: []record.Sample{taken}})
	}
	return set
}

type process struct {
	*Side
	layout, at int
	omit       []string
	ownLuck    float64
	holdsLock  bool
	idleSince  time.Duration
}

func (p *process) Seek(name string, _ bool, limit time.Duration) (turns.Turn, error) {
	for p.at++; p.at < len(p.Benchmarks) && slices.Contains(p.omit, p.Benchmarks[p.at].Name); {
		p.at++
	}
	if name != "" {
		p.at = slices.IndexFunc(p.Benchmarks, func(b Benchmark) bool { return b.Name == name })
	}
	if p.at < 0 || p.at >= len(p.Benchmarks) {
		return turns.Turn{}, turns.ErrEnd
	}
	b := p.Benchmarks[p.at]
	switch {
	case b.Fault != nil && len(p.Started) > b.FaultsFrom:
		if b.Fault.Kind == turns.Hung {
			p.pass(limit.Seconds())
		}
		return turns.Turn{}, &turns.Fault{Kind: b.Fault.Kind, Name: b.Name, Message: b.Fault.Message}
	case b.Locks && p.locked:
		return turns.Turn{}, &turns.Fault{Kind: turns.Failed, Name: b.Name, Message: "the store is in use"}
	case b.Locks:
		p.locked, p.holdsLock = true, true
	}
	p.ownLuck, p.idleSince = p.Random.NormFloat64(), p.Now()
	return p.run(1, b.Lazy), nil
}

func (p *process) run(calls int, extra float64) turns.Turn {
	b, began := p.Benchmarks[p.at], p.Now()
	cost := b.Call * float64(calls) * math.Exp(b.Noise*p.Random.NormFloat64()+b.Luck*p.ownLuck+b.LayoutLuck*p.luck[p.layout][p.at])
	if b.Factor != nil {
		cost *= b.Factor(calls)
	}
	if p.Slowdown != nil {
		cost *= p.Slowdown(began)
	}
	t := turns.Turn{Name: b.Name, Calls: calls, Allocs: b.Allocs * float64(calls), Reported: b.Reported, Waited: began - p.idleSince}
	t.CPU, t.Queued = p.pass(cost+b.Opening+extra), p.pass(cost*b.Queueing)
	t.Wall = t.CPU + t.Queued
	t.Demand = time.Duration(float64(t.Wall) * max(1, b.Threads))
	t.Total = t.Wall + p.pass(b.Overhead)
	if b.Spins {
		t.Busy = t.Waited
	}
	p.idleSince = p.Now()
	return t
}

func (p *process) Take(o turns.Order, _ time.Duration) (turns.Turn, error) {
	return p.run(o.Calls, 0), nil
}

func (p *process) Leave(time.Duration) (turns.Turn, error) {
	p.Close()
	return turns.Turn{}, nil
}

func (p *process) Close() {
	if p.holdsLock {
		p.locked, p.holdsLock = false, false
	}
}
