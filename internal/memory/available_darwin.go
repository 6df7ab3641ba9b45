package memory

import "golang.org/x/sys/unix"

// available is three quarters of the installed memory: macOS has no figure for what is free.
func available() uint64 {
	total, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return 4 << 30
	}
	return total / 4 * 3
}
