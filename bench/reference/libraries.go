package main

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// A batch is some benchmarks of a library's root package. Batches are small, so that the machine drifts little within one.
type batch struct{ library, pattern string }

var batches = []batch{
	{"Masterminds/semver", "NewConstraint|CheckVersion"},
	{"Masterminds/semver", "ValidateVersion"},
	{"Masterminds/semver", "NewVersion"},
	{"rs/zerolog", "^Benchmark(LogEmpty|Disabled|Info|ContextFields|ContextAppend|LogFields|LogArrayObject|Hooks|ConsoleWriter)$"},
	{"rs/zerolog", "^BenchmarkLogFieldType$/^[A-I]"},
	{"go-chi/chi", "."},
	{"holiman/uint256", "^Benchmark(Add|Sub|Mul|Div|Mod|Lsh|Rsh|Exp|Sqrt)$/./uint256"},
	{"holiman/uint256", "^Benchmark(AddMod|MulMod)$/./uint256$"},
	{"shopspring/decimal", "Decimal_(Round|Cmp|Add|Sub|NewFromString|IsInteger)|^BenchmarkNewFromFloat"},
	{"bits-and-blooms/bitset", "^Benchmark(Set|GetTest|SetExpand|Count|Iterate|SparseIterate|BitsetOps|BitsetReadWrite)$"},
	{"golang/snappy", "Words(En|De)code1e[1-5]|RandomEncode|ExtendMatch"},
}

// A libraryTrial is one batch, under go test, then under bench compare, and then under go test again.
type libraryTrial struct {
	Library    string              `json:"library"`
	Commit     string              `json:"commit"`
	Benchmarks map[string]agreeing `json:"benchmarks"`
}

type agreeing struct {
	Seconds       float64    `json:"seconds"`
	Allocs        float64    `json:"allocs"`
	GoTestSeconds [2]float64 `json:"go_test_seconds"`
	GoTestAllocs  [2]float64 `json:"go_test_allocs"`
}

// measureLibraries needs a clone of each library in a folder, under the last part of its name.
func measureLibraries(ctx context.Context, bench, folder string) error {
	return conduct(ctx, librariesFile, len(batches), func(i int) (libraryTrial, error) {
		b, dir := batches[i], filepath.Join(folder, path.Base(batches[i].library))
		commit, err := host.Output(ctx, dir, nil, "git", "rev-parse", "--short", "HEAD")
		if err != nil {
			return libraryTrial{}, fmt.Errorf("%s needs a clone of %s: %w", dir, b.library, err)
		}
		trial := libraryTrial{b.library, strings.TrimSpace(commit), map[string]agreeing{}}
		before := goTest(ctx, dir, "-bench="+b.pattern, "-benchtime=500ms")
		rows, err := runCompare(ctx, bench, dir, "HEAD", "HEAD", "--all", "--package", ".", "--budget", "15s", "--bench", b.pattern)
		after := goTest(ctx, dir, "-bench="+b.pattern, "-benchtime=500ms")
		for _, row := range rows {
			if before[row.Name] == nil || after[row.Name] == nil {
				continue
			}
			a := trial.Benchmarks[row.Name]
			switch plain := [2][]float64{before[row.Name][row.Unit], after[row.Name][row.Unit]}; row.Unit {
			case record.TimeUnit:
				a.Seconds, a.GoTestSeconds = row.New, [2]float64{plain[0][0], plain[1][0]}
			case record.AllocsUnit:
				a.Allocs, a.GoTestAllocs = row.New, [2]float64{plain[0][0], plain[1][0]}
			}
			trial.Benchmarks[row.Name] = a
		}
		return trial, err
	})
}

func librariesTable(e experiment[libraryTrial]) string {
	t := human.Table{
		Header: []string{"library", "benchmarks", "within 10%", "within 3%", "median ratio", "same allocations", "go test within 10% of itself"},
		Align:  "lrrrrrr",
	}
	var names []string
	byLibrary := map[string][]agreeing{}
	for _, trial := range e.Trials {
		name := trial.Library + " at " + trial.Commit
		if byLibrary[name] == nil {
			names = append(names, name)
		}
		for _, a := range trial.Benchmarks {
			byLibrary[name], byLibrary["all"] = append(byLibrary[name], a), append(byLibrary["all"], a)
		}
	}
	for _, name := range append(names, "all") {
		var ratios []float64
		for _, a := range byLibrary[name] {
			ratios = append(ratios, a.ratio())
		}
		count := func(holds func(agreeing) bool) string {
			n := 0
			for _, a := range byLibrary[name] {
				if holds(a) {
					n++
				}
			}
			return strconv.Itoa(n)
		}
		t.Add(name, strconv.Itoa(len(ratios)),
			count(func(a agreeing) bool { return isWithin(a.ratio(), 0.1) }),
			count(func(a agreeing) bool { return isWithin(a.ratio(), 0.03) }),
			fmt.Sprintf("%.3f", stats.Median(ratios)),
			count(func(a agreeing) bool { return a.Allocs == a.GoTestAllocs[0] || a.Allocs == a.GoTestAllocs[1] }),
			count(func(a agreeing) bool { return isWithin(a.GoTestSeconds[0]/a.GoTestSeconds[1], 0.1) }))
	}
	return t.Markdown() + e.footnote()
}

// ratio is our time over the mean of go test's two.
func (a agreeing) ratio() float64 { return 2 * a.Seconds / (a.GoTestSeconds[0] + a.GoTestSeconds[1]) }

func isWithin(ratio, fraction float64) bool { return max(ratio, 1/ratio) <= 1+fraction }
