package main

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/process"
	"github.com/tourbench/tourbench/bench/internal/verdict"
	"github.com/tourbench/tourbench/internal/human"
)

//go:embed testdata/subject_test.go
var subject string

// trials is how often each experiment is made in each condition.
const trials = 20

// An edit is a change to the subject, with the flags under which it is gated.
type edit struct {
	name    string
	replace []string // old and new text, in pairs
	flags   string
}

var edits = []edit{
	{"no benchmarked code changed", []string{"t.Fail()", `t.Error(strconv.Quote("not seven"))`}, "--threshold 2% --budget 30s"},
	{
		"3% more work", []string{"sums     = 100", "sums     = 103", "searches = 100", "searches = 103"},
		"--threshold 2% --budget 30s --bench Arithmetic|Search",
	},
	{"10% more work", []string{"trees    = 100", "trees    = 110"}, "--bench Allocate"},
}

// A gateTrial is one run of bench compare.
type gateTrial struct {
	Edit     string            `json:"edit"`
	Busy     bool              `json:"busy"`
	Seconds  float64           `json:"seconds"`
	Outcomes map[string]string `json:"outcomes"` // by benchmark: its verdict, or regression
}

const regression = "regression"

// measureGate gates each edit, with the other core idle and busy. Every trial builds and links both sides afresh.
func measureGate(ctx context.Context, bench string) error {
	repo, err := os.MkdirTemp("", "tourbench-gate-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(repo) }()
	if err := commitSubject(ctx, repo); err != nil {
		return err
	}
	return conduct(ctx, gateFile, 2*trials*len(edits), func(i int) (gateTrial, error) {
		e, busy := edits[i%len(edits)], i/len(edits)%2 == 1
		if busy {
			defer keepCoreBusy(ctx)()
		}
		trial, err := gate(ctx, bench, repo, e)
		trial.Busy = busy
		return trial, err
	})
}

func commitSubject(ctx context.Context, repo string) error {
	git := func(command string) error {
		_, err := process.Output(ctx, repo, nil, "git", strings.Fields(command)...)
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(repo, "go.mod"), []byte("module subject\n\ngo 1.26.0\n"), 0o666),
		os.WriteFile(filepath.Join(repo, "subject_test.go"), []byte(subject), 0o666),
		git("init"), git("add ."),
		git("-c user.name=gate -c user.email=gate@example.invalid -c commit.gpgsign=false commit --message=subject"))
}

func gate(ctx context.Context, bench, repo string, e edit) (gateTrial, error) {
	trial := gateTrial{Edit: e.name, Outcomes: map[string]string{}}
	edited := strings.NewReplacer(e.replace...).Replace(subject)
	if edited == subject {
		return trial, fmt.Errorf("the edit %q changes nothing", e.name)
	}
	if err := os.WriteFile(filepath.Join(repo, "subject_test.go"), []byte(edited), 0o666); err != nil {
		return trial, err
	}
	began := time.Now()
	output, err := process.Output(ctx, repo, nil, bench, strings.Fields("compare HEAD . --package . --format json "+e.flags)...)
	trial.Seconds = secondsSince(began)
	var printed struct {
		Rows []struct {
			Name, Unit, Verdict string
			Regression          bool
		}
	}
	if jsonErr := json.Unmarshal([]byte(output), &printed); jsonErr != nil { // a regression is an error too, but it prints its rows
		return trial, cmp.Or(err, jsonErr)
	}
	for _, row := range printed.Rows {
		switch {
		case row.Unit != "sec/op":
		case row.Regression:
			trial.Outcomes[row.Name] = regression
		default:
			trial.Outcomes[row.Name] = row.Verdict
		}
	}
	return trial, nil
}

func gateTable(e experiment[gateTrial]) string {
	t := human.Table{
		Header: []string{
			"new code",
			"other core",
			"benchmark",
			"failed the gate",
			"slower",
			"no difference",
			"undecided",
			"faster",
			"median time",
		},
		Align: "lllrrrrrr",
	}
	for _, edit := range edits {
		for _, busy := range []bool{false, true} {
			counts, seconds := map[string]map[string]int{}, []float64(nil)
			for _, trial := range e.Trials {
				if trial.Edit != edit.name || trial.Busy != busy {
					continue
				}
				seconds = append(seconds, trial.Seconds)
				for name, outcome := range trial.Outcomes {
					if counts[name] == nil {
						counts[name] = map[string]int{}
					}
					counts[name][outcome]++
				}
			}
			condition, took := []string{edit.name, otherCore(busy)}, human.Roughly(verdict.Middle(seconds))
			for _, name := range slices.Sorted(maps.Keys(counts)) {
				row := slices.Concat(condition, []string{name, fmt.Sprintf("%d of %d", counts[name][regression], len(seconds))})
				for _, outcome := range []string{"worse", "same", "undecided", "better"} {
					row = append(row, strconv.Itoa(counts[name][outcome]))
				}
				t.Add(append(row, took)...)
				condition, took = []string{"", ""}, ""
			}
		}
	}
	return t.Markdown() + e.footnote()
}
