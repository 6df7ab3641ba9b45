// Package gobuild drives the Go toolchain and git: it copies revisions, links binaries under
// several layouts, runs benchmarks, and reads Go's benchmark text.
package gobuild

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/google/shlex"

	"github.com/tourbench/tourbench/bench/internal/process"
)

// A Scratch is a temporary folder for builds. The toolchain's own temporary files go there too,
// so an interrupted build leaves nothing behind.
type Scratch struct {
	Dir         string
	linkerFlags string // the user's, from GOFLAGS
	binaries    atomic.Int64
}

// NewScratch makes one. Its errors say that purpose needs the toolchain.
func NewScratch(ctx context.Context, purpose string) (*Scratch, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, fmt.Errorf("%s needs the Go toolchain and the source, and there is no go on the PATH", purpose)
	}
	goFlags, err := process.Output(ctx, "", nil, "go", "env", "GOFLAGS")
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	s := new(Scratch)
	words, _ := shlex.Split(goFlags) // the go command reports bad quoting itself
	for _, word := range words {
		if flags, ok := strings.CutPrefix(strings.TrimLeft(word, "-"), "ldflags="); ok {
			s.linkerFlags = strings.TrimPrefix(flags, "all=")
		}
	}
	s.Dir, err = os.MkdirTemp("", "tourbench-")
	return s, err
}

// Remove deletes the folder.
func (s *Scratch) Remove() { _ = os.RemoveAll(s.Dir) }

// Go runs the go command in dir.
func (s *Scratch) Go(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	env = append([]string{"GOTMPDIR=" + s.Dir, "TMPDIR=" + s.Dir}, env...)
	output, err := process.Output(ctx, dir, env, "go", args...)
	if err != nil {
		err = fmt.Errorf("go %s: %w", args[0], err)
	}
	return output, err
}

// ModuleRoot returns the folder of the module that holds the current one, or else of the workspace.
func (s *Scratch) ModuleRoot(ctx context.Context, purpose string) (string, error) {
	output, err := s.Go(ctx, "", nil, "env", "GOMOD", "GOWORK")
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(output) {
		if file := strings.TrimSpace(line); filepath.IsAbs(file) && file != os.DevNull {
			return filepath.Dir(file), nil
		}
	}
	return "", fmt.Errorf("%s needs the source: run it inside a checkout", purpose)
}

// A Target is a package, and how to build and run it.
type Target struct {
	Dir     string // where the go command runs
	Package string
	Flags   []string
	Env     []string // for building
	RunEnv  []string
}

// A Package is what go list says of one.
type Package struct {
	ImportPath, Dir           string
	Module                    struct{ Path string }
	TestGoFiles, XTestGoFiles []string
	Error                     *struct{ Err string }
}

// HasTests reports whether the package can hold benchmarks.
func (p Package) HasTests() bool { return len(p.TestGoFiles)+len(p.XTestGoFiles) > 0 }

// List returns the packages that a target names, such as ./...
func (s *Scratch) List(ctx context.Context, t Target) ([]Package, error) {
	args := slices.Concat(
		[]string{"list", "-e", "-buildvcs=false", "-json=ImportPath,Dir,Module,TestGoFiles,XTestGoFiles,Error"},
		t.Flags,
		[]string{"--", t.Package},
	)
	output, err := s.Go(ctx, t.Dir, t.Env, args...)
	var packages []Package
	for decoder := json.NewDecoder(strings.NewReader(output)); err == nil && decoder.More(); {
		packages = append(packages, Package{})
		err = decoder.Decode(&packages[len(packages)-1])
	}
	return packages, err
}
