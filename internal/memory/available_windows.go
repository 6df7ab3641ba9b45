package memory

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func available() uint64 {
	var status struct { // MEMORYSTATUSEX
		length, _   uint32
		_, physical uint64
		_           [5]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	query := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")
	if ok, _, _ := query.Call(uintptr(unsafe.Pointer(&status))); ok == 0 {
		return 4 << 30
	}
	return status.physical
}
