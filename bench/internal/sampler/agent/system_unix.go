//go:build unix

package agent

import (
	"syscall"
	"time"
	"unsafe"
)

// newSlices takes memory that the garbage collector does not count, and that costs nothing until it is touched.
func newSlices(most int) Slices {
	data, err := syscall.Mmap(-1, 0, most*int(unsafe.Sizeof(Slice{})), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		panic("no memory for the slices: " + err.Error())
	}
	return unsafe.Slice((*Slice)(unsafe.Pointer(&data[0])), most)[:0]
}

func usage(who int) time.Duration {
	var u syscall.Rusage
	_ = syscall.Getrusage(who, &u) // it fails only for an unknown who
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}

func childCPU() time.Duration { return usage(syscall.RUSAGE_CHILDREN) }

// KeepFromChildren stops the programs that a benchmark runs from inheriting some descriptors.
func KeepFromChildren(descriptors ...int) {
	for _, fd := range descriptors {
		syscall.CloseOnExec(fd)
	}
}

func freeSlices(s Slices) {
	size := cap(s) * int(unsafe.Sizeof(Slice{}))
	_ = syscall.Munmap(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), size)) // newSlices mapped just that
}
