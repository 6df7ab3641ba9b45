//go:build unix

package host

import (
	"time"

	"golang.org/x/sys/unix"
)

// ProcessCPU is the CPU time of all the threads of this process.
func ProcessCPU() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now) // fails only for an unknown clock
	return time.Duration(now.Nano())
}
