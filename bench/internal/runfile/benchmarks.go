package runfile

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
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
	record.Metric
	Value float64
}

// Figures returns those of a sample that go test does not measure by itself.
func (w *Workload) Figures(e *Entry, s Sample) []Figure {
	var figures []Figure
	add := func(value float64, unit string, role record.Role) {
		figures = append(figures, Figure{record.Metric{Unit: unit, Role: role, Exact: role != record.Other}, value})
	}
	per, unit := w.Per(e)
	answer, err := strconv.ParseUint(w.Answer, 10, 53) // a metric is a float64
	switch {
	case w.steps() > 0:
		add(per, "steps/op", record.Answer)
	case err == nil:
		add(float64(answer), cmp.Or(w.Problem.Counts, "answer")+"/op", record.Answer)
	}
	unit = Escape(unit)
	if e.Work > 0 {
		add(float64(e.Work), Escape(w.Unit(e))+"s/op", record.Work)
	}
	if per > 0 {
		add(s.Cycles/per, host.Label(s.CycleSource())+"/"+unit, record.Other)
	}
	if per > 0 && s.Instructions > 0 {
		add(s.Instructions/per, "instructions/"+unit, record.Other)
		add(s.BranchMisses/per, "branch-misses/"+unit, record.Other)
	}
	return figures
}

// CycleSource says where the sample's cycles come from.
func (s Sample) CycleSource() string {
	if s.GHz == 0 {
		return host.Counters
	}
	return host.Estimate
}
