package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/store"
)

// A comparedRow is a row of what bench compare prints.
type comparedRow struct {
	Name, Unit, Verdict        string
	Old, New, Ratio, Low, High float64
	Regression, Bounded        bool
}

// A comparison is all that it prints.
type comparison struct {
	Rows    []comparedRow
	Summary struct{ Status int }
}

const regression = "regression"

// outcome is the verdict, or regression.
func (r comparedRow) outcome() string {
	if r.Regression {
		return regression
	}
	return r.Verdict
}

func runCompare(ctx context.Context, bench, dir string, args ...string) (printed comparison, _ error) {
	output, err := host.Output(ctx, dir, nil, bench, slices.Concat([]string{"compare", "--format", "json"}, args)...)
	if jsonErr := json.Unmarshal([]byte(output), &printed); jsonErr != nil { // a regression is an error too, but it prints its rows
		return printed, cmp.Or(err, jsonErr)
	}
	return printed, nil
}

// goTest returns the times of a plain go test -bench, by benchmark. One that fails has none.
func goTest(ctx context.Context, dir string, args ...string) map[string][]float64 {
	output, _ := host.Output(ctx, dir, nil, "go", slices.Concat([]string{"test", "-vet=off", "-run=^$"}, args)...)
	return timesIn(output)
}

func timesIn(output string) map[string][]float64 {
	times := map[string][]float64{}
	for _, s := range store.ReadOwn(output, runtime.NumCPU()).Series {
		if len(s.Samples) > 0 {
			times[s.Name] = s.Samples.Values(record.TimeMetric)
		}
	}
	return times
}

// newRepository commits some files, as a module, in a temporary folder.
func newRepository(ctx context.Context, files map[string]string) (dir string, err error) {
	if dir, err = os.MkdirTemp("", "tourbench-reference-"); err != nil {
		return "", err
	}
	err = os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module subject\n\ngo 1.26.0\n"), 0o666)
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	const commit = "-c user.name=gate -c user.email=gate@example.invalid -c commit.gpgsign=false commit --message=subject"
	for _, command := range []string{"init", "add .", commit} {
		_, gitErr := host.Output(ctx, dir, nil, "git", strings.Fields(command)...)
		err = errors.Join(err, gitErr)
	}
	return dir, err
}
