package checkpoint

import (
	"os"

	"golang.org/x/sys/windows"
)

// lockFile takes a lock that the system drops when the process dies, however it dies.
func lockFile(file *os.File) error {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	return windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped))
}

// errHeld is what lockFile gives if another process has the lock.
const errHeld = windows.ERROR_LOCK_VIOLATION
