// Package gobuild runs the Go toolchain, for the commands that build code.
package gobuild

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tourbench/tourbench/internal/process"
)

// ModuleRoot returns the folder of the Go module that holds the current one. Its errors say that purpose needs one.
func ModuleRoot(ctx context.Context, purpose string) (string, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return "", fmt.Errorf("%s needs the Go toolchain and the source, and there is no go on the PATH", purpose)
	}
	output, err := Go(ctx, "", nil, "env", "GOMOD")
	if err != nil {
		return "", err
	}
	file := strings.TrimSpace(output)
	if file == "" || file == os.DevNull {
		return "", fmt.Errorf("%s needs the source: run it inside a checkout", purpose)
	}
	return filepath.Dir(file), nil
}

// Go runs the go command in dir.
func Go(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	output, err := process.Output(ctx, dir, env, "go", args...)
	if err != nil {
		err = fmt.Errorf("go %s: %w", args[0], err)
	}
	return output, err
}

// Executable returns the path for a program in dir.
func Executable(dir, name string) string { return filepath.Join(dir, name+".exe") } // every system runs that
