// Package runfile is the stored form of a run: run.json, and bench.txt for benchstat.
package runfile

import (
	"slices"
	"time"

	"github.com/tourbench/tourbench/internal/machine"
	"github.com/tourbench/tourbench/internal/verdict"
)

// Format is the version of run.json. Fields may be added within a version, but none changes its meaning.
const Format = 1

// A Run is interleaved rounds of timings, with their profiles.
type Run struct {
	Format    int             `json:"format"`
	Started   time.Time       `json:"started"`
	Suite     string          `json:"suite"`
	Rounds    int             `json:"rounds"`  // finished
	Partial   bool            `json:"partial"` // it did not get to its end
	Machine   machine.Machine `json:"machine"`
	Notes     []string        `json:"notes,omitempty"`
	Workloads []*Workload     `json:"workloads"`
	Depths    []Depths        `json:"depths,omitempty"`
	Profiles  []Profile       `json:"profiles,omitempty"`
}

// The kinds of workload.
const (
	Tour = "tour"
	Walk = "walk"
)

// A Workload is one board or one walk.
type Workload struct {
	Kind     string   `json:"kind"`
	Name     string   `json:"name"`
	Side     int      `json:"side,omitempty"` // of a plain square board
	Answer   string   `json:"answer"`         // tours, or terms
	Check    string   `json:"check"`          // where the answer comes from
	Baseline string   `json:"baseline,omitempty"`
	Entries  []*Entry `json:"entries"`
}

// An Entry is one contender on one workload. It has a sample a round, or an Error and no samples.
type Entry struct {
	Strategy string   `json:"strategy"`
	Tree     string   `json:"tree,omitempty"`
	Threads  int      `json:"threads"`
	Control  bool     `json:"control,omitempty"`  // a second copy of a contender, which shows the noise
	External bool     `json:"external,omitempty"` // a program, whose allocations are not known
	Startup  float64  `json:"startup,omitempty"`  // seconds to start that program; included in its times
	Work     uint64   `json:"work"`               // recursions, updates or squares examined
	Error    string   `json:"error,omitempty"`
	Samples  []Sample `json:"samples"`
}

// A Sample is the cost of one call, averaged over Calls.
type Sample struct {
	Calls        int     `json:"calls"`
	Seconds      float64 `json:"seconds"`
	CPUSeconds   float64 `json:"cpu_seconds"`
	Cycles       float64 `json:"cycles"`
	GHz          float64 `json:"ghz,omitempty"`
	Instructions float64 `json:"instructions,omitempty"`
	BranchMisses float64 `json:"branch_misses,omitempty"`
	Allocs       float64 `json:"allocs"`
	Bytes        float64 `json:"bytes"`
}

// Depths is the nodes at each depth of a tree, from the start cell down.
type Depths struct {
	Board string    `json:"board"`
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

// Noise is how far from 1 the ratio of a contender to its own copy may be, or 0 if that was not measured.
func (w *Workload) Noise() float64 {
	for _, control := range w.Entries {
		if original := w.Entry(control.Strategy); control.Control && len(control.Samples) > 0 && original != nil {
			return verdict.Paired(control.Seconds(), original.Seconds(), verdict.Alpha).Spread(1)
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
