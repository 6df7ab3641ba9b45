package runfile

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/meter"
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

// A Metric is a figure in a benchmark's line.
type Metric struct {
	Value float64
	Unit  string
}

// Metrics returns the figures of a sample that go test does not measure by itself.
func (w *Workload) Metrics(e *Entry, s Sample) []Metric {
	var metrics []Metric
	per, unit := w.Per(e)
	answer, err := strconv.ParseUint(w.Answer, 10, 53) // a metric is a float64
	switch {
	case w.steps() > 0:
		metrics = append(metrics, Metric{per, "steps/op"})
	case err == nil:
		metrics = append(metrics, Metric{float64(answer), cmp.Or(w.Problem.Counts, "answer") + "/op"})
	}
	unit = Escape(unit)
	if e.Work > 0 {
		metrics = append(metrics, Metric{float64(e.Work), Escape(w.Unit(e)) + "s/op"})
	}
	if per > 0 {
		metrics = append(metrics, Metric{s.Cycles / per, meter.Label(s.CycleSource()) + "/" + unit})
		if s.Instructions > 0 {
			metrics = append(metrics, Metric{s.Instructions / per, "instructions/" + unit}, Metric{s.BranchMisses / per, "branch-misses/" + unit})
		}
	}
	return metrics
}

// WriteBenchmarks writes the Go benchmark format, in the order in which the rounds ran.
func (r *Run) WriteBenchmarks(out io.Writer) error {
	m := r.Machine
	pkg := cmp.Or(r.Package, "github.com/tourbench/tourbench/bench")
	header := fmt.Sprintf("goos: %s\ngoarch: %s\npkg: %s\ncpu: %s\n", m.OS, m.Arch, pkg, m.CPU)
	if r.Partial {
		header += "partial: true\n"
	}
	for _, unit := range r.exactUnits() {
		header += "Unit " + unit + " assume=exact\n"
	}
	for _, w := range r.Workloads {
		for _, e := range w.Entries {
			if e.Error != "" && !e.Control {
				header += "--- FAIL: Benchmark" + w.BenchmarkName(e) + "\n"
			}
		}
	}
	_, err := io.WriteString(out, header)
	for round := 0; round < r.Rounds && err == nil; round++ {
		var lines strings.Builder
		for _, w := range r.Workloads {
			for _, e := range w.Timed() {
				s := e.Samples[round]
				metrics := append([]Metric{{s.Seconds * 1e9, "ns/op"}}, w.Metrics(e, s)...)
				if !e.External {
					metrics = append(metrics, Metric{s.Bytes, "B/op"}, Metric{s.Allocs, "allocs/op"})
				}
				// Like go test, end the name with the threads, so that a name such as v-2 stays whole.
				fmt.Fprintf(&lines, "Benchmark%s-%d\t%d", w.BenchmarkName(e), e.Threads, s.Calls)
				for _, metric := range metrics {
					fmt.Fprintf(&lines, "\t%s %s", strconv.FormatFloat(math.Round(metric.Value*1000)/1000, 'f', -1, 64), metric.Unit)
				}
				lines.WriteString("\n")
			}
		}
		_, err = io.WriteString(out, lines.String())
	}
	return err
}

// exactUnits are the metrics that are counts.
func (r *Run) exactUnits() []string {
	var units []string
	for _, w := range r.Workloads {
		for _, e := range w.Timed() {
			for _, metric := range w.Metrics(e, e.Samples[0]) {
				if strings.HasSuffix(metric.Unit, "/op") && !slices.Contains(units, metric.Unit) {
					units = append(units, metric.Unit)
				}
			}
		}
	}
	return units
}

// CycleSource says where the sample's cycles come from.
func (s Sample) CycleSource() string {
	if s.GHz == 0 {
		return meter.Counters
	}
	return meter.Estimate
}
