//go:build !linux

package host

import "os"

// killMarked cannot read the environment of other processes here.
func killMarked(string) {}

func favour(*os.Process) {}
