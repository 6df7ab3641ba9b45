//go:build !linux

package reference

import "os"

func peakMemory(*os.ProcessState) uint64 { return 0 }
