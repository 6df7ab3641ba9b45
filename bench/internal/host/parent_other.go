//go:build unix && !linux

package host

import "syscall"

// dieWithParent has no counterpart here. A worker also ends when its parent's pipe closes.
func dieWithParent(*syscall.SysProcAttr) {}
