// Package runfile is the stored form of a run: run.json, and bench.txt for benchstat.
package runfile

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// Format is the version of run.json. Fields may be added within a version, but none changes its meaning.
const Format = 1

// A Run is interleaved rounds of timings, with their profiles.
type Run struct {
	Format    int          `json:"format"`
	Started   time.Time    `json:"started"`
	Suite     string       `json:"suite"`
	Package   string       `json:"package,omitempty"` // whose ordinary benchmarks these are
	Rounds    int          `json:"rounds"`            // finished
	Partial   bool         `json:"partial"`           // it did not get to its end
	Machine   host.Machine `json:"machine"`
	Notes     []string     `json:"notes,omitempty"`
	Problems  []*Problem   `json:"problems,omitempty"`
	Workloads []*Workload  `json:"workloads"`
	Depths    []Depths     `json:"depths,omitempty"`
	Profiles  []Profile    `json:"profiles,omitempty"`
	// Explanations say why each contender's unit of work costs what it does.
	Explanations []Explanation `json:"explanations,omitempty"`
}

// A Workload is one case of a problem, with the contenders that ran it.
type Workload struct {
	Kind   string `json:"kind"` // the name of the problem
	Name   string `json:"name"`
	Size   int    `json:"side,omitempty"` // in a family of cases, for the growth chart
	Answer string `json:"answer"`
	Check  string `json:"check"` // where the answer comes from

	Package string `json:"package,omitempty"` // in a run of several

	Baseline string   `json:"baseline,omitempty"`
	Entries  []*Entry `json:"entries"`

	Problem *Problem `json:"-"`
}

// A Method is a way to take samples. Package measure explains them.
type Method string

// The methods.
const (
	Wall       Method = ""
	Sliced     Method = "sliced"
	SharedCore Method = "shared core"
	Alternated Method = "alternated"
	Turns      Method = "turns"
)

// An Entry is one contender on one workload. It has a sample a round, or an Error and no samples.
type Entry struct {
	Strategy  string   `json:"strategy"`
	Benchmark string   `json:"benchmark,omitempty"` // the name that go test gave it, if it came from there
	Tree      string   `json:"tree,omitempty"`
	Threads   int      `json:"threads"`
	Control   bool     `json:"control,omitempty"`  // in runs without methods: a second copy of a contender, which shows the noise
	External  bool     `json:"external,omitempty"` // a program, whose allocations are not known
	Startup   float64  `json:"startup,omitempty"`  // seconds to start that program; included in its times
	Work      uint64   `json:"work"`
	Method    Method   `json:"method,omitempty"`
	Anchor    string   `json:"anchor,omitempty"` // the contender that it was measured beside
	Error     string   `json:"error,omitempty"`
	Samples   []Sample `json:"samples"`
}

// A Sample is the cost of one call, averaged over Calls, as the machine then was.
type Sample struct {
	Calls        int     `json:"calls"`
	Seconds      float64 `json:"seconds"`
	CPUSeconds   float64 `json:"cpu_seconds"`
	Cycles       float64 `json:"cycles"`
	GHz          float64 `json:"ghz,omitempty"` // only if the cycles are an estimate
	Instructions float64 `json:"instructions,omitempty"`
	BranchMisses float64 `json:"branch_misses,omitempty"`
	Allocs       float64 `json:"allocs"`
	Bytes        float64 `json:"bytes"`

	QuietCycles float64 `json:"quiet_cycles,omitempty"` // on an undisturbed core; 0 if the round had too little quiet
	QuietGHz    float64 `json:"quiet_ghz,omitempty"`    // the clock between the slices
	Ratio       float64 `json:"ratio,omitempty"`        // of its cost to the anchor's
}

// An Explanation is what a contender executes for each unit of its work.
type Explanation struct {
	Kind           string  `json:"kind"`
	Workload       string  `json:"workload"`
	Contender      string  `json:"contender"`
	Unit           string  `json:"unit"`
	Instructions   float64 `json:"instructions_per_unit"`
	Mispredictions float64 `json:"mispredictions_per_unit"`
	Source         string  `json:"source"`
}

// Depths is the nodes at each depth of a tree, from the start cell down.
type Depths struct {
	Kind  string    `json:"kind,omitempty"`
	Case  string    `json:"board"`
	Tree  string    `json:"tree"`
	Nodes []float64 `json:"nodes"`
}

// The kinds of profile.
const (
	CPU   = "cpu"
	Alloc = "alloc"
)

// A Profile is a pprof profile with its recursion folded.
type Profile struct {
	Strategy string    `json:"strategy"`
	Workload string    `json:"workload"`
	Kind     string    `json:"kind"`
	Root     *Frame    `json:"root"`
	Lines    []HotLine `json:"lines"`
	Stem     string    `json:"stem,omitempty"` // names its files, if the strategy alone does not
	// PerCall is the nanoseconds or bytes of the profile for one call, or 0 if no call finished.
	PerCall float64 `json:"per_call,omitempty"`
}

// A Frame is a function in a flame graph. Its Value, in nanoseconds or bytes, includes its children's.
type Frame struct {
	Name     string   `json:"name"`
	Value    int64    `json:"value"`
	Children []*Frame `json:"children,omitempty"`
}

// A HotLine is a source line, charged with what it spent in the standard library too.
type HotLine struct {
	File     string  `json:"file"`
	Line     int     `json:"line"`
	Function string  `json:"function"`
	Share    float64 `json:"share"`
	Source   string  `json:"source,omitempty"`
}

// Column returns one figure from each sample.
func (e *Entry) Column(figure func(Sample) float64) []float64 {
	values := make([]float64, len(e.Samples))
	for i, s := range e.Samples {
		values[i] = figure(s)
	}
	return values
}

// Seconds returns the time of a call in each round.
func (e *Entry) Seconds() []float64 { return e.Column(func(s Sample) float64 { return s.Seconds }) }

// Workload returns the workload with a name, or nil.
func (r *Run) Workload(name string) *Workload {
	for _, w := range r.Workloads {
		if w.Name == name {
			return w
		}
	}
	return nil
}

// Timed returns the contenders that have samples.
func (w *Workload) Timed() []*Entry {
	return slices.DeleteFunc(slices.Clone(w.Entries), func(e *Entry) bool { return e.Control || len(e.Samples) == 0 })
}

// Entry returns the contender with a name, or nil if it has no samples.
func (w *Workload) Entry(strategy string) *Entry {
	if w == nil {
		return nil
	}
	for _, e := range w.Timed() {
		if e.Strategy == strategy {
			return e
		}
	}
	return nil
}

// Noise is, in a run with controls, how far from 1 the ratio of a contender to its own copy may be, or 0 if that was not measured.
func (w *Workload) Noise() float64 {
	for _, control := range w.Entries {
		if original := w.Entry(control.Strategy); control.Control && len(control.Samples) > 0 && original != nil {
			return stats.Paired(control.Seconds(), original.Seconds(), stats.Alpha).Spread(1)
		}
	}
	return 0
}

// Failures lists what went wrong, once for each contender.
func (r *Run) Failures() []string {
	var failures []string
	seen := map[string]bool{}
	for _, w := range r.Workloads {
		for _, e := range w.Entries {
			if e.Error != "" && !seen[e.Strategy] {
				seen[e.Strategy], failures = true, append(failures, e.Strategy+": "+e.Error)
			}
		}
	}
	return failures
}

// Err returns nil if every contender was right, and otherwise says which were not.
func (r *Run) Err() error {
	if failures := r.Failures(); len(failures) > 0 {
		return errors.New(strings.Join(failures, "; "))
	}
	return nil
}
