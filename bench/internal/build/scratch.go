// Package build drives the Go toolchain and git: it copies revisions, links binaries under
// several layouts, and starts their benchmarks.
package build

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
	"github.com/google/shlex"

	"github.com/tourbench/tourbench/bench/internal/host"
)

// A Scratch is a temporary folder for builds. The toolchain's own temporary files go there too,
// so an interrupted build leaves nothing behind.
type Scratch struct {
	Dir     string
	goFlags []string // the user's
	files   atomic.Int64
	lock    *flock.Flock

	mu         sync.Mutex
	toolchains map[string]toolchain // by folder and environment
}

// NewScratch makes one. Its errors say that purpose needs the toolchain.
func NewScratch(ctx context.Context, purpose string) (*Scratch, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, fmt.Errorf("%s needs the Go toolchain and the source, and there is no go on the PATH", purpose)
	}
	goFlags, err := host.Output(ctx, "", nil, "go", "env", "GOFLAGS")
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	s := &Scratch{toolchains: map[string]toolchain{}}
	s.goFlags, _ = shlex.Split(goFlags) // the go command reports bad quoting itself
	sweep()
	if s.Dir, err = os.MkdirTemp("", scratchPrefix); err != nil {
		return nil, err
	}
	s.Dir, err = filepath.Abs(resolved(s.Dir))
	s.lock = lockFolder(s.Dir)
	return s, err
}

// Remove deletes the folder.
func (s *Scratch) Remove() {
	_ = s.lock.Close() // an open file could not be removed everywhere
	removeAll(s.Dir)
}

// NewFile returns a name in the folder that has not been used.
func (s *Scratch) NewFile(stem, extension string) string {
	return filepath.Join(s.Dir, fmt.Sprintf("%s-%06d%s", stem, s.files.Add(1), extension))
}

func (s *Scratch) temporaryEnv() []string { return []string{"GOTMPDIR=" + s.Dir, "TMPDIR=" + s.Dir} }

// Go runs the go command in dir.
func (s *Scratch) Go(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	env = append(s.temporaryEnv(), env...)
	output, err := host.Output(ctx, dir, env, goCommand(env), args...)
	if err != nil {
		err = fmt.Errorf("go %s: %w", args[0], err)
	}
	return output, err
}

// Remarks runs the go command for what the compiler prints, which goes to standard error.
func (s *Scratch) Remarks(ctx context.Context, t Target, remarks io.Writer, args ...string) error {
	cmd := host.Command(ctx, goCommand(t.Env), args...)
	host.InDir(cmd, t.Dir, append(s.temporaryEnv(), t.Env...)...)
	cmd.Stderr = remarks
	if err := host.Run(cmd); err != nil {
		return fmt.Errorf("go %s: %w", args[0], err)
	}
	return nil
}

// Root returns the working folder: the module that holds the current folder, or else its workspace, or else itself if it is in a repository.
func (s *Scratch) Root(ctx context.Context, purpose string) (string, error) {
	output, err := s.Go(ctx, "", nil, "env", "GOMOD", "GOWORK")
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(output) {
		if file := strings.TrimSpace(line); filepath.IsAbs(file) && file != os.DevNull {
			return filepath.Dir(file), nil
		}
	}
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	if _, err := OpenRepository(ctx, here); err == nil {
		return here, nil
	}
	return "", fmt.Errorf("%s needs the source: run it inside a checkout", purpose)
}

// A Package is what go list says of one.
type Package struct {
	ImportPath, Dir                    string
	Module                             struct{ Path, Dir string }
	GoFiles, TestGoFiles, XTestGoFiles []string
	Error                              *struct{ Err string }
	DepsErrors                         []*struct{ Err string }
}

// List returns the packages that a target names, such as ./...
func (s *Scratch) List(ctx context.Context, t Target) ([]Package, error) {
	args := slices.Concat(
		[]string{"list", "-e", "-buildvcs=false", "-json=ImportPath,Dir,Module,GoFiles,TestGoFiles,XTestGoFiles,Error"},
		t.listFlags(),
		[]string{"--", t.Package},
	)
	output, err := s.Go(ctx, t.Dir, t.Env, args...)
	if err != nil {
		return nil, err
	}
	return decodeAll[Package](output)
}

// Compile checks that some packages compile, and returns the error of each that does not.
func (s *Scratch) Compile(ctx context.Context, t Target, paths []string) (map[string]string, error) {
	args := slices.Concat([]string{"list", "-e", "-export", "-buildvcs=false", "-json=ImportPath,Error,DepsErrors"}, t.listFlags(), paths)
	output, err := s.Go(ctx, t.Dir, t.Env, args...)
	if err != nil {
		return nil, err
	}
	packages, err := decodeAll[Package](output)
	failures := map[string]string{}
	for _, p := range packages {
		for _, failure := range append(p.DepsErrors, p.Error) {
			if failure != nil {
				failures[p.ImportPath] = failure.Err
			}
		}
	}
	return failures, err
}
