package view

import (
	"encoding/csv"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/internal/human"
)

// storedRun was written by the first release. Every later one must open it whole.
const storedRun = "testdata/format1/run.json"

const hostile = `=a</script><img src=x onerror=alert(1)> |"/..` + "\nBenchmarkX 1 1 ns/op"

// hostileRun is the stored run, with one strategy under a name that means something in every format.
func hostileRun(t *testing.T) (run *record.Run, dir string) {
	t.Helper()
	run, err := store.Load(storedRun)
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
	folder := &Folder{Dir: dir}
	if err := errors.Join(folder.Reserve(), folder.Finish(run), folder.WriteReport(run, run)); err != nil {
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

func load(t testing.TB, path string) *record.Run {
	t.Helper()
	run, err := store.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestTheRunsOfEveryReleaseOpenWhole(t *testing.T) {
	for dir, wanted := range map[string][]string{
		"format1":         {"10x4: 28,249 tours", "1,078,928", "QSCGZ (historical)", "A336402: 519 terms", "of start-up"},
		"40349b4":         {"5x5: 824 tours", "153,745", "A336402: 519 terms"},
		"51e68e6/run":     {"5x5: 824 tours", "153,745", "A336402: 519 terms"},
		"51e68e6/package": {"answers not verified"},
		"format2":         {"5x6: 3,501 tours"},
	} {
		run, again := load(t, filepath.Join("testdata", dir)), t.TempDir()
		if err := store.Save(again, run); err != nil {
			t.Fatal(err)
		}
		text := Run(stats.FiguresOf(run)).Text()
		if text != Run(stats.FiguresOf(load(t, again))).Text() || len(run.Profiles) == 0 {
			t.Errorf("%s: saving the run again changed it, or it has no profiles", dir)
		}
		for _, want := range wanted {
			if !strings.Contains(text, want) {
				t.Errorf("%s lacks %q", dir, want)
			}
		}
	}
}

func TestTheSamplesOfAReleaseAreThoseOfItsOwnText(t *testing.T) {
	for _, dir := range []string{"testdata/40349b4", "testdata/51e68e6/run"} {
		then := store.ReadText(read(t, dir, store.BenchName)).Series
		now := stats.FiguresOf(load(t, dir)).Series().Series
		if len(now) != len(then) {
			t.Fatalf("%s had %d benchmarks, and has %d", dir, len(then), len(now))
		}
		for i, s := range now {
			got, want := stats.Median(s.Samples.Values(record.AllocsMetric)), stats.Median(then[i].Samples.Values(record.AllocsMetric))
			if _, hasAllocs := s.Metric(record.AllocsUnit); s.Name != then[i].Name || hasAllocs && math.Abs(got-want) > 1 {
				t.Errorf("%s had %s with %v allocations, and has %s with %v", dir, then[i].Name, want, s.Name, got)
			}
		}
	}
}

func TestTheHeadlinesAreTheRowsOfTheBrief(t *testing.T) {
	run := load(t, "../../../results/default") // which has every kind of table
	f := stats.FiguresOf(run)
	var headlines, printed []string
	for _, table := range f.Tables {
		for _, row := range table.Rows {
			if slices.Contains(Headlines(run), row.Entry) {
				headlines = append(headlines, row.Strategy+" "+human.Seconds(row.Time.Value))
			}
		}
	}
	for _, row := range regexp.MustCompile(`(?m)^  (\S+) .*  ([\d.]+ \S*s) +\S+%`).FindAllStringSubmatch(Brief(f).Text(), -1) {
		printed = append(printed, row[1]+" "+row[2])
	}
	slices.Sort(headlines)
	slices.Sort(printed)
	if len(headlines) == 0 || !slices.Equal(headlines, slices.Compact(printed)) {
		t.Errorf("the headlines are %q, and the brief has %q", headlines, printed)
	}
}

func TestAFigureIsTheSameInTheTableAndInTheText(t *testing.T) {
	f := stats.FiguresOf(load(t, "testdata/format2"))
	var text strings.Builder
	if err := store.WriteText(&text, f.Series()); err != nil {
		t.Fatal(err)
	}
	values := map[string][]float64{}
	for reader := benchfmt.NewReader(strings.NewReader(text.String()), ""); reader.Scan(); {
		if result, ok := reader.Result().(*benchfmt.Result); ok && strings.Contains(result.Name.String(), "board=5x6/strategy=pruned") {
			for _, v := range result.Values {
				values[v.Unit] = append(values[v.Unit], v.Value)
			}
		}
	}
	row := f.Of("5x6").Row("pruned")
	for unit, want := range map[string]float64{"sec/op": row.Time.Value, "est-cycles/recursion": row.Cycles.Value, "tours/op": 3501} {
		if got := stats.Median(values[unit]); math.Abs(got/want-1) > 1e-3 {
			t.Errorf("%s is %v in the table, and %v in the text", unit, want, got)
		}
	}
}

func TestDamagedRunsGetAClearMessage(t *testing.T) {
	whole := read(t, storedRun)
	for text, want := range map[string]string{
		whole[:len(whole)/2]: "truncated",
		"":                   "empty",
		"[]":                 "not a run",
		`{"format": 3, "rounds": "of another kind"}`:          "newer",
		`{"format": 1, "workloads": [null]}`:                  "damaged",
		strings.Replace(whole, `"rounds":6`, `"rounds":7`, 1): "a sample for each round",
	} {
		if _, err := store.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %s", text, err, want)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	run, dir := hostileRun(t)
	for _, name := range []string{store.HTMLName, store.MarkdownName} {
		if page := read(t, dir, name); strings.Contains(page, "<img") || !strings.Contains(page, "&lt;img") {
			t.Errorf("%s has the name as markup, or not at all", name)
		}
	}
	records, err := csv.NewReader(strings.NewReader(read(t, dir, store.CSVName))).ReadAll()
	if err != nil || !slices.ContainsFunc(records, func(r []string) bool { return strings.HasPrefix(r[2], "'=a<") }) {
		t.Errorf("the CSV has the name as a formula, or not at all: %v", err)
	}
	lines, want := 0, 0
	for reader := benchfmt.NewReader(strings.NewReader(read(t, dir, store.BenchName)), ""); reader.Scan(); {
		if result, ok := reader.Result().(*benchfmt.Result); ok && strings.Count(result.Name.String(), "/") == 2 {
			lines++
		}
	}
	for _, w := range run.Workloads {
		want += run.Rounds * len(w.Timed())
	}
	if graphs, _ := filepath.Glob(filepath.Join(dir, store.ProfilesName, "*.html")); lines != want || len(graphs) != len(run.Profiles) {
		t.Errorf("bench.txt has %d results, want %d; there are %d flame graphs, want %d", lines, want, len(graphs), len(run.Profiles))
	}
}

func TestNothingInsideTheNoiseIsADifference(t *testing.T) {
	entry := func(name string, work uint64, seconds, doubt float64) *record.Entry {
		return &record.Entry{Strategy: name, Work: work, Doubt: doubt, Samples: slices.Repeat([]record.Sample{{Seconds: seconds}}, 8)}
	}
	w := &record.Workload{Problem: new(record.Problem), Entries: []*record.Entry{entry("a", 100, 12, 0), entry("b", 100, 11, 0.2), entry("c", 50, 2, 0.2)}}
	table := stats.FiguresOf(&record.Run{Workloads: []*record.Workload{w}}).Tables[0]
	small, large := table.Row("b").Speedup, table.Row("c").Speedup
	if Gain(small) != "~1.09x" || Gain(large) != "6.00x" || Why(large) != "2.00x fewer, 3.00x cheaper" {
		t.Errorf("%v, and %v = %s", small, large, Why(large))
	}
}

func FuzzRunFile(f *testing.F) {
	f.Add(`{"format":1}`)
	f.Add(`{"format":1,"rounds":1,"workloads":[` +
		`{"kind":"tour","name":"10x4","side":2,"answer":"2","entries":[{"strategy":"a","work":3,"samples":[{"seconds":1,"cycles":9}]},{"strategy":"a","control":true,"samples":[{"seconds":2}]}]},` +
		`{"kind":"tour","side":3,"entries":[{"strategy":"a","samples":[{"seconds":1}]},{"error":"x"}]},{"kind":"walk","answer":"1"}],` +
		`"depths":[{"nodes":[1,2]}],"profiles":[{"kind":"cpu","root":{"children":[{}]}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if run, err := store.Parse(text); err == nil {
			f := stats.FiguresOf(run)
			err := errors.Join(Report(f, nil).WritePage(io.Discard), writeCSV(io.Discard, f))
			if err != nil || Run(f).Text() == "" || Brief(f).Text() == "" || Report(f, nil).Markdown() == "" {
				t.Errorf("a run that was accepted cannot be shown: %v", err)
			}
		}
	})
}
