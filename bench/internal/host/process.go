package host

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// Command is exec.CommandContext for Run. When ctx ends, the program's children are killed with it.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	isolate(cmd)
	family := fmt.Sprint(familyVariable, families.Add(1), ".")
	cmd.Env = append(slices.DeleteFunc(os.Environ(), hookVariable.MatchString), family)
	cmd.Cancel = func() error {
		killTree(cmd.Process)
		killMarked(family)
		return cmd.Process.Kill()
	}
	cmd.WaitDelay = time.Second / 2 // a child may hold the pipes open
	return cmd
}

// hookVariable is one that a git hook inherits. It would point git, in any folder, at the user's own tree and index.
var hookVariable = regexp.MustCompile(`^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)=`)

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

// Output runs a program in dir, with more variables in its environment, and returns its standard output.
// An error holds what it wrote to standard error.
func Output(ctx context.Context, dir string, env []string, name string, args ...string) (string, error) {
	var output, complaints strings.Builder
	cmd := Command(ctx, name, args...)
	cmd.Stdout, cmd.Stderr = &output, &complaints
	InDir(cmd, dir, env...)
	err := Run(cmd)
	switch {
	case ctx.Err() != nil:
		return output.String(), context.Cause(ctx)
	case err != nil:
		return output.String(), fmt.Errorf("%w: %.400s", err, strings.TrimSpace(complaints.String()))
	}
	return output.String(), nil
}

// Run runs a Command, and then kills any children that it left.
func Run(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	return Wait(cmd)
}
