package gate_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/store"
)

// samples writes n lines round a time, spread by some nanoseconds each.
func samples(n, nanoseconds, spread int, more string) string {
	text := ""
	for i := range n {
		text += fmt.Sprintf("BenchmarkSort-8   \t 100\t %d ns/op %s\n", nanoseconds+spread*(i*7%n), more)
	}
	return text
}

func TestFiles(t *testing.T) {
	plain := samples(10, 1000, 1, "")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, "\n", "\r\n"))
	chatty := "2026/01/01 starting\n" + strings.ReplaceAll(plain, "-8   \t", "-8   \tlog: warming up\nmore output\n")
	chatty += strings.Repeat("x", 1<<17) + "\nPASS\n"
	for name, test := range map[string]struct {
		old, new, want string
		fails          bool
	}{
		"same":                {plain, plain, "no difference", false},
		"UTF-16":              {utf16, samples(10, 1980, 1, ""), "slower: REGRESSION", true},
		"log lines":           {chatty, samples(10, 500, 1, ""), "10  faster", false},
		"under the threshold": {plain, samples(10, 1030, 1, ""), "slower", false},
		"noisy":               {samples(10, 1000, 100, ""), samples(10, 1100, 100, ""), "It could not tell", true},
		"one sample":          {samples(1, 1000, 0, ""), samples(1, 2000, 0, ""), "too few samples", true},
		"other processors":    {plain, strings.ReplaceAll(plain, "-8", "-2"), "no difference", false},
		"recursions":          {samples(6, 900, 1, "1078928 recursions/op"), samples(6, 900, 1, "1078927 recursions/op"), "1,078,928 → 1,078,927 recursions (-1)", false},
		"wrong count":         {samples(6, 900, 1, "824 tours/op 9 recursions/op"), samples(6, 90, 1, "823 tours/op 9 recursions/op"), "WRONG COUNT: 824 became 823", true},
		"paths":               {samples(6, 900, 1, "8512 paths/op 9 updates/op 3 est-cycles/update"), samples(6, 900, 1, "8513 paths/op 9 updates/op 3 est-cycles/update"), "WRONG COUNT", true},
		"no number":           {samples(6, 900, 1, "NaN ratio/op"), samples(6, 900, 1, "NaN ratio/op"), "ratio/op is passed over", false},
		"half the steps":      {samples(6, 900, 1, "7 answer/op 100 steps/op 3 cycles/step"), samples(6, 450, 1, "7 answer/op 50 steps/op 3 cycles/step"), "100 → 50 steps", false},
		"a walk's steps":      {samples(6, 900, 1, "100 steps/op 9 squares/op"), samples(6, 900, 1, "50 steps/op 9 squares/op"), "WRONG COUNT: 100 became 50", true},
		"steady times":        {samples(6, 900, 90, "500 steady-ns/op"), samples(6, 2000, 90, "501 steady-ns/op"), "501 ns", false},
		"stray bytes":         {samples(6, 900, 1, "0 B/op") + samples(1, 900, 1, "3 B/op"), samples(7, 900, 1, "0 B/op"), "no difference", false},
		"failure":             {plain, "--- FAIL: BenchmarkSort-8\n", "FAILED", true},
		"machines":            {"cpu: A\n" + plain, "cpu: B\n" + plain, "the machines differ", false},
		"cycle sources":       {samples(6, 9, 0, "3 cycles/recursion"), samples(6, 9, 0, "3 est-cycles/recursion"), "est-cycles/recursion is not compared", false},
		"empty":               {"", plain, "error: ", false},
		"garbage":             {plain, "BenchmarkSort is quick\n\x00\x01", "no benchmark results", false},
		"unrelated":           {plain, strings.ReplaceAll(plain, "Sort", "Search"), "no benchmark in common", false},
	} {
		before, after := filepath.Join(t.TempDir(), "old"), filepath.Join(t.TempDir(), "new")
		if os.WriteFile(before, []byte(test.old), 0o666) != nil || os.WriteFile(after, []byte(test.new), 0o666) != nil {
			t.Fatal("cannot write")
		}
		c, err := compareFiles(before, after)
		got := fmt.Sprint("error: ", err)
		if err == nil {
			got = text(c)
		}
		if !strings.Contains(got, test.want) || err == nil && (c.Outcome().Status != gate.Passed) != test.fails {
			t.Errorf("%s: got\n%s\nwant %q, and failure %t", name, got, test.want, test.fails)
		}
	}
}

func FuzzBenchmarkFile(f *testing.F) {
	f.Add(samples(6, 900, 1, "824 tours/op 9 recursions/op"))
	f.Add("BenchmarkA\n 1 0 ns/op\nBenchmarkB 1 1e999 ns/op\n--- FAIL: BenchmarkC/d-2")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := judge(store.ReadText(text), store.ReadText(text))
		if err != nil {
			return
		}
		for _, row := range c.Rows {
			if row.Regression {
				t.Errorf("%q: %s is a regression against itself", text, row.Name)
			}
		}
	})
}

