package main

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

//go:embed testdata/subject_test.go
var subject string

// trials is how often each experiment is made in each condition.
const trials = 1

// An edit is a change to the subject, with the flags under which it is gated.
type edit struct {
	name    string
	replace []string // old and new text, in pairs
	flags   string
	loops   []int // the numbers of busy loops to gate it beside
}

var edits = []edit{
	{"no benchmarked code changed", []string{"t.Fail()", `t.Error(strconv.Quote("not seven"))`}, "--threshold 2% --budget 30s", []int{0, 1}},
	{
		"3% more work", []string{"sums     = 100", "sums     = 103", "searches = 100", "searches = 103"},
		"--threshold 2% --budget 30s --bench Arithmetic|Search", []int{0, 1},
	},
	{"10% more work", []string{"trees    = 100", "trees    = 110"}, "--bench Allocate --budget 30s", []int{0, 1}},
	{"1% more work", []string{"sums     = 100", "sums     = 101"}, "--threshold 0.5% --budget 30s --bench Arithmetic", []int{0}},
	{"identical code", []string{"t.Fail()", "t.FailNow()"}, "--budget 30s --bench Arithmetic|Search", []int{4}},
	{
		"10% more computing", []string{"sums     = 100", "sums     = 110", "searches = 100", "searches = 110"},
		"--budget 30s --bench Arithmetic|Search", []int{4},
	},
}

// A gateTrial is one run of bench compare.
type gateTrial struct {
	Edit     string            `json:"edit"`
	Loops    int               `json:"loops"`
	Seconds  float64           `json:"seconds"`
	Outcomes map[string]string `json:"outcomes"` // by benchmark: its verdict, or regression
}

// measureGate gates each edit, beside each number of busy loops. Every trial builds and links both sides afresh.
func measureGate(ctx context.Context, bench string) error {
	repo, err := newRepository(ctx, map[string]string{"subject_test.go": subject})
	defer func() { _ = os.RemoveAll(repo) }()
	if err != nil {
		return err
	}
	type condition struct {
		edit
		loops int
	}
	var conditions []condition
	for _, e := range edits {
		for _, loops := range e.loops {
			conditions = append(conditions, condition{e, loops})
		}
	}
	return conduct(ctx, gateFile, trials*len(conditions), func(i int) (gateTrial, error) {
		c := conditions[i%len(conditions)]
		defer keepCoresBusy(ctx, c.loops)()
		trial, err := gate(ctx, bench, repo, c.edit)
		trial.Loops = c.loops
		return trial, err
	})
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
	compared, err := runCompare(ctx, bench, repo, strings.Fields("HEAD . --all --package . "+e.flags)...)
	trial.Seconds = secondsSince(began)
	for _, row := range compared.Rows {
		if row.Unit == record.TimeUnit {
			trial.Outcomes[row.Name] = row.outcome()
		}
	}
	return trial, err
}

func gateTable(e experiment[gateTrial]) string {
	t := human.Table{
		Header: []string{
			"new code",
			"busy loops",
			"benchmark",
			"failed the gate",
			"slower",
			"no difference",
			"undecided",
			"faster",
			"median time",
		},
		Align: "lrlrrrrrr",
	}
	for _, edit := range edits {
		for _, loops := range edit.loops {
			counts, seconds := map[string]map[string]int{}, []float64(nil)
			for _, trial := range e.Trials {
				if trial.Edit != edit.name || trial.Loops != loops {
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
			condition, took := []string{edit.name, strconv.Itoa(loops)}, human.Roughly(stats.Median(seconds))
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
