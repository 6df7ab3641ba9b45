package host

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// CanPin reports whether programs can be kept on one core.
const CanPin = true

func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

// currentCore is the core on which the scheduler put this thread, which is an idle one if there is any.
func currentCore() int {
	var core uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0) // on failure core 0 serves
	return int(core)
}

// startOn lends this thread's affinity to the child, so that it is pinned before its runtime counts the cores.
func startOn(core int, cmd *exec.Cmd) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	restore, err := pinThread(core)
	if err != nil {
		return err
	}
	defer restore()
	defer shortenTurns()()
	return cmd.Start()
}

// turn is how long a pinned program runs before the next one does. Disturbances last milliseconds,
// so with turns this short both meet the same ones. Linux heeds it from 6.12 on.
const turn = 700 * time.Microsecond

// keepTurns wakes up on a core once a turn, until ctx ends. Left alone, the kernel would notice
// that a turn is over only at its next tick, up to 10 ms later.
func keepTurns(ctx context.Context, core int) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	restore, err := pinThread(core)
	if err != nil {
		return
	}
	defer restore()
	defer shortenTurns()()
	nap := unix.NsecToTimespec(int64(turn))
	for ctx.Err() == nil {
		_ = unix.Nanosleep(&nap, nil) // waking early does no harm
	}
}

func pinThread(core int) (restore func(), err error) {
	var usual, one unix.CPUSet
	one.Set(core)
	if err := errors.Join(unix.SchedGetaffinity(0, &usual), unix.SchedSetaffinity(0, &one)); err != nil {
		return nil, fmt.Errorf("cannot pin a program to core %d: %w", core, err)
	}
	return func() { _ = unix.SchedSetaffinity(0, &usual) }, nil
}

// shortenTurns sets the time slice of this thread, which a child inherits.
func shortenTurns() (restore func()) {
	usual, err := unix.SchedGetAttr(0, 0)
	if err != nil || usual.Policy != unix.SCHED_NORMAL {
		return func() {}
	}
	short := *usual
	short.Runtime = uint64(turn)
	_ = unix.SchedSetAttr(0, &short, 0) // without it the turns are only longer
	return func() { _ = unix.SchedSetAttr(0, usual, 0) }
}

// ChangeCore moves this thread to another of the cores that it may use, if there is one.
func ChangeCore() {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var usual unix.CPUSet
	if unix.SchedGetaffinity(0, &usual) != nil {
		return
	}
	others := usual
	others.Clear(currentCore())
	if unix.SchedSetaffinity(0, &others) == nil {
		_ = unix.SchedSetaffinity(0, &usual) // it was allowed a moment ago
	}
}
