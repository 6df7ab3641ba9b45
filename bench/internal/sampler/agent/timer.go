package agent

import (
	"runtime"
	"runtime/metrics"
	"time"
)

// A timer adds up the stretches in which it ran, less what they waited for a core.
type timer struct {
	running bool
	since   time.Duration // the wall clock when it started, moved on by whatever is not to count
	opened  time.Time     // the same, unmoved, for other processes to read

	threads   threads
	ancestors int
	atStart   runtimeState
	isWatched bool          // the threads were read as this stretch began
	last      time.Duration // the length of the stretch before

	totals
}

type totals struct {
	stretches                              int
	timed, queued, cpu, collecting, demand time.Duration
	childCPU                               time.Duration // at the reset
	longest                                Stretch
	hasGoroutines                          bool
}

// A threadUse is what the threads that did a stretch's work spent in it.
type threadUse struct {
	cpu, queued time.Duration
	busiest     time.Duration // the CPU time of one
	keptItsCore bool          // that thread neither slept nor was preempted
}

func (t *timer) prepare(ancestors int) {
	t.ancestors, t.running = ancestors, false
	readRuntime() // the first reading allocates
	t.reset()
}

func (t *timer) reset() {
	t.threads.refresh()
	t.totals = totals{childCPU: childCPU()}
}

func (t *timer) start() {
	if t.running {
		return
	}
	// Reading the threads empties the caches that a tiny stretch needs, and such a stretch is seldom interrupted.
	const tiny = 50 * time.Microsecond
	t.isWatched = t.stretches < 2 || t.last > tiny
	if t.isWatched {
		t.atStart = readRuntime()
		t.threads.mark()
	}
	t.running, t.opened = true, time.Now()
	t.since = now()
}

func (t *timer) elapsed() time.Duration {
	if t.running {
		return t.timed + now() - t.since
	}
	return t.timed
}

// rewindTo disowns the time since the running timer showed a value.
func (t *timer) rewindTo(elapsed time.Duration) { t.since = now() - (elapsed - t.timed) }

// stop returns the stretch's wait for a core.
func (t *timer) stop() (queued time.Duration) {
	wall := now() - t.since
	stretch := Stretch{t.opened, time.Now()}
	use := threadUse{cpu: wall}
	if t.isWatched {
		use = t.threads.since()
		queued = t.account(&use, wall)
	}
	t.running, t.last = false, wall
	t.stretches++
	t.timed += wall - queued
	t.queued += queued
	t.cpu += use.cpu
	t.demand += use.cpu + use.queued
	if stretch.Length() > t.longest.Length() {
		t.longest = stretch
	}
	return queued
}

// account returns the part of a stretch that an idle machine would have spared.
func (t *timer) account(use *threadUse, wall time.Duration) (queued time.Duration) {
	atEnd := readRuntime()
	collecting := atEnd.collecting - t.atStart.collecting
	t.collecting += collecting
	hasGoroutines := atEnd.created != t.atStart.created || runtime.NumGoroutine() > t.ancestors
	t.hasGoroutines = t.hasGoroutines || hasGoroutines

	sequential := use.cpu - collecting
	switch {
	case !hasGoroutines && use.keptItsCore && use.busiest > wall/10:
		// The host of a virtual machine took the rest, where the kernel is told of that.
		use.queued = 0
		return max(0, wall-use.busiest)
	case !hasGoroutines && sequential <= wall*21/20:
		// One goroutine may pass from thread to thread. Those that waited in vain for it delayed nothing.
		use.queued = max(0, min(use.queued, wall-max(sequential, use.busiest)))
		return use.queued
	}
	// Threads that wait side by side delay the result once. No idle machine could beat the busiest thread, or use more cores.
	sideBySide := max(1, float64(use.cpu+use.queued)/float64(max(1, wall)))
	least := max(use.busiest, use.cpu/time.Duration(runtime.NumCPU()))
	return max(0, min(time.Duration(float64(use.queued)/sideBySide), wall-least))
}

func (t *timer) fill(r *Result) {
	r.Timed, r.Queued, r.Demand, r.Longest = t.timed, t.queued, t.demand, t.longest
	children := childCPU() - t.childCPU
	r.CPU, r.Collecting, r.HasGoroutines = t.cpu+children, t.collecting, t.hasGoroutines
	if children > t.cpu { // a thread that waited for a core while another program did the work delayed nothing
		r.Timed = max(r.Timed, min(r.CPU, t.timed+t.queued))
		r.Queued = t.timed + t.queued - r.Timed
	}
}

// A runtimeState is what the runtime says of work beside the benchmark's own goroutine.
type runtimeState struct {
	created    uint64        // goroutines; 0 before Go 1.26
	collecting time.Duration // in the background
}

var runtimeMetrics = []metrics.Sample{
	{Name: "/sched/goroutines-created:goroutines"},
	{Name: "/cpu/classes/gc/mark/dedicated:cpu-seconds"},
	{Name: "/cpu/classes/gc/mark/idle:cpu-seconds"},
}

func readRuntime() (state runtimeState) {
	metrics.Read(runtimeMetrics)
	created, dedicated, idle := runtimeMetrics[0].Value, runtimeMetrics[1].Value, runtimeMetrics[2].Value
	if created.Kind() == metrics.KindUint64 {
		state.created = created.Uint64()
	}
	state.collecting = time.Duration(1e9 * (dedicated.Float64() + idle.Float64()))
	return state
}
