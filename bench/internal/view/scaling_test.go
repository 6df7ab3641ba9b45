package view

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

func TestExponentsAndTheSizeOfOvertaking(t *testing.T) {
	run, p := new(record.Run), &record.Problem{Name: "Sort", Scales: true}
	for _, size := range []float64{1000, 10, 100} {
		w := &record.Workload{Name: fmt.Sprint(size), Size: int(size), Problem: p}
		for name, seconds := range map[string]float64{"linear": 300 * size, "square": size * size} {
			w.Entries = append(w.Entries, &record.Entry{Strategy: name, Samples: slices.Repeat([]record.Sample{{Seconds: seconds}}, 8)})
		}
		run.Workloads = append(run.Workloads, w)
	}
	f := stats.FiguresOf(run)
	rows := partsOf(f)[0].scalingTable().Rows
	for _, row := range rows {
		if want := map[string]string{"linear": "1.00", "square": "2.00"}[row[0]]; row[2] != want || row[3] != want {
			t.Errorf("%q", row)
		}
	}
	if text := Run(f).Text(); !strings.Contains(text, "linear overtakes square at a size of about 300 (") || len(rows) != 2 {
		t.Error(text)
	}
}

func TestACurveSpansOnlyTheCommitsThatHaveItsBenchmark(t *testing.T) {
	c := curve{values: []float64{2, 2, 1, 1}, drift: 1, added: 1, removed: 3}
	if got, want := c.Points(), "30,0 50,0 50,50 70,50"; got != want {
		t.Errorf("the points are %q, want %q", got, want)
	}
}
