//go:build unix && !linux

package agent

import (
	"syscall"
	"time"
)

func processCPU() time.Duration { return usage(syscall.RUSAGE_SELF) }

func transfer(isWrite bool, fd int, data []byte) (int, error) {
	if isWrite {
		return syscall.Write(fd, data)
	}
	return syscall.Read(fd, data)
}
