package host

import (
	"os"
	"os/exec"
	"strconv"
)

func isolate(*exec.Cmd) {}

func ownSession(*exec.Cmd) {}

func killTree(p *os.Process) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run()
}

// killOrphans cannot find the children of a process that has ended.
func killOrphans(*os.Process) {}

// CanPause reports whether Pause works here.
const CanPause = false

// Pause does nothing.
func Pause(int) {}

// Resume does nothing.
func Resume(int) {}
