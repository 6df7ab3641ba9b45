package measure

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/internal/memory"
)

// A Cut says where slices end. It is the same in every round, so that a slice always holds the same work.
type Cut struct {
	Polls int     // at every so many polls of the context; at none if 0
	Calls int     // and after every so many calls
	Floor float64 // the load of a quiet probe, if it is known by now
}

// A Slice is a stretch of work, and the probe after it.
type Slice struct {
	Place uint32 // its index within the call
	Nanos uint32
	Probe host.Probe
	_     uint16
}

// Slices begin with an empty one, for the probe before the first.
type Slices []Slice

// MarshalJSON packs the slices, of which a long call has hundreds of thousands.
func (s Slices) MarshalJSON() ([]byte, error) {
	data, err := binary.Append(nil, binary.LittleEndian, []Slice(s))
	if err != nil {
		return nil, err
	}
	return json.Marshal(data)
}

// UnmarshalJSON is the reverse of MarshalJSON.
func (s *Slices) UnmarshalJSON(text []byte) error {
	var data []byte
	if err := json.Unmarshal(text, &data); err != nil {
		return err
	}
	*s = make(Slices, len(data)/binary.Size(Slice{}))
	_, err := binary.Decode(data, binary.LittleEndian, []Slice(*s))
	return err
}

const (
	maxSlices = 1 << 20
	// A slice longer than this may have lost the core to another process.
	suspectSlice = 300 * time.Microsecond
	// A sample waits for this much quiet, but takes no more than patience times as long for it.
	wantedQuiet = 4 * time.Millisecond
	patience    = 3
	stay        = 15 * time.Millisecond
)

// A slicer is a context that ends a slice when it is polled.
type slicer struct {
	context.Context
	Cut

	least  time.Duration // of the whole sample
	slices Slices

	polls   atomic.Int64
	cutting sync.Mutex
	place   uint32
	began   time.Duration // of the slice
	offCore time.Duration // the wall clock less the CPU clock, when they were last read
	worked  time.Duration
	quiet   time.Duration
	moved   time.Duration // the time worked at the last change of core
}

func (s *slicer) Err() error {
	if s.Polls > 0 && s.polls.Add(1) >= int64(s.Polls) {
		s.cut()
	}
	return s.Context.Err()
}

func (s *slicer) cut() {
	ended := host.Now()
	if !s.cutting.TryLock() { // a goroutine was preempted in here
		return
	}
	defer s.cutting.Unlock()
	probe := host.TakeProbe(ended)
	length := ended - s.began - host.ClockCost()
	if length > suspectSlice {
		offCore := host.Now() - host.ProcessCPU()
		length -= min(max(0, offCore-s.offCore), length)
		s.offCore = offCore
	}
	if n := len(s.slices); n < cap(s.slices) {
		s.slices = append(s.slices, Slice{Place: s.place, Nanos: uint32(min(max(length, 1), math.MaxUint32)), Probe: probe})
		if n > 0 && s.slices.isQuiet(n, s.Floor) {
			s.quiet += length
		}
	}
	s.worked += length
	if s.worked > s.least/2 && s.quiet < wantedQuiet && s.worked-s.moved > stay {
		host.ChangeCore() // another may be quieter
		s.moved = s.worked
	}
	s.place++
	s.polls.Store(0)
	s.began = host.Now()
}

// more is asked before each call.
func (s *slicer) more() func() bool {
	calls := -1
	return func() bool {
		calls++
		switch {
		case calls == 0:
			s.began = host.Now()
			s.offCore = s.began - host.ProcessCPU()
		case calls%s.Calls != 0:
			return true
		}
		s.cut()
		s.place = 0
		waiting := s.Floor > 0 && s.quiet < wantedQuiet && s.worked < patience*s.least
		return calls == 0 || s.worked < s.least || waiting
	}
}

func takeSlices(ctx context.Context, o Order, call Call) (Reading, error) {
	// On one thread the collector's work falls inside the slices.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	// The slices lie outside the heap, whose size sets the collector's pace.
	words, err := memory.Words(2 * maxSlices)
	if err != nil {
		return Reading{}, err
	}
	defer memory.Free(words)
	s := &slicer{Context: ctx, Cut: o.Cut, least: o.Time, slices: unsafe.Slice((*Slice)(unsafe.Pointer(&words[0])), maxSlices)[:0]}
	if err := warmUp(ctx, o, call); err != nil {
		return Reading{}, err
	}
	r, err := Time(s, call, s.more(), nil)
	r.Slices = slices.Clone(s.slices)
	r.leaveOutProbes(s)
	return r, err
}

// leaveOutProbes takes the cost of the probes out of the figures for a typical call.
func (r *Reading) leaveOutProbes(s *slicer) {
	calls, probes := float64(max(1, r.Calls)), float64(len(s.slices))
	var probing float64
	for _, slice := range s.slices {
		probing += 1e-9 * (float64(slice.Probe.Adds) + float64(slice.Probe.Stores) + float64(slice.Probe.Chain)) / calls
	}
	if r.CPUSeconds > probing {
		r.Cycles *= 1 - probing/r.CPUSeconds
		r.CPUSeconds -= probing
	}
	r.Seconds = max(leastSeconds, r.Seconds-probing)
	if r.Instructions > 0 {
		r.Instructions = max(0, r.Instructions-host.ProbeInstructions()*probes/calls)
	}
}
