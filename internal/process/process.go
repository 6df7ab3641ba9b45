// Package process runs programs so that none of their children outlives them.
package process

import (
	"bytes"
	"context"
	"fmt"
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

// Run runs a Command, and then kills any children that it left.
func Run(cmd *exec.Cmd) error {
	err := cmd.Run()
	if cmd.Process != nil {
		killOrphans(cmd.Process)
	}
	return err
}

// Output runs a program in dir, with more variables in its environment, and returns all that it printed.
func Output(ctx context.Context, dir string, env []string, name string, args ...string) (string, error) {
	var output bytes.Buffer
	cmd := Command(ctx, name, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
	cmd.Env = append(cmd.Environ(), env...)
	switch err := Run(cmd); {
	case ctx.Err() != nil:
		return output.String(), context.Cause(ctx)
	case err != nil:
		return output.String(), fmt.Errorf("%w: %.400s", err, strings.TrimSpace(output.String()))
	}
	return output.String(), nil
}
