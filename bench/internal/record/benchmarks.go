package record

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
)

// Escape makes a name safe in a benchmark's name and as a file's.
func Escape(name string) string { return strings.ReplaceAll(url.QueryEscape(name), "+", "%20") }

// BenchmarkName is the name that go test gives a contender, less the word Benchmark.
func (w *Workload) BenchmarkName(e *Entry) string {
	if e.Benchmark != "" {
		return e.Benchmark
	}
	return w.Problem.Title() + "/" + w.Problem.Key + "=" + Escape(w.Name) + "/strategy=" + Escape(e.Strategy)
}

// A Figure is a value in a benchmark's line.
type Figure struct {
	Metric
	Value float64
}

// Figures returns those of a sample that go test does not measure by itself, given the cycles of its call.
func (w *Workload) Figures(e *Entry, s Sample, cycles float64, source CycleSource) (figures []Figure) {
	per, unit := w.Per(e)
	const exactBits = 53 // a metric is a float64
	answer, err := strconv.ParseUint(w.Answer, 10, exactBits)
	switch {
	case w.steps() > 0:
		figures = append(figures, Figure{Metric{Unit: "steps/op", Role: Answer, Exact: true}, per})
	case err == nil:
		figures = append(figures, Figure{Metric{Unit: cmp.Or(w.Problem.Counts, "answer") + "/op", Role: Answer, Exact: true}, float64(answer)})
	}
	if e.Work > 0 {
		figures = append(figures, Figure{Metric{Unit: Escape(w.Unit(e)) + "s/op", Role: Work, Exact: true}, float64(e.Work)})
	}
	unit = Escape(unit)
	if per > 0 && cycles > 0 {
		figures = append(figures, Figure{Metric{Unit: source.Label() + "/" + unit, Role: Cycles}, cycles / per})
	}
	if per > 0 && s.Instructions > 0 {
		figures = append(figures, Figure{Metric{Unit: "instructions/" + unit}, s.Instructions / per})
		figures = append(figures, Figure{Metric{Unit: "branch-misses/" + unit}, s.BranchMisses / per})
	}
	return figures
}

// CycleSource says where the sample's Cycles come from.
func (s Sample) CycleSource() CycleSource {
	if s.GHz == 0 {
		return Counters
	}
	return Estimate
}
