package view

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/runfile"
)

func TestExponentsAndTheSizeOfOvertaking(t *testing.T) {
	run, p := new(runfile.Run), &runfile.Problem{Name: "Sort", Scales: true}
	for _, size := range []float64{1000, 10, 100} {
		w := &runfile.Workload{Name: fmt.Sprint(size), Size: int(size), Problem: p}
		for name, seconds := range map[string]float64{"linear": 300 * size, "square": size * size} {
			w.Entries = append(w.Entries, &runfile.Entry{Strategy: name, Samples: slices.Repeat([]runfile.Sample{{Seconds: seconds}}, 8)})
		}
		run.Workloads = append(run.Workloads, w)
	}
	f := Work(run)
	for _, s := range f.Scalings(p) {
		if want := map[string]float64{"linear": 1, "square": 2}[s.Contender]; math.Abs(s.Exponent-want)+math.Abs(s.Last-want) > 1e-9 {
			t.Errorf("%+v", s)
		}
	}
	if text := f.Text(); !strings.Contains(text, "linear overtakes square at a size of about 300 (") || len(f.Scalings(p)) != 2 {
		t.Error(text)
	}
}

func TestTheRecordHasTheSteadyTimesOfTheTable(t *testing.T) {
	run, err := runfile.Load("testdata/40349b4/run.json")
	if err != nil {
		t.Fatal(err)
	}
	f, steady := Work(run), 0
	for _, s := range f.Standings {
		for _, row := range s.Rows {
			times := f.series(s, row).Values(record.SteadyUnit)
			if steady += len(times); s.Quiet && (slices.Min(times) > 1.001e9*row.Time.Value || slices.Max(times) < 0.999e9*row.Time.Value) {
				t.Errorf("%s on %s takes %v s, and has the steady times %v", row.Strategy, s.Name, row.Time.Value, times)
			}
		}
	}
	var text strings.Builder
	if err := f.writeBenchmarks(&text); err != nil || steady == 0 || strings.Count(text.String(), " steady-ns/op\n") != steady {
		t.Errorf("bench.txt lacks some of the %d steady times: %v", steady, err)
	}
}

func TestACurveSpansOnlyTheCommitsThatHaveItsBenchmark(t *testing.T) {
	curve := Curve{Values: []float64{2, 2, 1, 1}, Added: 1, Removed: 3}
	if got, want := curve.Points(), "30,0 50,0 50,50 70,50"; got != want {
		t.Errorf("the points are %q, want %q", got, want)
	}
}
