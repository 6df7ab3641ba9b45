//go:build !linux

package process

import "os"

// killMarked cannot read the environment of other processes here.
func killMarked(string) {}

func favour(*os.Process) {}
