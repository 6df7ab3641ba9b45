//go:build unix

package host

import (
	"os"
	"os/exec"
	"syscall"
)

func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
}

// ownSession also gives the program a scheduling group of its own, where Linux makes one for each session.
func ownSession(cmd *exec.Cmd) { cmd.SysProcAttr.Setpgid, cmd.SysProcAttr.Setsid = false, true }

func killTree(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }

// killOrphans can still name the group, which lives as long as any member.
func killOrphans(p *os.Process) { killTree(p) }

// CanPause reports whether Pause works here.
const CanPause = true

// Pause stops a program that Start started, with its children, until Resume.
func Pause(pid int) { _ = syscall.Kill(-pid, syscall.SIGSTOP) } // it may have ended

// Resume undoes Pause.
func Resume(pid int) { _ = syscall.Kill(-pid, syscall.SIGCONT) }
