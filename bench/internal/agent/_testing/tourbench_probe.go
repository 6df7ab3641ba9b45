package testing

import (
	"context"
	"encoding/binary"
	"os"
	"runtime"
	"runtime/pprof"
	"sync/atomic"
)

// An agentProbe records what the timed part of one turn does: its CPU profile, its allocations or its statements.
type agentProbe struct {
	kind string
	file *os.File

	// The benchmark's goroutine is labelled, so that the samples of untimed code can be left out.
	opening, timed, stopped context.Context
	isOpening               bool // the timer runs, but ResetTimer may yet disown this stretch
	wasReset                bool
}

var (
	agentCounting atomic.Bool
	agentCounts   [1 << 20]atomic.Uint64 // untouched pages cost nothing
	agentBlocks   atomic.Int64           // one more than the highest block counted
)

// TourbenchCount is called at the start of each block of instrumented code.
func TourbenchCount(block int) {
	if !agentCounting.Load() {
		return
	}
	agentCounts[block].Add(1)
	for seen := agentBlocks.Load(); seen <= int64(block); seen = agentBlocks.Load() {
		agentBlocks.CompareAndSwap(seen, int64(block)+1)
	}
}

func (p *agentProbe) begin(kind, path string) {
	if kind == "" {
		return
	}
	file, err := os.Create(path)
	if err != nil {
		return // the harness finds no file, and says so
	}
	*p = agentProbe{kind: kind, file: file}
	switch kind {
	case "cpu":
		label := func(timer string) context.Context {
			return pprof.WithLabels(context.Background(), pprof.Labels("timer", timer))
		}
		p.opening, p.timed, p.stopped = label("opening"), label("running"), label("stopped")
		pprof.SetGoroutineLabels(p.stopped)
		pprof.StartCPUProfile(file)
	case "allocs":
		runtime.MemProfileRate = 0
	}
}

func (p *agentProbe) startTimer() {
	switch p.kind {
	case "cpu":
		if p.isOpening {
			pprof.SetGoroutineLabels(p.opening)
		} else {
			pprof.SetGoroutineLabels(p.timed)
		}
	case "allocs":
		runtime.MemProfileRate = 1
	case "statements":
		agentCounting.Store(true)
	}
}

func (p *agentProbe) stopTimer() {
	switch p.kind {
	case "cpu":
		pprof.SetGoroutineLabels(p.stopped)
	case "allocs":
		runtime.MemProfileRate = 0
	case "statements":
		agentCounting.Store(false)
	}
}

// resetTimer is called by runN before the timer starts, and perhaps by the benchmark after its set-up.
func (p *agentProbe) resetTimer(running bool) {
	p.wasReset = p.wasReset || p.isOpening
	p.isOpening = !p.wasReset && !running
	if running {
		p.startTimer()
	}
}

func (p *agentProbe) end() {
	switch p.kind {
	case "":
		return
	case "cpu":
		pprof.StopCPUProfile()
	case "allocs":
		runtime.GC() // the profile lags by a collection
		runtime.GC()
		pprof.Lookup("allocs").WriteTo(p.file, 0)
	case "statements":
		var counts []byte
		for block := range agentBlocks.Load() {
			counts = binary.LittleEndian.AppendUint64(counts, agentCounts[block].Swap(0))
		}
		p.file.Write(counts)
	}
	p.file.Close()
	*p = agentProbe{}
}
