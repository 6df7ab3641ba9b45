package history

import (
	"math"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// A History is the commits of a range, the oldest first, and a row for each benchmark and unit.
type History struct {
	Commits     []record.Commit
	Rows        []*Row
	Ends        record.Ends
	Threshold   float64
	Interrupted bool
}

// A Row is the story of one benchmark in one unit. Its Total has no Verdict if the ends could not be compared.
type Row struct {
	Name string `json:"name"`
	record.Total
	Steps []PlacedStep `json:"steps"`
	Marks []PlacedMark `json:"marks,omitempty"`
}

// A PlacedStep is a step with its commit.
type PlacedStep struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
	record.Step
	// At is its place among the commits.
	At int `json:"-"`
}

// A PlacedMark is a mark with its commit.
type PlacedMark struct {
	Commit string          `json:"commit"`
	Kind   record.MarkKind `json:"kind"`
	// At is its place among the commits.
	At int `json:"-"`
}

// HasEnds reports whether the two ends were compared.
func (r *Row) HasEnds() bool { return r.Verdict != "" }

// Moved reports whether its ends differ, or it has steps.
func (r *Row) Moved() bool { return r.Verdict.IsDifference() || len(r.Steps) > 0 }

// Size is how far the row moved from end to end, or else in all its steps or the largest of them, as a logarithm.
func (r *Row) Size() (largest float64) {
	size := func(ratio float64) float64 { return math.Abs(math.Log(ratio)) }
	if r.Verdict.IsDifference() {
		return size(stats.Stored(r.Change).Value)
	}
	together := 1.0
	for _, step := range r.Steps {
		together *= stats.Stored(step.Change).Value
		largest = max(largest, size(stats.Stored(step.Change).Value))
	}
	return max(largest, size(together))
}

// Drift is the part of the change from end to end that no step accounts for. It is 1 unless that is real and past the threshold.
func (h *History) Drift(r *Row) float64 {
	rest := stats.Stored(r.Change)
	for _, step := range r.Steps {
		rest = rest.OverIndependent(stats.Stored(step.Change))
	}
	threshold := h.Threshold
	if r.Unit == record.AllocsUnit || r.Unit == record.BytesUnit {
		threshold = CountThreshold
	}
	isReal := rest.Low > 1 || rest.High < 1
	isPastThreshold := math.Abs(math.Log(rest.Value)) > math.Log1p(threshold)
	if !r.HasEnds() || !isReal || !isPastThreshold || math.IsInf(rest.Value, 0) {
		return 1
	}
	return rest.Value
}

// Values returns the row's value after each commit, as far as its steps show. Nobody knows where any drift lies.
func (h *History) Values(r *Row) []float64 {
	start := r.Old
	if !r.HasEnds() && len(r.Steps) > 0 {
		start = r.Steps[0].Old
	}
	values := slices.Repeat([]float64{start}, len(h.Commits))
	for _, step := range r.Steps {
		after := step.New
		if r.Unit == record.TimeUnit { // the machine may have been slower or faster then
			after = values[step.At] * stats.Stored(step.Change).Value
		}
		for at := step.At; at < len(values); at++ {
			values[at] = after
		}
	}
	return values
}

func (h *History) gatherRows() {
	h.Rows = []*Row{}
	rows := map[record.Key]*Row{}
	rowOf := func(key record.Key) *Row {
		if rows[key] == nil {
			rows[key] = &Row{Total: record.Total{Key: key}, Steps: []PlacedStep{}}
			h.Rows = append(h.Rows, rows[key])
		}
		return rows[key]
	}
	for _, total := range h.Ends.Totals {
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
			isCovered := func(row *Row) bool { return mark.Covers(row.Package, row.Benchmark) }
			if !slices.ContainsFunc(h.Rows, isCovered) {
				rowOf(record.Key{Package: mark.Package, Benchmark: mark.Name, Unit: record.TimeUnit})
			}
			for _, row := range h.Rows {
				if isCovered(row) {
					row.Marks = append(row.Marks, PlacedMark{commit.Hash, mark.Kind, at})
				}
			}
		}
	}
	ids := make([]record.ID, len(h.Rows))
	for i, row := range h.Rows {
		ids[i] = record.ID{Package: row.Package, Name: row.Benchmark, Procs: row.Procs}
	}
	labels := gate.Labels(ids)
	for i, row := range h.Rows {
		row.Name = labels[ids[i]]
	}
}
