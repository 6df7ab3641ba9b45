//go:build !linux && !darwin && !windows

package memory

// available is a guess on systems that are not asked.
func available() uint64 { return 4 << 30 }
