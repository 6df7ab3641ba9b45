package memory

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// mappedWords is the size from which tables bypass the Go heap, so that Free returns them at
// once and huge pages can back them.
const mappedWords = 1 << 16

// Words returns n zeroed words, to be given back with Free.
func Words(n int) ([]uint64, error) {
	if n < mappedWords {
		return make([]uint64, n), nil
	}
	data, err := unix.Mmap(-1, 0, 8*n, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return nil, fmt.Errorf("cannot allocate %s: %w", Format(8*uint64(n)), err)
	}
	_ = unix.Madvise(data, unix.MADV_HUGEPAGE) // only a hint
	return unsafe.Slice((*uint64)(unsafe.Pointer(&data[0])), n), nil
}

// Free releases a slice that Words returned, however much of it is left in view.
func Free(words []uint64) {
	words = words[:cap(words)]
	if len(words) >= mappedWords {
		_ = unix.Munmap(unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 8*len(words)))
	}
}