func judge(before, after *record.Set, gated ...string) (*gate.Comparison, error) {
	return gate.Stored([2]*record.Set{before, after}, gate.Options{Threshold: 0.05, Gate: gated})
}

func compareFiles(before, after string, gated ...string) (*gate.Comparison, error) {
	oldSet, oldErr := store.LoadSet(before)
	newSet, newErr := store.LoadSet(after)
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, err
	}
	return judge(oldSet, newSet, gated...)
}

func TestInputsThatAreEasyToMisread(t *testing.T) {
	const slower = `Sum .*\+\d{3}\.\d%.*REGRESSION`
	for _, test := range []struct {
		dir, gate string
		status    gate.Status
		want      string
	}{
		{"panic", "", 1, "FAILED: panic"},
		{"build-failed", "", 1, "build failed"},
		{"print-no-newline", "", 1, slower},
		{"print-benchmarking", "", 1, slower},
		{"tabs", "", 1, slower},
		{"config-keys", "", 1, `(?s)codec: fast.*\+100.0%.*codec: small.*-50.0%`},
		{"allocs", "", 0, "allocs/op .*worse"},
		{"allocs", "allocs/op", 1, "allocs/op .*REGRESSION"},
		{"throughput", "", 0, "/s .*worse"},
		{"throughput", "MB/s", 1, "/s .*REGRESSION"},
		{"custom-only", "", 3, `build-ns/op .*\+200.0%`},
		{"json", "", 1, slower},
		{"ci-log", "", 1, slower},
		{"ansi", "", 1, slower},
		{"count1", "", 2, "it takes 4 samples a side"},
		{"procs", "", 1, "on 8 and 2 processors"},
		{"size-suffix", "", 2, "no benchmark in common"},
		{"same-base-name", "", 1, `(?s)/v1.Pack.*/v1.Pack`},
		{"tours-metric", "", 0, "tours/op"},
	} {
		dir := filepath.Join("testdata", test.dir)
		c, err := compareFiles(filepath.Join(dir, "old.txt"), filepath.Join(dir, "new.txt"), strings.Fields(test.gate)...)
		got, status := fmt.Sprint(err), gate.BadInput
		if err == nil {
			got, status = fmt.Sprint(text(c), c.Outcome().Reason), c.Outcome().Status
		}
		if status != test.status || !regexp.MustCompile(test.want).MatchString(got) {
			t.Errorf("%s: status %d with\n%s\nwant %d with %s", test.dir, status, got, test.status, test.want)
		}
	}
}

func TestIdenticalCodeSeldomFailsHoweverManyRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noisy := func(rows, samples int) *record.Set {
		set := new(record.Set)
		for row := range rows {
			s := &record.Series{ID: record.ID{Name: fmt.Sprint("Row", row)}}
			for range samples {
				s.Samples = append(s.Samples, record.Sample{Seconds: math.Exp(random.ExpFloat64() / 3)})
			}
			s.Metrics = []record.Metric{record.TimeMetric}
			set.Series = append(set.Series, s)
		}
		return set
	}
	for _, rows := range []int{1, 33, 300} {
		for _, samples := range []int{4, 7, 10} {
			const trials = 100
			alarms := 0
			for range trials {
				c, err := judge(noisy(rows, samples), noisy(rows, samples))
				if err != nil {
					t.Fatal(err)
				}
				if c.Outcome().Status == gate.Failed {
					alarms++
				}
			}
			if alarms > trials*stats.Alpha {
				t.Errorf("%d rows of %d samples: %d false alarms in %d", rows, samples, alarms, trials)
			}
		}
	}
}

func TestExactCountsDoNotExcuseTooFewTimes(t *testing.T) {
	c, err := judge(store.ReadText(samples(3, 100, 1, "1 allocs/op")), store.ReadText(samples(3, 120, 1, "1 allocs/op")), "sec/op", "allocs/op")
	if err != nil || c.Outcome().Status != gate.BadInput {
		t.Errorf("%v, %v", err, c.Outcome().Reason)
	}
}

func TestSteadyTimesAreSetAgainstEachOtherInCycles(t *testing.T) {
	at := func(ghz float64) *record.Set {
		s := &record.Series{ID: record.ID{Name: "Work"}, Metrics: []record.Metric{record.TimeMetric}, Hertz: ghz * 1e9}
		for i := range 8 {
			s.Samples = append(s.Samples, record.Sample{Seconds: 9, Steady: (600 + float64(i)) / ghz})
		}
		return &record.Set{Series: []*record.Series{s}}
	}
	if c, err := judge(at(3), at(2)); err != nil || !near(c.Rows[0].Ratio.Value, 1, 1e-6) {
		t.Errorf("the same cycles under a slower clock give %+v, %v", c.Rows[0], err)
	}
}
