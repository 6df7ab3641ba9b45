//go:build !linux

package host

import (
	"context"
	"os"
)

// killMarked cannot read the environment of other processes here.
func killMarked(string) {}

func favour(*os.Process) {}

// SampleThreads does nothing here, so a profile has only Go's own 100 samples a second.
func SampleThreads(context.Context, int) {}
