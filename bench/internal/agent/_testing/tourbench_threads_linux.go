package testing

import (
	"os"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"
	"unsafe"
)

// agentThreads reads from the kernel how long each thread has run, and how long it has waited to.
type agentThreads struct {
	all     []agentThread
	created int
	text    [96]byte
}

type agentThread struct {
	id, schedstat int
	cpu, queued   time.Duration
}

func (ts *agentThreads) refresh() {
	created, _ := runtime.ThreadCreateProfile(nil)
	if created == ts.created {
		return
	}
	ts.created = created
	tasks, _ := os.ReadDir("/proc/self/task")
	const most = 256 // bounds the open files
	for _, task := range tasks {
		id, _ := strconv.Atoi(task.Name())
		if len(ts.all) == most || slices.ContainsFunc(ts.all, func(t agentThread) bool { return t.id == id }) {
			continue
		}
		if fd, err := syscall.Open("/proc/self/task/"+task.Name()+"/schedstat", syscall.O_RDONLY|syscall.O_CLOEXEC, 0); err == nil {
			ts.all = append(ts.all, agentThread{id: id, schedstat: fd})
		}
	}
}

// readCPU uses the thread's clock, since the figure in schedstat lags by up to a tick.
func (t *agentThread) readCPU() time.Duration {
	const perThreadClock = 6
	var now syscall.Timespec
	syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, uintptr(^t.id<<3|perThreadClock), uintptr(unsafe.Pointer(&now)), 0)
	return time.Duration(now.Nano())
}

// readQueued returns the wait for a core, less what it takes to wake a thread on an idle machine too.
func (ts *agentThreads) readQueued(t *agentThread) time.Duration {
	n, _ := syscall.Pread(t.schedstat, ts.text[:], 0)
	var fields [3]time.Duration // run, waited, times woken
	field := 0
	for _, c := range ts.text[:max(0, n)] {
		if c < '0' {
			field++
		} else if field < len(fields) {
			fields[field] = 10*fields[field] + time.Duration(c-'0')
		}
	}
	const waking = 20 * time.Microsecond
	return fields[1] - fields[2]*waking
}

func (ts *agentThreads) mark() {
	for i := range ts.all {
		ts.all[i].cpu = ts.all[i].readCPU()
	}
	for i := range ts.all {
		ts.all[i].queued = ts.readQueued(&ts.all[i])
	}
}

// since leaves out the threads that hardly ran, such as the runtime's monitor: nothing waited for them.
func (ts *agentThreads) since() (use agentUse) {
	for i := range ts.all {
		t := &ts.all[i]
		t.queued = max(0, ts.readQueued(t)-t.queued)
		t.cpu = max(0, t.readCPU()-t.cpu)
		use.busiest = max(use.busiest, t.cpu)
	}
	for _, t := range ts.all {
		if t.cpu >= use.busiest/20 {
			use.cpu += t.cpu
			use.queued += t.queued
		}
	}
	return use
}

// agentCore reads the 39th field of this thread's stat.
func agentCore() int {
	stat, _ := os.ReadFile("/proc/thread-self/stat")
	const afterName = 37
	field, core := 0, 0
	for _, c := range stat {
		switch {
		case c == ')':
			field, core = 0, 0
		case c == ' ':
			field++
		case field == afterName:
			core = 10*core + int(c-'0')
		}
	}
	return core
}

type agentCores [1024 / 64]uint64

func (set *agentCores) affinity(call uintptr) bool {
	_, _, err := syscall.RawSyscall(call, 0, unsafe.Sizeof(*set), uintptr(unsafe.Pointer(set)))
	return err == 0
}

// agentMoveTo puts this thread on a core, and leaves it free to go.
func agentMoveTo(core int) {
	var usual, one agentCores
	if core < 0 || core >= 64*len(one) {
		return
	}
	one[core/64] = 1 << (core % 64)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if usual.affinity(syscall.SYS_SCHED_GETAFFINITY) && one.affinity(syscall.SYS_SCHED_SETAFFINITY) {
		usual.affinity(syscall.SYS_SCHED_SETAFFINITY)
	}
}

// agentOtherCores lists those that this thread may use, besides its own.
func agentOtherCores(most int) (cores []int) {
	var allowed agentCores
	allowed.affinity(syscall.SYS_SCHED_GETAFFINITY)
	own := agentCore()
	for core := range 64 * len(allowed) {
		if allowed[core/64]>>(core%64)&1 == 1 && core != own && len(cores) < most {
			cores = append(cores, core)
		}
	}
	return cores
}

func agentYield() { syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }
