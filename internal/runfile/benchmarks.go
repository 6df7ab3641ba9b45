package runfile

import (
	"fmt"
	"io"
	"math"
	"net/url"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/meter"
)

// Escape makes a name safe in a benchmark's name and as a file's.
func Escape(name string) string { return strings.ReplaceAll(url.QueryEscape(name), "+", "%20") }

// BenchmarkName is the name that go test gives a contender, less the word Benchmark.
func (w *Workload) BenchmarkName(strategy string) string {
	prefix := "Tour/board="
	if w.Kind == Walk {
		prefix = "Walk/walk="
	}
	return prefix + Escape(w.Name) + "/strategy=" + Escape(strategy)
}

// Unit names the work of an entry.
func (w *Workload) Unit(e *Entry) string {
	if w.Kind == Walk {
		return "square"
	}
	return tour.Tree(e.Tree).Unit()
}

// Per returns what an entry's cycles are divided by: its work, or the steps of a walk. It may be 0.
func (w *Workload) Per(e *Entry) (count float64, unit string) {
	if w.Kind == Walk {
		terms, _ := strconv.ParseFloat(w.Answer, 64)
		return max(0, terms-1), "step"
	}
	return float64(e.Work), w.Unit(e)
}

// A Metric is a figure in a benchmark's line.
type Metric struct {
	Value float64
	Unit  string
}

// Metrics returns the figures of a sample that go test does not measure by itself.
func (w *Workload) Metrics(e *Entry, s Sample, cycleSource string) []Metric {
	var metrics []Metric
	per, unit := w.Per(e)
	if w.Kind == Walk {
		metrics = append(metrics, Metric{per, "steps/op"})
	} else if tours, err := strconv.ParseUint(w.Answer, 10, 53); err == nil { // a metric is a float64
		metrics = append(metrics, Metric{float64(tours), "tours/op"})
	}
	if e.Work > 0 {
		metrics = append(metrics, Metric{float64(e.Work), w.Unit(e) + "s/op"})
	}
	if per > 0 {
		metrics = append(metrics, Metric{s.Cycles / per, meter.Label(cycleSource) + "/" + unit})
		if s.Instructions > 0 {
			metrics = append(metrics, Metric{s.Instructions / per, "instructions/" + unit}, Metric{s.BranchMisses / per, "branch-misses/" + unit})
		}
	}
	return metrics
}

// writeBenchmarks writes the Go benchmark format, in the order in which the rounds ran.
func (r *Run) writeBenchmarks(out io.Writer) error {
	m := r.Machine
	header := fmt.Sprintf("goos: %s\ngoarch: %s\npkg: github.com/tourbench/tourbench/bench\ncpu: %s\n", m.OS, m.Arch, m.CPU)
	if r.Partial {
		header += "partial: true\n"
	}
	for _, unit := range []string{"tours", "recursions", "updates", "steps", "squares"} {
		header += "Unit " + unit + "/op assume=exact\n"
	}
	for _, w := range r.Workloads {
		for _, e := range w.Entries {
			if e.Error != "" && !e.Control {
				header += "--- FAIL: Benchmark" + w.BenchmarkName(e.Strategy) + "\n"
			}
		}
	}
	_, err := io.WriteString(out, header)
	for round := 0; round < r.Rounds && err == nil; round++ {
		var lines strings.Builder
		for _, w := range r.Workloads {
			for _, e := range w.Timed() {
				s := e.Samples[round]
				metrics := append([]Metric{{s.Seconds * 1e9, "ns/op"}}, w.Metrics(e, s, m.CycleSource)...)
				if !e.External {
					metrics = append(metrics, Metric{s.Bytes, "B/op"}, Metric{s.Allocs, "allocs/op"})
				}
				// Like go test, end the name with the threads, so that a name such as v-2 stays whole.
				fmt.Fprintf(&lines, "Benchmark%s-%d\t%d", w.BenchmarkName(e.Strategy), e.Threads, s.Calls)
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
