package main

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// A batch is some benchmarks of a library's root package.
type batch struct{ library, pattern string }

var batches = []batch{
	{"Masterminds/semver", "."},
	{"google/btree", "."},
	{"rs/zerolog", "."},
	{"go-chi/chi", "^BenchmarkTreeGet$"},
	{"holiman/uint256", "^Benchmark(Add|Sub|Exp)$/./uint256"},
	{"shopspring/decimal", "Decimal_(RoundCash|Cmp$|NewFromString$)"},
	{"golang/snappy", "^BenchmarkRandomEncode$"},
	{"tidwall/buntdb", "_Set_Persist_Sequential_1$|_Get_1$"},
	{"google/uuid", "^Benchmark(Parse|New|UUID_String)$"},
}

// A libraryTrial is one batch, under bench compare on identical code, and then under go test.
type libraryTrial struct {
	Library    string              `json:"library"`
	Commit     string              `json:"commit"`
	Seconds    float64             `json:"seconds"`
	Status     int                 `json:"status"`
	Benchmarks map[string]agreeing `json:"benchmarks"`
}

type agreeing struct {
	Outcome       string  `json:"outcome"`
	IsBounded     bool    `json:"bounded,omitempty"`
	Seconds       float64 `json:"seconds"`
	GoTestSeconds float64 `json:"go_test_seconds"`
}

// measureLibraries needs a clone of each library in a folder, under the last part of its name.
func measureLibraries(ctx context.Context, bench, folder string) error {
	return conduct(ctx, librariesFile, len(batches), func(i int) (libraryTrial, error) {
		b, dir := batches[i], filepath.Join(folder, path.Base(batches[i].library))
		commit, err := host.Output(ctx, dir, nil, "git", "rev-parse", "--short", "HEAD")
		if err != nil {
			return libraryTrial{}, fmt.Errorf("%s needs a clone of %s: %w", dir, b.library, err)
		}
		began := time.Now()
		compared, err := runCompare(ctx, bench, dir, "HEAD", "HEAD", "--all", "--package", ".", "--bench", b.pattern)
		trial := libraryTrial{b.library, strings.TrimSpace(commit), secondsSince(began), compared.Summary.Status, map[string]agreeing{}}
		plain := goTest(ctx, dir, "-bench="+b.pattern, "-benchtime=200ms")
		for _, row := range compared.Rows {
			if row.Unit == record.TimeUnit {
				trial.Benchmarks[row.Name] = agreeing{row.outcome(), row.Bounded, row.New, stats.Median(plain[row.Name])}
			}
		}
		return trial, err
	})
}

func librariesTable(e experiment[libraryTrial]) string {
	t := human.Table{
		Header: []string{
			"library", "benchmarks", "no difference", "bounded", "unbounded", "false difference",
			"status", "took", "time over go test's",
		},
		Align: "lrrrrrrrr",
	}
	for _, trial := range e.Trials {
		var same, bounded, unbounded, different int
		var ratios []float64
		for _, a := range trial.Benchmarks {
			switch {
			case a.Outcome == string(record.Same):
				same++
			case a.IsBounded:
				bounded++
			case a.Outcome == string(record.Undecided):
				unbounded++
			default:
				different++
			}
			if a.GoTestSeconds > 0 {
				ratios = append(ratios, a.Seconds/a.GoTestSeconds)
			}
		}
		var counts []string
		for _, count := range []int{len(trial.Benchmarks), same, bounded, unbounded, different, trial.Status} {
			counts = append(counts, strconv.Itoa(count))
		}
		rest := []string{human.Roughly(trial.Seconds), fmt.Sprintf("%.2f", stats.Median(ratios))}
		t.Add(slices.Concat([]string{trial.Library + " at " + trial.Commit}, counts, rest)...)
	}
	return t.Markdown() + e.footnote()
}
