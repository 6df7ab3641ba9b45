package record

import (
	"errors"
	"slices"
	"strings"
	"time"
)

// A Run is interleaved rounds of timings, with their profiles.
type Run struct {
	Format  int       `json:"format"`
	Started time.Time `json:"started"`
	Suite   string    `json:"suite"`
	// Package is the one whose ordinary benchmarks these are. It is empty for a run of problems.
	Package string `json:"package,omitempty"`
	// Rounds is the fewest that any timed contender has had.
	Rounds int `json:"rounds"`
	// Partial says that it did not get to its end.
	Partial bool     `json:"partial"`
	Machine Machine  `json:"machine"`
	Notes   []string `json:"notes,omitempty"`

	Problems     []*Problem    `json:"problems,omitempty"`
	Workloads    []*Workload   `json:"workloads"`
	Depths       []Depths      `json:"depths,omitempty"`
	Profiles     []Profile     `json:"profiles,omitempty"`
	Explanations []Explanation `json:"explanations,omitempty"`
}

// A Workload is one case of a problem, with the contenders that ran it.
type Workload struct {
	// Kind is the name of the problem.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Size orders a family of cases, for the growth chart.
	Size   int    `json:"side,omitempty"`
	Answer string `json:"answer"`
	// Check says where the answer comes from.
	Check string `json:"check"`
	// Package is set in a run of several.
	Package  string   `json:"package,omitempty"`
	Baseline string   `json:"baseline,omitempty"`
	Entries  []*Entry `json:"entries"`
	// Least is the work below which no pruning rule can go, if that is known.
	Least uint64 `json:"least,omitempty"`

	Problem *Problem `json:"-"`
}

// An Entry is one contender on one workload. It has samples, or else an Error.
type Entry struct {
	Strategy string `json:"strategy"`
	// Benchmark is the name that go test gave it, if it came from there.
	Benchmark string `json:"benchmark,omitempty"`
	Tree      string `json:"tree,omitempty"`
	Threads   int    `json:"threads"`
	// External says that it is a program, whose allocations are not known.
	External bool `json:"external,omitempty"`
	// Startup is the seconds that it takes to start that program. Its times include them.
	Startup float64 `json:"startup,omitempty"`
	Work    uint64  `json:"work"`
	// Probed says that the core was probed between its slices.
	Probed bool `json:"probed,omitempty"`
	// Anchor is the contender with which it took turns, and Turns says how.
	Anchor string `json:"anchor,omitempty"`
	Turns  string `json:"turns,omitempty"`
	// Doubt is how far its speed-ups may be off, beyond what its samples show, as a fraction.
	Doubt   float64 `json:"doubt,omitempty"`
	Error   string  `json:"error,omitempty"`
	Samples Samples `json:"samples"`
}

// Depths is the nodes at each depth of a tree, from the start cell down.
type Depths struct {
	Kind  string    `json:"kind,omitempty"`
	Case  string    `json:"board"`
	Tree  string    `json:"tree"`
	Nodes []float64 `json:"nodes"`
}

// Timed returns the contenders that have samples.
func (w *Workload) Timed() []*Entry {
	return slices.DeleteFunc(slices.Clone(w.Entries), func(e *Entry) bool { return len(e.Samples) == 0 })
}

// Failures lists what went wrong, once for each contender.
func (r *Run) Failures() []string {
	var failures []string
	seen := map[string]bool{}
	for _, w := range r.Workloads {
		for _, e := range w.Entries {
			if e.Error != "" && !seen[e.Strategy] {
				seen[e.Strategy] = true
				failures = append(failures, e.Strategy+": "+e.Error)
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
