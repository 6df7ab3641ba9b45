package view

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/gate/gatetest"
	"github.com/tourbench/tourbench/bench/internal/history"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/sampler/samplertest"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/tune"
)

var update = flag.Bool("update", false, "write the golden files again")

func golden(t *testing.T, name, got string) {
	t.Helper()
	file := filepath.Join("testdata", "golden", name)
	if *update {
		if err := os.WriteFile(file, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got != read(t, file) {
		t.Errorf("%s has changed; if that is meant, run the tests with -update. It is now:\n%s", name, got)
	}
}

var longNumber = regexp.MustCompile(`\d+\.\d{7,}(e-?\d+)?`)

// goldenJSON rounds the numbers, since processors differ in their last digits.
func goldenJSON[T any](t *testing.T, name string, data T) {
	t.Helper()
	text, err := json.MarshalIndent(data, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	golden(t, name, longNumber.ReplaceAllStringFunc(string(text), func(number string) string {
		value, _ := strconv.ParseFloat(number, 64) // the pattern lets only numbers through
		return strconv.FormatFloat(value, 'g', 4, 64)
	})+"\n")
}

func TestARun(t *testing.T) {
	f := stats.FiguresOf(load(t, "testdata/format2"))
	golden(t, "run.txt", Run(f).Text())
	golden(t, "brief.txt", Brief(f).Text())
	golden(t, "report.md", Report(f, nil).Markdown())
	golden(t, "explain.txt", Explanation(f, []string{"naive", "bytegrid", "bitboard", "iterative"}).Text())
	golden(t, "profile.txt", filepath.ToSlash(Profiles(&record.Run{Profiles: f.Profiles[:1]}, "out").Text()))

	packages := stats.FiguresOf(load(t, "testdata/51e68e6/package"))
	golden(t, "package.txt", Run(packages).Text())
	goldenJSON(t, "package.json", RunData(packages, "out"))
}

func comparison(t *testing.T) *gate.Comparison {
	t.Helper()
	before, after := samplertest.Many(7, samplertest.Benchmark{Call: 1e-4, Luck: 0.005}), samplertest.Many(7, samplertest.Benchmark{Call: 1e-4})
	after[1].Call, after[2].Call, after[2].Allocs, after[3].Call = 1.1e-4, 2e-4, 3, 0.5e-4
	after[4].Luck, after[4].HasNoLoop = 0.4, true
	after[5].Fault = &sampler.Fault{Message: hostile}
	r := gatetest.New(1, before, after)
	r.OutOfReach = []string{"Row6"}
	sides, err := r.Pair(t.Context(), "old", "new")
	if err != nil {
		t.Fatal(err)
	}
	c, err := gate.Measure(t.Context(), sides, r.Options())
	if err != nil {
		t.Fatal(err)
	}
	lines := []record.LineChange{{Place: "a.go:7", Source: "sum += x", Old: 10, New: 30}, {Place: "a.go:9", Source: "n++", Old: 20, New: 1}}
	c.Explanations = []gate.Explanation{
		{Name: "Row2", Time: 2, IsWorse: true, Difference: profile.Difference{Statements: [2]float64{50, 100}, Counted: lines}},
		{Name: "Row3", Time: 0.5, Difference: profile.Difference{Statements: [2]float64{100, 80}, Counted: lines}},
	}
	return c
}

func TestAComparison(t *testing.T) {
	c := comparison(t)
	golden(t, "compare.txt", Comparison(c, false).Text())
	golden(t, "compare.md", Comparison(c, true).Markdown())
	goldenJSON(t, "compare.json", ComparisonData(c))
}

func someHistory(t *testing.T) *history.History {
	t.Helper()
	r := gatetest.New(1, nil, nil)
	var commits []record.Commit
	for i, cost := range []struct{ time, allocs float64 }{{1, 100}, {1.04, 104}, {}, {1.196, 104}, {1.242, 105}, {1.288, 105}} {
		commits = append(commits, record.Commit{Hash: "c" + strconv.Itoa(i), Subject: "change " + strconv.Itoa(i)})
		if cost.time > 0 {
			r.Revisions[commits[i].Hash] = []samplertest.Benchmark{{Name: "Work", Call: cost.time * 1e-3, Allocs: cost.allocs}, {Name: "Still", Call: 1e-3}}
		}
	}
	commits[3].Subject = hostile
	w := history.Walk{Options: r.Options(), Steps: r, Ends: r, Measured: new(record.Measurements), Save: func() error { return nil }}
	w.CountThreshold = history.CountThreshold
	h, err := w.Run(t.Context(), commits)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func TestAHistory(t *testing.T) {
	h := someHistory(t)
	golden(t, "history.txt", History(h, false).Text())
	golden(t, "history.md", History(h, true).Markdown())
	goldenJSON(t, "history.json", HistoryData(h))
}

func TestATuning(t *testing.T) {
	leader := &tune.Trial{Name: "GOGC=400", Speedup: stats.Estimate{Value: 1.2, Low: 1.1, High: 1.3}}
	r := &tune.Report{
		Name: "naive", Workload: "5x6", Seconds: 0.18, Leader: leader, Rounds: 9, Commands: []string{"GOGC=400 bin/bench run"},
		Trials: []*tune.Trial{leader, {Name: "GOAMD64=v4", Failure: errors.New("illegal instruction")}, {Name: "profile-guided"}},
		Lines:  []tune.Line{{HotLine: record.HotLine{File: "a.go", Line: 7, Share: 0.5, Source: "x[i]++"}, BoundsChecks: 1}},
	}
	text := ""
	for _, r.Finding = range []stats.Finding{
		{Ratio: stats.Estimate{Value: 0.8, Low: 0.7, High: 0.9}, Verdict: record.Better},
		{Ratio: stats.Estimate{Value: 1, Low: 0.99, High: 1.01}, Verdict: record.Same},
		{Ratio: stats.Unbounded(0.9), Verdict: record.Undecided},
	} {
		text += Tuning(r).Text() + "\n"
	}
	golden(t, "tune.txt", text)
}

func TestAReasonFollowsFromTheFigures(t *testing.T) {
	cheap := record.Explanation{Cycles: 10, Mispredicted: new(3.0), Instructions: 40}
	for want, dear := range map[string]record.Explanation{
		"Allocation and collection take 90%":                                  {Cycles: 110, Allocating: 90},
		"take 40% of those, and its own code":                                 {Cycles: 110, Allocating: 40},
		"cannot tell mispredictions":                                          {Cycles: 12},
		"branches take an estimated 75%":                                      {Cycles: 14, Mispredicted: new(6.0)},
		"mispredictions cost an estimated 1.00 cycles less.*must wait longer": {Cycles: 12, Mispredicted: new(2.0), Instructions: 35},
		`take little.*60.0 instructions against 40.0\.`:                       {Cycles: 14, Mispredicted: new(4.0), Instructions: 60},
	} {
		if got := cause(dear, cheap); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}
