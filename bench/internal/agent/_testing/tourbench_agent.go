package testing

// This file is added to package testing as a test binary is built. It lets the harness say which
// benchmark to stop in, and how many calls each turn has. Package agent describes the messages.

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const agentOrders, agentEvents = 3, 4 // file descriptors

type agentState struct {
	on      bool
	omitted []string
	input   [1 << 16]byte

	wanted   string // the benchmark to stop in; any, if it is empty
	whole    bool   // every turn calls the benchmark's function anew, even if it uses Loop
	seeks    int
	quitting bool

	running []agentFrame // from the top-level benchmark down
	serving *B           // that has been stopped in

	turn      agentOrder
	began     time.Time
	looped    time.Duration // by the turns of one Loop
	timer     agentTimer
	probe     agentProbe
	waited    time.Duration // for the last order
	busyWhile time.Duration // the CPU time of that wait
}

type agentFrame struct {
	b           *B
	childFailed bool
}

type agentOrder struct {
	calls   int
	collect bool
}

var agent agentState

func init() {
	omitted, on := os.LookupEnv("TOURBENCH_OMIT")
	if !on {
		return
	}
	// A benchmark may start this binary again, and that one is on its own.
	os.Unsetenv("TOURBENCH_OMIT")
	syscall.CloseOnExec(agentOrders)
	syscall.CloseOnExec(agentEvents)
	agent.on, agent.omitted = true, strings.Fields(omitted)
}

// drives is false for what testing.Benchmark runs.
func (a *agentState) drives(b *B) bool { return a.on && b.bstate != nil }

func (a *agentState) isInnermost(b *B) bool {
	return len(a.running) > 0 && a.running[len(a.running)-1].b == b
}

func (a *agentState) wants(b *B) bool {
	return !a.quitting && !b.failed && !b.hasSub.Load() && (a.wanted == "" || a.wanted == b.name)
}

func (a *agentState) send(fields ...string) {
	for line := []byte(strings.Join(fields, "\t") + "\n"); len(line) > 0; {
		n, err := syscall.Write(agentEvents, line)
		if err != nil && err != syscall.EINTR {
			os.Exit(1)
		}
		line = line[max(0, n):]
	}
}

// await returns the next order, or nil if the harness has no more.
func (a *agentState) await() []string {
	began, cpu := time.Now(), agentProcessCPU()
	for filled := 0; ; {
		n, err := syscall.Read(agentOrders, a.input[filled:])
		if err == syscall.EINTR {
			continue
		}
		if n <= 0 {
			a.quitting = true
			return nil
		}
		if filled += n; a.input[filled-1] == '\n' {
			a.waited, a.busyWhile = time.Since(began), agentProcessCPU()-cpu
			return strings.Split(string(a.input[:filled-1]), "\t")
		}
	}
}

func (a *agentState) awaitSeek() {
	if order := a.await(); order != nil {
		a.wanted, a.whole = order[1], order[2] == "true"
		a.seeks++
	}
}

// awaitTurn reports whether there is another turn, and gets ready for it.
func (a *agentState) awaitTurn() bool {
	order := a.await()
	if order == nil || order[0] != "turn" {
		return false
	}
	a.turn.calls, _ = strconv.Atoi(order[1])
	a.turn.collect = order[2] == "true"
	core, _ := strconv.Atoi(order[3])
	a.probe.begin(order[4], order[5])
	a.timer.threads.refresh()
	agentMoveTo(core)
	if order[6] == "true" {
		agentWakeCores()
	}
	a.began = time.Now()
	return true
}

// collect stands in for the collection before each run. Between short turns it would hide the benchmark's own.
func (a *agentState) collect(b *B) {
	if !a.drives(b) || a.serving == b && a.turn.collect {
		runtime.GC()
		a.began = time.Now()
	}
}

// runAll goes through the top-level benchmarks, and back to one if the harness wants what has been passed.
func (a *agentState) runAll(main *B, all []InternalBenchmark) {
	if a.on {
		a.timer.runtime.atStart = runtime.NumGoroutine()
		a.timer.runtime.read() // the first reading allocates
		a.awaitSeek()
	}
	for next := 0; !a.quitting; {
		seeks := a.seeks
		if next < len(all) {
			main.Run(all[next].Name, all[next].F)
			next++
		}
		top, _, _ := strings.Cut(a.wanted, "/")
		home := slices.IndexFunc(all, func(b InternalBenchmark) bool { return b.Name == top })
		isPassed := home >= 0 && home < next
		switch {
		case isPassed && a.seeks != seeks:
			clear(main.bstate.match.subNames)
			next = home
		case a.quitting || !isPassed && next < len(all):
		case a.on:
			a.send("end")
			a.quitting = true
		default:
			return
		}
	}
}

func (a *agentState) enter(b *B) bool {
	if !a.drives(b) {
		return true
	}
	if a.quitting || slices.Contains(a.omitted, b.name) {
		return false
	}
	a.send("enter", b.name)
	a.running = append(a.running, agentFrame{b: b})
	a.timer.threads.refresh()
	a.turn, a.looped, a.began = agentOrder{calls: 1}, 0, time.Now()
	return true
}

func (a *agentState) exit(b *B) {
	if !a.drives(b) {
		return
	}
	frame := a.running[len(a.running)-1]
	a.running = a.running[:len(a.running)-1]
	if b.failed && len(a.running) > 0 {
		a.running[len(a.running)-1].childFailed = true
	}
	message := strconv.Quote(string(b.output[:min(len(b.output), 2000)]))
	switch {
	case b.failed && !frame.childFailed:
		a.send("fail", b.name, message)
	case b.skipped:
		a.send("skip", b.name, message)
	default:
		a.turn.calls = b.N
		a.report("exit", b)
	}
	if a.serving == b {
		a.serving = nil
		a.awaitSeek()
	}
}

// launch takes the turns of a benchmark whose function makes b.N calls.
func (a *agentState) launch(b *B) {
	defer func() { b.signal <- true }()
	hasLooped := b.loop.n > 0 && !a.whole
	if hasLooped || !a.wants(b) {
		return
	}
	a.serving = b
	for a.report("turn", b); a.awaitTurn(); a.report("turn", b) {
		b.benchTime.n = a.turn.calls
		b.runN(a.turn.calls)
		if b.failed {
			return
		}
	}
}

// loop is called when Loop has run out of calls, and reports whether it has been given more.
func (a *agentState) loop(b *B) bool {
	if a.whole || !a.wants(b) {
		return false
	}
	b.StopTimer()
	defer b.StartTimer()
	a.serving = b
	a.looped += b.duration
	a.report("turn", b)
	if !a.awaitTurn() {
		b.duration = a.looped
		return false
	}
	a.collect(b)
	a.timer.reset()
	b.duration, b.netAllocs, b.netBytes = 0, 0, 0
	b.loop.n += uint64(a.turn.calls)
	return true
}

func (a *agentState) report(event string, b *B) {
	total, wasReset := time.Since(a.began), a.probe.wasReset
	a.probe.end()
	t := &a.timer
	figures := fmt.Sprintln(
		a.turn.calls, int64(total), int64(t.wall), int64(t.queued), int64(t.cpu), int64(t.demand), wasReset,
		b.netAllocs, b.netBytes, b.bytes, memStats.NextGC, int64(a.waited), int64(a.busyWhile), agentCore(), runtime.GOMAXPROCS(0),
	)
	fields := []string{event, b.name, strings.TrimSpace(figures)}
	for unit, value := range b.extra {
		fields = append(fields, unit, strconv.FormatFloat(value, 'g', -1, 64))
	}
	a.send(fields...)
}
