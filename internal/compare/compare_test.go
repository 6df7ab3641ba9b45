package compare

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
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
	chatty := "2026/01/01 starting\n" + strings.ReplaceAll(plain, "-8   \t", "-8   \tlog: warming up\nmore output\n") + strings.Repeat("x", 1<<17) + "\nPASS\n"
	for name, test := range map[string]struct {
		old, new, want string
		fails          bool
	}{
		"same":                {plain, plain, "no difference", false},
		"UTF-16":              {utf16, samples(10, 1980, 1, ""), "slower: REGRESSION", true},
		"log lines":           {chatty, samples(10, 500, 1, ""), "10  faster", false},
		"under the threshold": {plain, samples(10, 1030, 1, ""), "slower", false},
		"noisy":               {samples(10, 1000, 100, ""), samples(10, 1100, 100, ""), "too noisy to tell", false},
		"one sample":          {samples(1, 1000, 0, ""), samples(1, 2000, 0, ""), "too few samples", false},
		"other processors":    {plain, strings.ReplaceAll(plain, "-8", "-2"), "no difference", false},
		"recursions":          {samples(6, 900, 1, "1078928 recursions/op"), samples(6, 900, 1, "1078927 recursions/op"), "1,078,928 → 1,078,927 recursions (-1)", false},
		"wrong count":         {samples(6, 900, 1, "824 tours/op"), samples(6, 90, 1, "823 tours/op"), "WRONG COUNT: 824 became 823", true},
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
		if !strings.Contains(got, test.want) || err == nil && (c.Err() != nil) != test.fails {
			t.Errorf("%s: got\n%s\nwant %q, and failure %t", name, got, test.want, test.fails)
		}
	}
}

func FuzzBenchmarkFile(f *testing.F) {
	f.Add(samples(6, 900, 1, "824 tours/op 9 recursions/op"))
	f.Add("BenchmarkA\n 1 0 ns/op\nBenchmarkB 1 1e999 ns/op\n--- FAIL: BenchmarkC/d-2")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := match(fromBenchmarks(text), fromBenchmarks(text), 0.05)
		if err != nil {
			return
		}
		for _, row := range c.Rows {
			if row.Fault == "" && (len(row.Old.seconds) == 0 || !slices.Equal(row.Old.seconds, row.New.seconds)) {
				t.Errorf("%q: %s is not paired with itself", text, row.Name)
			}
		}
	})
}
