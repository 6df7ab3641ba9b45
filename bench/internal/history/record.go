package history

import (
	"cmp"
	"math"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/view"
)

// A Commit is one commit, and what it did to the one that it was measured against.
type Commit struct {
	Hash    string   `json:"commit"`
	Date    string   `json:"date"`
	Subject string   `json:"subject"`
	Base    string   `json:"base,omitempty"`    // the last commit before it that builds
	Failure string   `json:"error,omitempty"`   // why it does not build
	Reached []string `json:"reached,omitempty"` // the benchmarks that were timed
	Marks   []Mark   `json:"marks,omitempty"`
	Steps   []Step   `json:"steps,omitempty"`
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

// A Key is one benchmark in one unit.
type Key struct {
	Package   string `json:"package"`
	Benchmark string `json:"benchmark"`
	Procs     int    `json:"procs,omitempty"`
	Unit      string `json:"unit"`
}

func keyOf(row *gate.Row) Key { return Key{row.ID.Package, row.ID.Name, row.ID.Procs, row.Unit} }

// A Ratio is new over old. A figure is null if it is missing or infinite.
type Ratio struct {
	Value *float64 `json:"ratio"`
	Low   *float64 `json:"low"`
	High  *float64 `json:"high"`
}

func ratioOf(row *gate.Row) Ratio {
	e := row.Ratio
	if row.Unchanged != "" {
		e = stats.Exactly(1)
	}
	return Ratio{view.Finite(e.Value), view.Finite(e.Low), view.Finite(e.High)}
}

// estimate is for a ratio that was measured.
func (r Ratio) estimate() stats.Estimate {
	figure := func(value *float64) float64 { return *cmp.Or(value, new(math.Inf(1))) }
	return stats.Estimate{Value: figure(r.Value), Low: figure(r.Low), High: figure(r.High)}
}

// A Step is a real change past the threshold at one commit.
type Step struct {
	Key
	Ratio
	Old     float64          `json:"old"`
	New     float64          `json:"new"`
	Counted string           `json:"counted,omitempty"` // on its lines: statements or allocations
	Lines   []profile.Change `json:"lines,omitempty"`
}

// Ends are the first and the last commit that build, measured against each other.
type Ends struct {
	From     string   `json:"from"`
	To       string   `json:"to"`
	Totals   []Total  `json:"totals"`
	Warnings []string `json:"warnings,omitempty"`
}

// A Total is the change from end to end.
type Total struct {
	Key
	Ratio
	Old     float64       `json:"old"`
	New     float64       `json:"new"`
	Verdict stats.Verdict `json:"verdict"`
}

// A History is the commits of a range, the oldest first, and a row for each benchmark and unit.
type History struct {
	Commits     []Commit
	Rows        []*Row
	Interrupted bool

	ends      Ends
	threshold float64
}

// A Row is the story of one benchmark in one unit.
type Row struct {
	Name string `json:"name"`
	Total
	Steps []PlacedStep `json:"steps"`
	Marks []PlacedMark `json:"marks,omitempty"`
}

// A PlacedStep is a step with its commit.
type PlacedStep struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
	Step
	at int // among the commits
}

// A PlacedMark is a mark with its commit.
type PlacedMark struct {
	Commit string   `json:"commit"`
	Kind   MarkKind `json:"kind"`
	at     int
}

func (r *Row) hasEnds() bool { return r.Verdict != "" }

func (r *Row) endsDiffer() bool { return r.Verdict == stats.Better || r.Verdict == stats.Worse }

func (r *Row) moved() bool { return r.endsDiffer() || len(r.Steps) > 0 }

// size is how far the row moved from end to end, or else in all its steps or the largest of them.
func (r *Row) size() (largest float64) {
	if r.endsDiffer() {
		return size(r.estimate().Value)
	}
	together := 1.0
	for _, step := range r.Steps {
		together *= step.estimate().Value
		largest = max(largest, size(step.estimate().Value))
	}
	return max(largest, size(together))
}

func (h *History) gatherRows() {
	h.Rows = []*Row{}
	rows := map[Key]*Row{}
	rowOf := func(key Key) *Row {
		if rows[key] == nil {
			rows[key] = &Row{Total: Total{Key: key}, Steps: []PlacedStep{}}
			h.Rows = append(h.Rows, rows[key])
		}
		return rows[key]
	}
	for _, total := range h.ends.Totals {
		rowOf(total.Key).Total = total
	}
	for at, commit := range h.Commits {
		for _, step := range commit.Steps {
			row := rowOf(step.Key)
			row.Steps = append(row.Steps, PlacedStep{commit.Hash, commit.Subject, step, at})
		}
	}
	for at, commit := range h.Commits {
		for _, mark := range commit.Marks {
			isCovered := func(row *Row) bool { return mark.covers(row.Package, row.Benchmark) }
			if !slices.ContainsFunc(h.Rows, isCovered) {
				rowOf(Key{Package: mark.Package, Benchmark: mark.Name, Unit: record.TimeUnit})
			}
			for _, row := range h.Rows {
				if isCovered(row) {
					row.Marks = append(row.Marks, PlacedMark{commit.Hash, mark.Kind, at})
				}
			}
		}
	}
	var ids []record.ID
	for _, row := range h.Rows {
		ids = append(ids, row.id())
	}
	labels := gate.Labels(ids)
	for _, row := range h.Rows {
		row.Name = labels[row.id()]
	}
}

func (k Key) id() record.ID { return record.ID{Package: k.Package, Name: k.Benchmark, Procs: k.Procs} }

// A benchmark is the rows of one name.
type benchmark []*Row

// benchmarks groups the rows, with those whose time moved most first.
func (h *History) benchmarks() (all []benchmark) {
	places := map[string]int{}
	for _, row := range h.Rows {
		if _, known := places[row.Name]; !known {
			places[row.Name] = len(all)
			all = append(all, nil)
		}
		all[places[row.Name]] = append(all[places[row.Name]], row)
	}
	slices.SortStableFunc(all, func(a, b benchmark) int {
		return cmp.Or(cmp.Compare(b.in(record.TimeUnit).size(), a.in(record.TimeUnit).size()), cmp.Compare(b.size(), a.size()))
	})
	return all
}

// in returns the row of a unit, or an empty one.
func (b benchmark) in(unit string) *Row {
	if at := slices.IndexFunc(b, func(r *Row) bool { return r.Unit == unit }); at >= 0 {
		return b[at]
	}
	return new(Row)
}

func (b benchmark) moved() bool { return slices.ContainsFunc(b, (*Row).moved) }

func (b benchmark) size() (largest float64) {
	for _, row := range b {
		largest = max(largest, row.size())
	}
	return largest
}
