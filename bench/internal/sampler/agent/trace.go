package agent

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

// A Trace is something to record of the code that runs while the timer does.
type Trace string

// The traces.
const (
	TraceCPU        Trace = "cpu"        // a profile, in which the untimed samples have the label StoppedLabel
	TraceAllocs     Trace = "allocs"     // a profile of every allocation, and one from before in TraceFile+BeforeSuffix
	TraceStatements Trace = "statements" // Counts, as little-endian words
)

// What the harness needs to read a trace.
const (
	StoppedLabel = "stopped"
	BeforeSuffix = ".before"
)

// Instrumented code adds Counting to its own place in Counts, before each statement.
var (
	Counting uint64
	Counts   [1 << 20]uint64 // untouched pages cost nothing
)

type tracer struct {
	kind Trace
	file string
	// isInSetUp says that another reset will come, and discard what is traced now.
	isInSetUp bool

	profile bytes.Buffer
	began   time.Duration // the CPU clock, when the profile began
	resets  int
	err     error
}

var stopped = pprof.WithLabels(context.Background(), pprof.Labels(StoppedLabel, "true"))

// reset starts the trace again, so that it leaves out a set-up.
func (t *tracer) reset() {
	const mostResets = 16 // each is dear, and a benchmark may reset its timer in a loop
	if t.resets++; t.resets > mostResets {
		return
	}
	switch t.kind {
	case TraceCPU:
		pprof.StopCPUProfile()
		t.profile.Reset()
		t.err, t.began = pprof.StartCPUProfile(&t.profile), processCPU()
	case TraceAllocs:
		runtime.MemProfileRate = 0
		t.err = writeAllocs(t.file + BeforeSuffix)
	case TraceStatements:
		clear(Counts[:])
	}
}

func (t *tracer) start() {
	switch t.kind {
	case TraceCPU:
		pprof.SetGoroutineLabels(context.Background())
	case TraceAllocs:
		if !t.isInSetUp {
			runtime.MemProfileRate = 1
		}
	case TraceStatements:
		Counting = 1
	}
}

func (t *tracer) stop() {
	switch t.kind {
	case TraceCPU:
		pprof.SetGoroutineLabels(stopped)
	case TraceAllocs:
		runtime.MemProfileRate = 0
	case TraceStatements:
		Counting = 0
	}
}

// end writes the file, and returns the CPU time that a profile covers.
func (t *tracer) end() (cpu time.Duration, err error) {
	switch t.kind {
	case TraceCPU:
		cpu = processCPU() - t.began
		pprof.StopCPUProfile()
		err = os.WriteFile(t.file, t.profile.Bytes(), 0o666)
	case TraceAllocs:
		err = writeAllocs(t.file)
	case TraceStatements:
		counts := make([]byte, 0, 8*len(Counts))
		for _, count := range &Counts {
			counts = binary.LittleEndian.AppendUint64(counts, count)
		}
		err = os.WriteFile(t.file, counts, 0o666)
	}
	return cpu, errors.Join(t.err, err)
}

// writeAllocs writes the allocations so far.
func writeAllocs(file string) error {
	runtime.GC() // the profile lags by two collections
	runtime.GC()
	runtime.MemProfileRate = 1 // by which the profile is scaled
	defer func() { runtime.MemProfileRate = 0 }()
	var profile bytes.Buffer
	if err := pprof.Lookup("allocs").WriteTo(&profile, 0); err != nil {
		return err
	}
	return os.WriteFile(file, profile.Bytes(), 0o666)
}
