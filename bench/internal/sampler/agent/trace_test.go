package agent

import (
	"path/filepath"
	"runtime"
	"testing"
)

func TestTheAllocationsOfASetUpAreNotTraced(t *testing.T) {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	var s Slicer
	defer s.Close()
	run := func(o Order) (inSetUp, inCalls int, r Result) {
		s.Begin(o)
		s.ResetTimer()
		s.StartTimer()
		inSetUp = runtime.MemProfileRate
		s.ResetTimer()
		s.EndSetUp()
		s.StartTimer()
		inCalls = runtime.MemProfileRate
		r, err := s.End(1)
		if err != nil {
			t.Fatal(err)
		}
		return inSetUp, inCalls, r
	}
	_, _, surveyed := run(Order{Action: Survey})
	traced := Order{Action: Measure, Trace: TraceAllocs, TraceFile: filepath.Join(t.TempDir(), "trace"), HasSetUp: surveyed.HasSetUp}
	if inSetUp, inCalls, _ := run(traced); inSetUp != 0 || inCalls != 1 {
		t.Errorf("the rate was %d in the set-up, and %d in the calls", inSetUp, inCalls)
	}
}
