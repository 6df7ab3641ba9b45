package record

import "strings"

// Measurements are what bench history has found so far.
type Measurements struct {
	// Settings are the choices that decide what is measured, and what is a step.
	Settings map[string]string `json:"settings"`
	Commits  []Commit          `json:"commits"`
	Ends     Ends              `json:"ends"`
}

// A Commit is one commit, and what it did to the one that it was measured against.
type Commit struct {
	Hash    string `json:"commit"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
	// Base is the last commit before it that builds.
	Base string `json:"base,omitempty"`
	// Failure says why it does not build.
	Failure string `json:"error,omitempty"`
	// Reached lists the benchmarks that were timed.
	Reached []string `json:"reached,omitempty"`
	Marks   []Mark   `json:"marks,omitempty"`
	Steps   []Step   `json:"steps,omitempty"`
	// IsIncomplete says that a benchmark failed on either side, perhaps through the machine's fault.
	IsIncomplete bool `json:"incomplete,omitempty"`
}

// A MarkKind is something that happened to a benchmark, and not to the code that it measures.
type MarkKind string

// The kinds of mark.
const (
	Added   MarkKind = "added"
	Removed MarkKind = "removed"
	Edited  MarkKind = "edited"
	Failed  MarkKind = "failed"
)

// A Mark holds for a benchmark and all those below it.
type Mark struct {
	Package string   `json:"package"`
	Name    string   `json:"name"`
	Kind    MarkKind `json:"kind"`
}

// Covers reports whether it holds for a benchmark.
func (m Mark) Covers(pkg, name string) bool {
	return m.Package == pkg && strings.HasPrefix(name+"/", m.Name+"/")
}

// A Key is one benchmark in one unit.
type Key struct {
	Package   string `json:"package"`
	Benchmark string `json:"benchmark"`
	Procs     int    `json:"procs,omitempty"`
	Unit      string `json:"unit"`
}

// A Change is a value before and after. A figure of the ratio is nil if it is missing or infinite.
type Change struct {
	Ratio *float64 `json:"ratio"`
	Low   *float64 `json:"low"`
	High  *float64 `json:"high"`
	Old   float64  `json:"old"`
	New   float64  `json:"new"`
}

// A Step is a real change at one commit.
type Step struct {
	Key
	Change
	// Counted is what its lines count: statements or allocations.
	Counted string       `json:"counted,omitempty"`
	Lines   []LineChange `json:"lines,omitempty"`
}

// Ends are the first and the last commit that build, measured against each other.
type Ends struct {
	From     string   `json:"from"`
	To       string   `json:"to"`
	Totals   []Total  `json:"totals"`
	Warnings []string `json:"warnings,omitempty"`
	// IsIncomplete says that a benchmark failed on either side.
	IsIncomplete bool `json:"incomplete,omitempty"`
}

// A Total is the change from end to end.
type Total struct {
	Key
	Change
	Verdict Verdict `json:"verdict"`
}
