package build

import (
	"cmp"
	"fmt"
	"regexp"
	"time"

	"github.com/tourbench/tourbench/bench/internal/sampler"
)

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
	Whole       time.Duration // the length of a whole round, if -benchtime gives one
	WholeCalls  int           // or else its calls
}

// Processors returns the Procs of each run.
func (r Run) Processors() []int {
	if len(r.CPUs) == 0 {
		return []int{0}
	}
	return r.CPUs
}

// Limit is the Timeout, or else the default.
func (r Run) Limit() time.Duration { return cmp.Or(r.Timeout, sampler.DefaultTimeout) }

// Check refuses the patterns that go test would.
func (r Run) Check() error {
	if _, err := regexp.Compile(r.Bench); err != nil {
		return fmt.Errorf("--bench: %w", err)
	}
	if _, err := regexp.Compile(r.Skip); err != nil {
		return fmt.Errorf("--skip: %w", err)
	}
	return nil
}
