package gate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/internal/console"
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
	chatty := "2026/01/01 starting\n" + strings.ReplaceAll(
		plain,
		"-8   \t",
		"-8   \tlog: warming up\nmore output\n",
	) + strings.Repeat(
		"x",
		1<<17,
	) + "\nPASS\n"
	for name, test := range map[string]struct {
		old, new, want string
		fails          bool
	}{
		"same":                {plain, plain, "no difference", false},
		"UTF-16":              {utf16, samples(10, 1980, 1, ""), "slower: REGRESSION", true},
		"log lines":           {chatty, samples(10, 500, 1, ""), "10  stored       faster", false},
		"under the threshold": {plain, samples(10, 1030, 1, ""), "slower", false},
		"noisy":               {samples(10, 1000, 100, ""), samples(10, 1100, 100, ""), "too noisy to tell", false},
		"one sample":          {samples(1, 1000, 0, ""), samples(1, 2000, 0, ""), "too few samples", true},
		"other processors":    {plain, strings.ReplaceAll(plain, "-8", "-2"), "no difference", false},
		"recursions":          {samples(6, 900, 1, "1078928 recursions/op"), samples(6, 900, 1, "1078927 recursions/op"), "1,078,928 → 1,078,927 recursions (-1)", false},
		"wrong count":         {samples(6, 900, 1, "824 tours/op 9 recursions/op"), samples(6, 90, 1, "823 tours/op 9 recursions/op"), "WRONG COUNT: 824 became 823", true},
		"half the steps":      {samples(6, 900, 1, "7 answer/op 100 steps/op 3 cycles/step"), samples(6, 450, 1, "7 answer/op 50 steps/op 3 cycles/step"), "100 → 50 steps", false},
		"a walk's steps":      {samples(6, 900, 1, "100 steps/op 9 squares/op"), samples(6, 900, 1, "50 steps/op 9 squares/op"), "WRONG COUNT: 100 became 50", true},
		"steady times":        {samples(6, 900, 90, "500 steady-ns/op"), samples(6, 2000, 90, "501 steady-ns/op"), "stored, steady  no difference", false},
		"stray bytes":         {samples(6, 900, 1, "0 B/op") + samples(1, 900, 1, "3 B/op"), samples(7, 900, 1, "0 B/op"), "no difference", false},
		"failure":             {plain, "--- FAIL: BenchmarkSort-8\n", "FAILED", true},
		"machines":            {"cpu: A\n" + plain, "cpu: B\n" + plain, "the machines differ", false},
		"cycle sources":       {samples(6, 9, 0, "3 cycles/recursion"), samples(6, 9, 0, "3 est-cycles/recursion"), "the cycle sources differ", false},
		"empty":               {"", plain, "error: ", false},
		"garbage":             {plain, "BenchmarkSort is quick\n\x00\x01", "no benchmark results", false},
		"unrelated":           {plain, strings.ReplaceAll(plain, "Sort", "Search"), "no benchmark in common", false},
	} {
		before, after := filepath.Join(t.TempDir(), "old"), filepath.Join(t.TempDir(), "new")
		if os.WriteFile(before, []byte(test.old), 0o666) != nil || os.WriteFile(after, []byte(test.new), 0o666) != nil {
			t.Fatal("cannot write")
		}
		c, err := Run(t.Context(), before, after, Options{Threshold: 0.05})
		got := fmt.Sprint("error: ", err)
		if err == nil {
			got = c.Table().Text("") + strings.Join(c.Warnings, "\n")
		}
		if !strings.Contains(got, test.want) || err == nil && (c.Err(false) != nil) != test.fails {
			t.Errorf("%s: got\n%s\nwant %q, and failure %t", name, got, test.want, test.fails)
		}
	}
}

func FuzzBenchmarkFile(f *testing.F) {
	f.Add(samples(6, 900, 1, "824 tours/op 9 recursions/op"))
	f.Add("BenchmarkA\n 1 0 ns/op\nBenchmarkB 1 1e999 ns/op\n--- FAIL: BenchmarkC/d-2")
	f.Fuzz(func(t *testing.T, text string) {
		c := comparisonOf(store.Read(text), store.Read(text))
		if c.judgeStored() != nil {
			return
		}
		for _, row := range c.Rows {
			if row.Regression {
				t.Errorf("%q: %s is a regression against itself", text, row.Name)
			}
		}
	})
}

func comparisonOf(before, after *record.Set) *Comparison {
	return &Comparison{Options: Options{Threshold: 0.05}, sides: [2]*record.Set{before, after}}
}

func TestInputsThatAreEasyToMisread(t *testing.T) {
	const slower = `Sum .*\+\d{3}\.\d%.*REGRESSION`
	for _, test := range []struct {
		dir, gate string
		status    int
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
		{"custom-only", "", 0, `build-ns/op .*\+200.0%`},
		{"json", "", 1, slower},
		{"ci-log", "", 1, slower},
		{"ansi", "", 1, slower},
		{"count1", "", 2, "it takes 4 samples a side"},
		{"procs", "", 1, "on 8 processors are set against results on 2"},
		{"size-suffix", "", 2, "no benchmark in common"},
		{"same-base-name", "", 1, `(?s)/v1.Pack.*/v1.Pack`},
		{"tours-metric", "", 0, "tours/op"},
	} {
		dir, options := filepath.Join("testdata", test.dir), Options{Threshold: 0.05, Gate: strings.Fields(test.gate)}
		c, err := Run(t.Context(), filepath.Join(dir, "old.txt"), filepath.Join(dir, "new.txt"), options)
		var got string
		if err == nil {
			got, err = c.Text()+strings.Join(c.Warnings, "\n"), c.Err(false)
		}
		got += fmt.Sprint("\n", err)
		if console.Status(err) != test.status || !regexp.MustCompile(test.want).MatchString(got) {
			t.Errorf("%s: status %d with\n%s\nwant %d with %s", test.dir, console.Status(err), got, test.status, test.want)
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
				s.Samples = append(s.Samples, record.Sample{Values: map[string]float64{record.TimeUnit: math.Exp(random.ExpFloat64() / 3)}})
			}
			store.Describe(s, nil)
			set.Series = append(set.Series, s)
		}
		return set
	}
	for _, rows := range []int{1, 33, 300} {
		for _, samples := range []int{4, 7, 10} {
			const trials = 100
			alarms := 0
			for range trials {
				c := comparisonOf(noisy(rows, samples), noisy(rows, samples))
				if err := c.judgeStored(); err != nil {
					t.Fatal(err)
				}
				if console.Status(c.Err(false)) == console.ExitFailure {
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
	c := comparisonOf(store.Read(samples(3, 100, 1, "1 allocs/op")), store.Read(samples(3, 1000, 1, "1 allocs/op")))
	c.Gate = []string{"sec/op", "allocs/op"}
	if err := c.judgeStored(); err != nil || console.Status(c.Err(false)) != console.ExitBadInput {
		t.Errorf("%v, %v", err, c.Err(false))
	}
}

func TestAColumnIsAMeasuredValueEvenIfTheRatioIsInfinite(t *testing.T) {
	sometimes := samples(3, 100, 1, "0 B/op") + samples(3, 100, 1, "1 B/op")
	c := comparisonOf(store.Read(sometimes), store.Read(samples(6, 100, 1, "64 B/op")))
	if err := c.judgeStored(); err != nil || c.Rows[1].Old != 0.5 || c.Rows[1].New != 64 {
		t.Errorf("%+v, %v", c.Rows[1], err)
	}
}
