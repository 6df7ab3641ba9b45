//go:build !linux

package memory

import "runtime"

// Words returns n zeroed words, to be given back with Free.
func Words(n int) ([]uint64, error) {
	if n >= 1<<22 {
		runtime.GC() // freed tables must go before a large one comes
	}
	return make([]uint64, n), nil
}

// Free releases a slice that Words returned.
func Free([]uint64) {}
