package host

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"
)

// killMarked kills the processes with a variable that starts so, until none is left that could start another.
func killMarked(mark string) {
	const sweeps = 10
	for sweep, found := 0, true; found && sweep < sweeps; sweep++ {
		found = false
		entries, _ := os.ReadDir("/proc") // without it nothing can be found
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			if err != nil {
				continue
			}
			environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid)) // another user's is not ours
			if bytes.Contains(environment, []byte(mark)) && syscall.Kill(pid, syscall.SIGKILL) == nil {
				found = true
			}
		}
	}
}

// favour lets a program go before others that want its core. It takes a privilege, and without one the wait is measured.
func favour(p *os.Process) {
	const niceness = -15
	_ = syscall.Setpriority(syscall.PRIO_PGRP, p.Pid, niceness)
	_ = os.WriteFile(fmt.Sprintf("/proc/%d/autogroup", p.Pid), []byte(strconv.Itoa(niceness)), 0)
}

func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
