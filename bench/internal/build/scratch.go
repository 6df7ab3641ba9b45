// Package build drives the Go toolchain and git: it copies revisions, links binaries under
// several layouts, and starts their benchmarks.
package build

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/shlex"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/turns"
)

// A Scratch is a temporary folder for builds. The toolchain's own temporary files go there too,
// so an interrupted build leaves nothing behind.
type Scratch struct {
	Dir     string
	goFlags []string // the user's
	files   atomic.Int64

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
	s.Dir, err = os.MkdirTemp("", "tourbench-")
	return s, err
}

// Remove deletes the folder.
func (s *Scratch) Remove() { _ = os.RemoveAll(s.Dir) }

// NewFile returns a name in the folder that has not been used.
func (s *Scratch) NewFile(stem, extension string) string {
	return filepath.Join(s.Dir, fmt.Sprint(stem, "-", s.files.Add(1), extension))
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
	Run
}

// A Run says how to run a test binary.
type Run struct {
	Bench, Skip string // as for go test
	Args        []string
	RunEnv      []string
	CPUs        []int         // each is a run of its own
	Procs       int           // in this run; all if it is 0
	Timeout     time.Duration // for one call
}

// Processors returns the Procs of each run.
func (r Run) Processors() []int {
	if len(r.CPUs) == 0 {
		return []int{0}
	}
	return r.CPUs
}

// Limit is the Timeout, or else the default.
func (r Run) Limit() time.Duration { return cmp.Or(r.Timeout, turns.DefaultTimeout) }

// A Package is what go list says of one.
type Package struct {
	ImportPath, Dir           string
	Module                    struct{ Path, Dir string }
	TestGoFiles, XTestGoFiles []string
	Error                     *struct{ Err string }
	DepsErrors                []*struct{ Err string }
}

// HasTests reports whether the package can hold benchmarks.
func (p Package) HasTests() bool { return len(p.TestGoFiles)+len(p.XTestGoFiles) > 0 }

// List returns the packages that a target names, such as ./...
func (s *Scratch) List(ctx context.Context, t Target) ([]Package, error) {
	args := slices.Concat(
		[]string{"list", "-e", "-buildvcs=false", "-json=ImportPath,Dir,Module,TestGoFiles,XTestGoFiles,Error"},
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
