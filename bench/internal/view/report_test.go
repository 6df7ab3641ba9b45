package view

import (
	"encoding/csv"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/tourbench/tourbench/bench/internal/runfile"
)

// storedRun was written by the first release. Every later one must open it whole.
const storedRun = "testdata/format1/run.json"

const hostile = `=a</script><img src=x onerror=alert(1)> |"/..` + "\nBenchmarkX 1 1 ns/op"

// hostileRun is the stored run, with one strategy under a name that means something in every format.
func hostileRun(t *testing.T) (run *runfile.Run, dir string) {
	t.Helper()
	run, err := runfile.Load(storedRun)
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range run.Workloads {
		for _, e := range w.Entries {
			e.Strategy = strings.Replace(e.Strategy, "lookahead", hostile, 1)
		}
	}
	for i := range run.Profiles {
		run.Profiles[i].Strategy = strings.Replace(run.Profiles[i].Strategy, "lookahead", hostile, 1)
	}
	dir = t.TempDir()
	if err := errors.Join(Save(dir, run), Write(dir, run, run)); err != nil {
		t.Fatal(err)
	}
	return run, dir
}

func read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestStoredRunOpensWhole(t *testing.T) {
	run, err := runfile.Load(storedRun)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := run.Save(dir); err != nil || read(t, dir, runfile.JSONName) != read(t, storedRun) {
		t.Errorf("saving the run again changed it: %v", err)
	}
	for _, want := range []string{"10x4: 28,249 tours", "1,078,928", "QSCGZ (historical)", "18.8x fewer, 31.8x cheaper", "A336402: 519 terms", "process start-up"} {
		if !strings.Contains(Work(run).Text(), want) {
			t.Errorf("the table lacks %q", want)
		}
	}
}

func TestTheRunOfTheSecondReleaseOpensWhole(t *testing.T) {
	const stored = "testdata/40349b4/run.json"
	run, err := runfile.Load(stored)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := run.Save(dir); err != nil || read(t, dir, runfile.JSONName) != read(t, stored) {
		t.Errorf("saving the run again changed it: %v", err)
	}
	// The figures are those that the release printed.
	for _, want := range []string{"18.8 ms", "77.7 µs", "150 µs", "706 µs", "874 times as fast as naive (803 to 940)", "shared one core"} {
		if !strings.Contains(Work(run).Text(), want) {
			t.Errorf("the table lacks %q", want)
		}
	}
}

func TestDamagedRunsGetAClearMessage(t *testing.T) {
	whole := read(t, storedRun)
	for text, want := range map[string]string{
		whole[:len(whole)/2]: "truncated",
		"":                   "empty",
		"[]":                 "not a run",
		`{"format": 2, "rounds": "of another kind"}`:          "newer",
		`{"format": 1, "workloads": [null]}`:                  "damaged",
		strings.Replace(whole, `"rounds":6`, `"rounds":7`, 1): "a sample for each round",
	} {
		if _, err := runfile.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %s", text, err, want)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	run, dir := hostileRun(t)
	for _, name := range []string{runfile.HTMLName, runfile.MarkdownName} {
		if page := read(t, dir, name); strings.Contains(page, "<img") || !strings.Contains(page, "&lt;img") {
			t.Errorf("%s has the name as markup, or not at all", name)
		}
	}
	records, err := csv.NewReader(strings.NewReader(read(t, dir, runfile.CSVName))).ReadAll()
	if err != nil || !slices.ContainsFunc(records, func(r []string) bool { return strings.HasPrefix(r[2], "'=a<") }) {
		t.Errorf("the CSV has the name as a formula, or not at all: %v", err)
	}
	lines, want := 0, 0
	for reader := benchfmt.NewReader(strings.NewReader(read(t, dir, runfile.BenchName)), ""); reader.Scan(); {
		if result, ok := reader.Result().(*benchfmt.Result); ok && strings.Count(result.Name.String(), "/") == 2 {
			lines++
		}
	}
	for _, w := range run.Workloads {
		want += run.Rounds * len(w.Timed())
	}
	if graphs, _ := os.ReadDir(filepath.Join(dir, runfile.ProfilesName)); lines != want || len(graphs) != len(run.Profiles) {
		t.Errorf("bench.txt has %d results, want %d; there are %d flame graphs, want %d", lines, want, len(graphs), len(run.Profiles))
	}
}

func TestNothingInsideTheNoiseIsADifference(t *testing.T) {
	entry := func(name string, work uint64, seconds float64) *runfile.Entry {
		return &runfile.Entry{Strategy: name, Work: work, Samples: slices.Repeat([]runfile.Sample{{Seconds: seconds}}, 8)}
	}
	a, b, c, again := entry("a", 100, 12), entry("b", 100, 11), entry("c", 50, 2), entry("a", 100, 10)
	again.Control = true
	s := newStandings(&runfile.Workload{Problem: new(runfile.Problem), Entries: []*runfile.Entry{a, b, c, again}}, 0)
	small, large := s.Row("b").Speedup, s.Row("c").Speedup
	if small.String() != "~1.09x" || large.String() != "6.00x" || large.Why() != "2.00x fewer, 3.00x cheaper" {
		t.Errorf("%v, and %v = %s", small, large, large.Why())
	}
}

func FuzzRunFile(f *testing.F) {
	f.Add(`{"format":1}`)
	f.Add(`{"format":1,"rounds":1,"workloads":[` +
		`{"kind":"tour","name":"10x4","side":2,"answer":"2","entries":[{"strategy":"a","work":3,"samples":[{"seconds":1,"cycles":9}]},{"strategy":"a","control":true,"samples":[{"seconds":2}]}]},` +
		`{"kind":"tour","side":3,"entries":[{"strategy":"a","samples":[{"seconds":1}]},{"error":"x"}]},{"kind":"walk","answer":"1"}],` +
		`"depths":[{"nodes":[1,2]}],"profiles":[{"kind":"cpu","root":{"children":[{}]}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if run, err := runfile.Parse(text); err == nil {
			shown := Work(run)
			err := errors.Join(shown.writePage(io.Discard, nil), shown.writeCSV(io.Discard))
			if err != nil || shown.Text() == "" || shown.Brief() == "" || shown.markdown() == "" {
				t.Errorf("a run that was accepted cannot be shown: %v", err)
			}
		}
	})
}

func TestWithoutQuietTheTimeIsCPUTime(t *testing.T) {
	e := &runfile.Entry{Strategy: "search", Method: runfile.Sliced}
	for _, wall := range []float64{1, 3, 2, 5, 4, 2} {
		e.Samples = append(e.Samples, runfile.Sample{Seconds: wall, CPUSeconds: 1, Cycles: 2e9, GHz: 2})
	}
	s := newStandings(&runfile.Workload{Problem: new(runfile.Problem), Entries: []*runfile.Entry{e}}, 0)
	if row := s.Rows[0]; !s.NeverQuiet || row.Time.Value != 1 || row.Spread() != 0 || row.Typical != 2.5 {
		t.Errorf("the time is %+v, and the typical one %v", row.Time, row.Typical)
	}
}
