//go:build unix

package checkpoint

import (
	"os"

	"golang.org/x/sys/unix"
)

// lockFile takes a lock that the system drops when the process dies, however it dies.
func lockFile(file *os.File) error { return unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) }

// errHeld is what lockFile gives if another process has the lock.
const errHeld = unix.EWOULDBLOCK
