package host

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// SampleThreads makes a Go process that is being profiled take some 4,000 samples a second, until ctx ends.
//
// Go's own profiler is bound to the kernel's tick, and gives 100 (golang/go#42502). But the runtime takes any SIGPROF
// for a sample. So this looks at each thread every 200 µs, and signals those that are running. One that sleeps is left alone.
func SampleThreads(ctx context.Context, pid int) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	states := map[int]*os.File{} // by thread
	defer func() {
		for _, file := range states {
			_ = file.Close()
		}
	}()
	const looksBetweenListings = 50
	nap := unix.NsecToTimespec(int64(120 * time.Microsecond)) // the kernel's slack and the looking add about 80 µs
	for look := 0; ctx.Err() == nil; look++ {
		if look%looksBetweenListings == 0 {
			openThreads(pid, states)
		}
		for thread, state := range states {
			if isRunning(state) {
				_ = unix.Tgkill(pid, thread, unix.SIGPROF) // it may have ended since
			}
		}
		_ = unix.Nanosleep(&nap, nil) // waking early does no harm
	}
}

func openThreads(pid int, states map[int]*os.File) {
	folder := fmt.Sprintf("/proc/%d/task/", pid)
	tasks, _ := os.ReadDir(folder) // without them there are only Go's own samples
	for _, task := range tasks {
		thread, err := strconv.Atoi(task.Name())
		if err != nil || states[thread] != nil {
			continue
		}
		if state, err := os.Open(folder + task.Name() + "/stat"); err == nil {
			states[thread] = state
		}
	}
}

// isRunning reads the letter after the thread's name.
func isRunning(stat *os.File) bool {
	var text [64]byte
	n, _ := stat.ReadAt(text[:], 0) // a thread that has ended reads as nothing
	return bytes.Contains(text[:n], []byte(") R "))
}
