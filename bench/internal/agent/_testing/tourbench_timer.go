package testing

import (
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"syscall"
	"time"
)

// An agentTimer adds up the stretches in which a benchmark's timer ran. Nothing here may allocate.
type agentTimer struct {
	threads agentThreads
	runtime agentRuntime
	watched bool          // the threads were read as this stretch began
	last    time.Duration // the length of the stretch before

	stretches         int
	wall, queued, cpu time.Duration
	demand            time.Duration // for which threads ran or wanted to
}

func (t *agentTimer) reset() {
	t.stretches, t.wall, t.queued, t.cpu, t.demand = 0, 0, 0, 0, 0
}

func (a *agentState) startTimer(b *B) {
	if !a.isInnermost(b) {
		return
	}
	a.probe.startTimer()
	// Reading the threads empties the caches that a tiny stretch needs, and such a stretch is seldom interrupted.
	const tiny = 50 * time.Microsecond
	t := &a.timer
	if t.watched = t.stretches == 0 || t.last > tiny; t.watched {
		t.runtime.read()
		t.threads.mark()
	}
}

func (a *agentState) resetTimer(b *B) {
	if a.isInnermost(b) {
		a.timer.reset()
		a.probe.resetTimer(b.timerOn)
	}
}

// stopTimer returns a stretch less its wait for a core.
func (a *agentState) stopTimer(b *B, wall time.Duration) time.Duration {
	if !a.isInnermost(b) {
		return wall
	}
	t := &a.timer
	use, queued := agentUse{cpu: wall}, time.Duration(0)
	if t.watched {
		use = t.threads.since()
		queued = t.waitOf(use, wall, len(a.running))
	}
	a.probe.stopTimer()

	t.stretches++
	t.last = wall
	t.wall += wall
	t.queued += queued
	t.cpu += use.cpu
	t.demand += use.cpu + use.queued
	if t.watched && t.runtime.wasAlone {
		t.demand -= max(0, use.cpu+use.queued-wall)
	}
	return wall - queued
}

// waitOf is the part of a stretch that an idle machine would have spared.
func (t *agentTimer) waitOf(use agentUse, wall time.Duration, depth int) time.Duration {
	before := t.runtime
	t.runtime.read()
	const testingsOwn = 1 // beside a goroutine for each parent of the benchmark
	hasCompany := t.runtime.created != before.created || !t.runtime.countsCreated || runtime.NumGoroutine() > t.runtime.atStart+depth-1+testingsOwn
	sequential := use.cpu - (t.runtime.collecting - before.collecting)
	if t.runtime.wasAlone = !hasCompany && sequential <= wall*21/20; t.runtime.wasAlone {
		// One goroutine may pass from thread to thread. Those that waited in vain for it delayed nothing.
		return max(0, min(use.queued, wall-max(sequential, use.busiest)))
	}
	// Threads that wait side by side delay the result once. No idle machine could beat the busiest thread, or use more cores.
	sideBySide := max(1, float64(use.cpu+use.queued)/float64(max(1, wall)))
	least := max(use.busiest, use.cpu/time.Duration(runtime.NumCPU()))
	return max(0, min(time.Duration(float64(use.queued)/sideBySide), wall-least))
}

// An agentRuntime is what the runtime says of work beside the benchmark's own goroutine.
type agentRuntime struct {
	atStart       int // goroutines
	created       uint64
	countsCreated bool          // as it does from Go 1.26 on
	collecting    time.Duration // in the background
	wasAlone      bool          // in the last stretch
}

var agentMetrics = []metrics.Sample{
	{Name: "/sched/goroutines-created:goroutines"},
	{Name: "/cpu/classes/gc/mark/dedicated:cpu-seconds"},
	{Name: "/cpu/classes/gc/mark/idle:cpu-seconds"},
}

func (r *agentRuntime) read() {
	metrics.Read(agentMetrics)
	if r.countsCreated = agentMetrics[0].Value.Kind() == metrics.KindUint64; r.countsCreated {
		r.created = agentMetrics[0].Value.Uint64()
	}
	r.collecting = time.Duration(1e9 * (agentMetrics[1].Value.Float64() + agentMetrics[2].Value.Float64()))
}

// An agentUse is what the threads that did a stretch's work spent in it.
type agentUse struct{ cpu, queued, busiest time.Duration }

func agentProcessCPU() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// agentWakeCores has every processor run at once for a moment, each on a core of its own. Otherwise it can
// take a millisecond for threads to spread out, which go test pays once a second, and a turn would pay every time.
func agentWakeCores() {
	var awake atomic.Int32
	others := agentOtherCores(runtime.GOMAXPROCS(0) - 1)
	began := time.Now()
	meet := func() {
		const least, patience = 100 * time.Microsecond, 2 * time.Millisecond // the harness needs a moment to fall asleep
		awake.Add(1)
		for spent := time.Duration(0); spent < least || int(awake.Load()) <= len(others) && spent < patience; spent = time.Since(began) {
			agentYield()
		}
	}
	for _, core := range others {
		go func() {
			agentMoveTo(core)
			meet()
		}()
	}
	meet()
}
