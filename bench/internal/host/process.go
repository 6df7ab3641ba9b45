// Package host runs programs so that none of their children outlives them.
package host

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"
)

// Command is exec.CommandContext for Run. When ctx ends, the program's children are killed with it.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	isolate(cmd)
	family := fmt.Sprint(familyVariable, families.Add(1), ".")
	cmd.Env = append(os.Environ(), family)
	cmd.Cancel = func() error {
		killTree(cmd.Process)
		killMarked(family)
		return cmd.Process.Kill()
	}
	cmd.WaitDelay = time.Second / 2 // a child may hold the pipes open
	return cmd
}

// A child can leave its process group, but it takes its environment along. So each program is marked there.
var (
	familyVariable = fmt.Sprint("TOURBENCH_FAMILY_", os.Getpid(), "=")
	families       atomic.Int64
)

// KillStrays kills whatever the programs have left behind. Looking takes a millisecond, which is too long to do after each.
func KillStrays() {
	if families.Load() > 0 {
		killMarked(familyVariable)
	}
}

// InDir makes a command run in a folder, unless that is empty, with more variables in its environment.
func InDir(cmd *exec.Cmd, dir string, env ...string) {
	if absolute, err := filepath.Abs(dir); dir != "" && err == nil {
		cmd.Dir, cmd.Env = dir, append(cmd.Env, "PWD="+absolute)
	}
	cmd.Env = append(cmd.Env, env...)
}

// Start starts a Command that is to be timed, with as high a priority as it may have. Wait must follow.
func Start(cmd *exec.Cmd) error {
	ownSession(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	favour(cmd.Process)
	return nil
}

// Wait waits for a Command to end, and then kills the children left in its group.
func Wait(cmd *exec.Cmd) error {
	defer killOrphans(cmd.Process)
	return cmd.Wait()
}

type coreKey struct{}

// OnOneCore returns a context under which Run keeps every program on the same core, if CanPin,
// where they take short turns. Call release when they are done.
func OnOneCore(ctx context.Context) (_ context.Context, release func()) {
	core := currentCore()
	ctx, release = context.WithCancel(context.WithValue(ctx, coreKey{}, core))
	go keepTurns(ctx, core)
	return ctx, release
}

// Run runs a Command, and then kills any children that it left.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	start := cmd.Start
	if core, pinned := ctx.Value(coreKey{}).(int); pinned {
		// Go paces a concurrent collection by the wall clock, which on a shared core is partly another program's.
		cmd.Env = append(cmd.Environ(), "GODEBUG="+strings.TrimSuffix("gcstoptheworld=1,"+os.Getenv("GODEBUG"), ","))
		start = func() error { return startOn(core, cmd) }
	}
	if err := start(); err != nil {
		return err
	}
	return Wait(cmd)
}

// CPU is the processor time of a program that has ended.
func CPU(cmd *exec.Cmd) time.Duration {
	if cmd.ProcessState == nil {
		return 0
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// Output runs a program in dir, with more variables in its environment, and returns its standard output.
// An error holds what it wrote to standard error.
func Output(ctx context.Context, dir string, env []string, name string, args ...string) (string, error) {
	var output, complaints strings.Builder
	cmd := Command(ctx, name, args...)
	cmd.Stdout, cmd.Stderr = &output, &complaints
	InDir(cmd, dir, env...)
	err := Run(ctx, cmd)
	switch {
	case ctx.Err() != nil:
		return output.String(), context.Cause(ctx)
	case err != nil:
		return output.String(), fmt.Errorf("%w: %.400s", err, strings.TrimSpace(complaints.String()))
	}
	return output.String(), nil
}
