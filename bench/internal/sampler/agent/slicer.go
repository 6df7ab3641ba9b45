package agent

import (
	"runtime"
	"slices"
	"sync/atomic"
	"time"
	_ "unsafe" // for go:linkname
)

// writeBarrier is on while the garbage collector marks. The runtime keeps it linkable, and nothing public is as cheap.
//
//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier struct {
	enabled bool
	_       [3]byte
	_       uint64
}

var epoch = time.Now()

// now reads the monotonic clock alone, in half the time of time.Now.
func now() time.Duration { return time.Since(epoch) }

// MostSlices is how many a round can keep: 26 s of the shortest.
const MostSlices = 1 << 20

// A Slicer carries out one order. It is the benchmark's timer, cuts its calls into slices, and takes turns with the other side.
// Nothing that it does between Begin and End allocates.
type Slicer struct {
	// TakeProbe probes the core, for an order that asks for it.
	TakeProbe func() Probe
	// Ancestors is the number of goroutines that exist only to run the benchmark.
	Ancestors int

	order  Order
	result Result
	slices Slices // outside the heap, whose size sets the collector's pace
	timer  timer
	peer   peer
	pin    pin
	tracer tracer
	trials [40]Trial // room for a survey

	cutting       atomic.Bool
	isConcurrent  bool          // several goroutines run the loop, so its slices mean nothing
	done          int           // the calls at the last cut
	cutAt         time.Duration // the timer at the last cut
	wasCollecting bool
	opensTurn     bool
	turnFrom      int           // the first slice of the turn
	offCore       time.Duration // the wall clock less the CPU clock, when both were last read
	began         time.Duration // the wall clock at the last reset
}

// Begin gets ready for an order. If the other side starts, it waits for its turn.
func (s *Slicer) Begin(o Order) {
	if s.slices == nil {
		s.slices = newSlices(MostSlices)
	}
	s.order, s.result, s.isConcurrent = o, Result{}, false
	s.timer.prepare(s.Ancestors)
	s.tracer = tracer{kind: o.Trace, file: o.TraceFile}
	s.peer.begin(o)
}

// ResetTimer stops it, and forgets what has been measured.
func (s *Slicer) ResetTimer() {
	s.StopTimer()
	s.result.HasSetUp = false
	s.tracer.reset()
	s.tracer.isInSetUp = s.order.HasSetUp
	s.timer.reset()
	s.slices, s.done, s.cutAt, s.turnFrom, s.began = s.slices[:0], 0, 0, 0, now()
}

// EndSetUp follows a ResetTimer that the benchmark called while its timer ran.
func (s *Slicer) EndSetUp() { s.result.HasSetUp, s.tracer.isInSetUp = true, false }

// StartTimer starts it.
func (s *Slicer) StartTimer() {
	if s.order.IsPinned && !s.timer.running {
		runtime.LockOSThread()
		s.pin.hold(s.order.Core)
	}
	s.tracer.start()
	s.timer.start()
}

// StopTimer stops it.
func (s *Slicer) StopTimer() {
	if !s.timer.running {
		return
	}
	s.discount(s.timer.stop())
	s.tracer.stop()
	if s.order.IsPinned {
		s.pin.release()
		runtime.UnlockOSThread()
	}
}

// Elapsed is the time on the timer.
func (s *Slicer) Elapsed() time.Duration { return s.timer.elapsed() }

// Next ends a slice of a loop that has made so many of its calls, and returns the count at which the next slice ends.
func (s *Slicer) Next(done, calls int) (stop int) {
	if !s.cutting.CompareAndSwap(false, true) {
		s.isConcurrent = true
		return calls
	}
	defer s.cutting.Store(false)
	if done < s.done { // another loop has begun
		s.done = 0
	}
	ended := done - s.done
	s.done = done
	s.cut(ended)

	step := s.order.Step
	switch {
	case s.order.Action == Survey:
		const slicesPerDoubling = 32
		step = 1 + done/slicesPerDoubling
	case step == 0:
		return calls
	}
	return done + min(step, calls-done)
}

// Poll ends a slice in the middle of a call.
func (s *Slicer) Poll() {
	if s.cutting.CompareAndSwap(false, true) {
		s.cut(0)
		s.cutting.Store(false)
	}
}

func (s *Slicer) cut(calls int) {
	if !s.timer.running {
		return // its time goes to the next slice
	}
	elapsed, isCollecting := s.timer.elapsed(), writeBarrier.enabled
	slice := Slice{Calls: uint32(calls), Nanos: float32(elapsed - s.cutAt), Collecting: isCollecting || s.wasCollecting, OpensTurn: s.opensTurn}
	s.cutAt, s.wasCollecting, s.opensTurn = elapsed, isCollecting, false
	if s.order.Probed {
		slice.Probe = s.TakeProbe()
		slice.Nanos -= s.timeOffCore(slice.Nanos)
		s.timer.rewindTo(elapsed)
	}
	if len(s.slices) < cap(s.slices) {
		s.slices = append(s.slices, slice)
	}
	isAhead := s.peer.isAhead()
	switch {
	case isCollecting && !s.order.OneThread:
		// On a busy machine the collector's thread waits for this core, and every call is dearer until it has run.
		yieldCore()
	case isAhead && !isCollecting: // or its collector would work unseen
		s.handOver()
	}
}

// timeOffCore is the part of a long slice in which another process had the core.
func (s *Slicer) timeOffCore(nanos float32) float32 {
	const suspect = float32(300 * time.Microsecond) // reading the CPU clock is too dear for every slice
	if nanos < suspect && len(s.slices) > 0 {
		return 0
	}
	before := s.offCore
	s.offCore = now() - processCPU()
	return min(max(0, float32(s.offCore-before)), nanos-1)
}

func (s *Slicer) handOver() {
	s.timer.rewindTo(s.cutAt)
	s.discount(s.timer.stop())
	s.cutAt = s.timer.elapsed()
	cpu, began := processCPU(), now()
	s.peer.handOver()
	s.result.Paused += now() - began
	s.result.PausedCPU += processCPU() - cpu
	s.opensTurn = true
	s.timer.start()
}

// discount takes a wait for a core out of the slices since the timer last started, from the longest down.
func (s *Slicer) discount(queued time.Duration) {
	turn := s.slices[s.turnFrom:]
	s.turnFrom = len(s.slices)
	if len(turn) == 0 || s.order.Probed {
		return
	}
	s.cutAt = min(s.cutAt, s.timer.elapsed())
	const mostWaits = 8 // a turn is seldom interrupted twice
	for left, waits := float32(queued), 0; left > 0 && waits < mostWaits; waits++ {
		longest := &turn[0]
		for i := range turn {
			if turn[i].Nanos > longest.Nanos {
				longest = &turn[i]
			}
		}
		taken := min(left, longest.Nanos*0.99)
		longest.Nanos -= taken
		longest.Queued += taken
		left -= taken
	}
}

// End returns the result of so many calls, once the other side has finished too.
func (s *Slicer) End(calls int) (Result, error) {
	s.StopTimer()
	s.peer.end()
	r := s.result
	s.timer.fill(&r)
	r.Calls = calls
	if !s.isConcurrent {
		r.Slices = slices.Clone(s.slices)
	}
	var err error
	r.TracedCPU, err = s.tracer.end()
	return r, err
}

// OpensTurn reports whether the other side has run since the last slice.
func (s *Slicer) OpensTurn() bool { return s.opensTurn }

// Close frees what a process that is about to end need not.
func (s *Slicer) Close() {
	s.timer.threads.close()
	if s.slices != nil {
		freeSlices(s.slices)
	}
}
