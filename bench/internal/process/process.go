// Package process runs programs so that none of their children outlives them.
package process

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// Command is exec.CommandContext for Run. When ctx ends, the program's children are killed with it.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	isolate(cmd)
	cmd.Cancel = func() error {
		killTree(cmd.Process)
		return cmd.Process.Kill()
	}
	cmd.WaitDelay = time.Second / 2 // a child may hold the pipes open
	return cmd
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
	defer killOrphans(cmd.Process)
	return cmd.Wait()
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
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &complaints
	cmd.Env = append(cmd.Environ(), env...)
	err := Run(ctx, cmd)
	switch {
	case ctx.Err() != nil:
		return output.String(), context.Cause(ctx)
	case err != nil:
		return output.String(), fmt.Errorf("%w: %.400s", err, strings.TrimSpace(complaints.String()))
	}
	return output.String(), nil
}

// A Head keeps the start of what is written to it, which is where a crash names its cause.
type Head struct{ text []byte }

func (h *Head) Write(data []byte) (int, error) {
	const most = 1 << 16
	h.text = append(h.text, data[:min(len(data), most-len(h.text))]...)
	return len(data), nil
}

func (h *Head) String() string { return string(h.text) }
