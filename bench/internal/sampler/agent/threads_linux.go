package agent

import (
	"os"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"
	"unsafe"
)

// threads reads from the kernel how long each thread has run, and how long it has waited to.
type threads struct {
	all     []thread
	created int
	cpu     time.Duration // of the whole process, at the mark
	text    [96]byte
}

type thread struct {
	id, schedstat int
	schedule
}

// A schedule is a thread's totals, or what they grew by.
type schedule struct {
	cpu, queued time.Duration
	runs        int64 // the times that it was given a core
}

// refresh finds the threads that are new. It allocates only if there are any.
func (ts *threads) refresh() {
	created, _ := runtime.ThreadCreateProfile(nil)
	if created == ts.created {
		return
	}
	ts.created = created
	tasks, _ := os.ReadDir("/proc/self/task") // without it no wait is known, and none is taken out
	const most = 256                          // bounds the open files
	for _, task := range tasks {
		id, err := strconv.Atoi(task.Name())
		isKnown := slices.ContainsFunc(ts.all, func(t thread) bool { return t.id == id })
		if err != nil || isKnown || len(ts.all) == most {
			continue
		}
		fd, err := syscall.Open("/proc/self/task/"+task.Name()+"/schedstat", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		if err == nil {
			ts.all = append(ts.all, thread{id: id, schedstat: fd})
		}
	}
}

func (ts *threads) close() {
	for _, t := range ts.all {
		_ = syscall.Close(t.schedstat) // it was only read
	}
}

// readCPU uses the thread's clock, since the figure in schedstat lags by up to a tick.
func (t *thread) readCPU() time.Duration {
	const perThreadClock = 6
	return readClock(^t.id<<3 | perThreadClock)
}

func readClock(id int) time.Duration {
	var now syscall.Timespec
	_, _, _ = syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, uintptr(id), uintptr(unsafe.Pointer(&now)), 0) // a thread that has ended reads as 0
	return time.Duration(now.Nano())
}

// readQueue reads the second and the third number of schedstat.
func (ts *threads) readQueue(t *thread) (queued time.Duration, runs int64) {
	n, _ := syscall.Pread(t.schedstat, ts.text[:], 0) // a thread that has ended reads as 0
	var fields [3]int64
	field := 0
	for _, c := range ts.text[:max(0, n)] {
		if c < '0' {
			field++
		} else if field < len(fields) {
			fields[field] = 10*fields[field] + int64(c-'0')
		}
	}
	return time.Duration(fields[1]), fields[2]
}

func (ts *threads) mark() {
	for i := range ts.all {
		ts.all[i].queued, ts.all[i].runs = ts.readQueue(&ts.all[i])
	}
	for i := range ts.all {
		ts.all[i].cpu = ts.all[i].readCPU()
	}
	ts.cpu = processCPU()
}

// since leaves out the threads that hardly ran, such as the runtime's monitor: nothing waited for them.
func (ts *threads) since() (use threadUse) {
	for i := range ts.all {
		t := &ts.all[i]
		t.cpu = max(0, t.readCPU()-t.cpu)
		use.busiest = max(use.busiest, t.cpu)
	}
	working := 0
	if unlisted := ts.unlistedCPU(); unlisted > use.busiest/20 {
		use.cpu = unlisted
		working++
	}
	for i := range ts.all {
		t := &ts.all[i]
		if t.cpu < use.busiest/20 {
			continue
		}
		const waking = 20 * time.Microsecond // what it takes to wake a thread on an idle machine too
		queued, runs := ts.readQueue(t)
		use.cpu += t.cpu
		use.queued += max(0, queued-t.queued-time.Duration(runs-t.runs)*waking)
		working++
		use.keptItsCore = working == 1 && runs == t.runs && t.id == syscall.Gettid()
	}
	return use
}

// unlistedCPU is what the threads have used that began after the last refresh. The rest must have been read.
func (ts *threads) unlistedCPU() time.Duration {
	if created, _ := runtime.ThreadCreateProfile(nil); created == ts.created {
		return 0
	}
	unlisted := processCPU() - ts.cpu
	for _, t := range ts.all {
		unlisted -= t.cpu
	}
	return unlisted
}

func processCPU() time.Duration {
	const processClock = 2
	return readClock(processClock)
}

// A coreSet is a mask for sched_setaffinity.
type coreSet [1024 / 64]uint64

func (set *coreSet) affinity(call uintptr) bool {
	_, _, err := syscall.RawSyscall(call, 0, unsafe.Sizeof(*set), uintptr(unsafe.Pointer(set)))
	return err == 0
}

// A pin keeps the locked thread on one core for a while.
type pin struct {
	usual  coreSet
	isHeld bool
}

func (p *pin) hold(core int) {
	var one coreSet
	if core < 0 || core >= 64*len(one) || !p.isHeld && !p.usual.affinity(syscall.SYS_SCHED_GETAFFINITY) {
		return
	}
	one[core/64] = 1 << (core % 64)
	p.isHeld = one.affinity(syscall.SYS_SCHED_SETAFFINITY) || p.isHeld
}

func (p *pin) release() {
	if p.isHeld {
		p.isHeld = !p.usual.affinity(syscall.SYS_SCHED_SETAFFINITY)
	}
}

// yieldCore lets a thread that waits for this core run first. A test replaces it.
var yieldCore = func() {
	_, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) // it always succeeds
}

// getcpu is the number of that system call, which package syscall lacks. It is 0 on other processors.
var getcpu = map[string]uintptr{"amd64": 309, "386": 318, "arm64": 168, "riscv64": 168}[runtime.GOARCH]

// CurrentCore is -1 if it is not known.
func CurrentCore() int {
	if getcpu == 0 {
		return -1
	}
	var core uint32
	if _, _, err := syscall.RawSyscall(getcpu, uintptr(unsafe.Pointer(&core)), 0, 0); err != 0 {
		return -1
	}
	return int(core)
}

// transfer reads or writes without telling the runtime, which would hand the processor to another thread each time.
func transfer(isWrite bool, fd int, data []byte) (int, error) {
	call := uintptr(syscall.SYS_READ)
	if isWrite {
		call = syscall.SYS_WRITE
	}
	n, _, err := syscall.RawSyscall(call, uintptr(fd), uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)))
	if err != 0 {
		return 0, err
	}
	return int(n), nil
}
