package agent

import (
	"errors"
	"syscall"
	"time"
)

func newSlices(most int) Slices { return make(Slices, 0, most/16) }

// processCPU moves in steps of 15.6 ms here.
func processCPU() time.Duration {
	var created, exited, kernel, user syscall.Filetime
	const currentProcess = ^syscall.Handle(0)
	_ = syscall.GetProcessTimes(currentProcess, &created, &exited, &kernel, &user) // it fails only for a bad handle
	ticks := func(t syscall.Filetime) time.Duration {
		return time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)
	}
	return 100 * (ticks(kernel) + ticks(user))
}

func childCPU() time.Duration { return 0 }

func transfer(bool, int, []byte) (int, error) { return 0, errors.ErrUnsupported }

// KeepFromChildren has nothing to do, since sides do not take turns here.
func KeepFromChildren(...int) {}

func freeSlices(Slices) {}
