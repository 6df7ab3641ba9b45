package main

import (
	"context"
	"embed"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

//go:embed testdata/cases
var caseFiles embed.FS

// A gateCase is a benchmark file that is easy to measure wrongly, with the right outcome of each benchmark in it.
type gateCase struct {
	name      string
	right     map[string]string
	testFlags []string
}

var gateCases = []gateCase{
	{name: "waiting", right: map[string]string{"Save": regression}},
	{name: "fewer-goroutines", right: map[string]string{"Render": regression}},
	{name: "contention", right: map[string]string{"Lookup": regression, "Tiny": "same"}},
	{name: "set-up", right: map[string]string{"Query": "same", "Heavy": regression, "NoReset": regression}},
	{name: "first-call", right: map[string]string{"Lookup": regression, "Cached": "same"}},
	{name: "cache", right: map[string]string{"Trade": "better"}},
	{name: "garbage", right: map[string]string{"Serve": regression}},
	{name: "names", right: map[string]string{"Route//books": regression, "Route//books/7": "same"}},
	{name: "core-count", right: map[string]string{"Pair": regression}},
	{name: "locked-file", right: map[string]string{"Lookup": "same"}},
	{name: "earlier", right: map[string]string{"Codec/pack": "same", "Codec/unpack": regression}},
	{name: "broken-before", right: map[string]string{"Work": "same"}},
	{name: "hang", right: map[string]string{"Drain": "failed"}},
	{name: "stop-timer", right: map[string]string{"Fixture": regression, "Tiny": "same"}},
	{name: "metrics", right: map[string]string{"Model": "same"}},
	{name: "flags", right: map[string]string{"Table": regression}, testFlags: []string{"-size=2"}},
}

// caseRuns is how often each case is gated with the other core idle, and again with it busy.
const caseRuns = 5

// A caseTrial is one run of bench compare on a case, or the plain runs that it is held to.
type caseTrial struct {
	Case     string             `json:"case"`
	Plain    bool               `json:"plain,omitempty"`
	Busy     bool               `json:"busy,omitempty"`
	Seconds  float64            `json:"seconds"`
	Ratios   map[string]float64 `json:"ratios"`
	Outcomes map[string]string  `json:"outcomes,omitempty"`
}

func measureCases(ctx context.Context, bench string) error {
	return conduct(ctx, casesFile, (1+2*caseRuns)*len(gateCases), func(i int) (caseTrial, error) {
		c, pass := gateCases[i%len(gateCases)], i/len(gateCases)
		trial := caseTrial{Case: c.name, Plain: pass == 0, Busy: pass > 0 && pass%2 == 0, Ratios: map[string]float64{}}
		files, err := c.files()
		if err != nil {
			return trial, err
		}
		dir, err := newRepository(ctx, files)
		defer func() { _ = os.RemoveAll(dir) }()
		if err != nil {
			return trial, err
		}
		become := func(isNew bool) error {
			text := strings.Replace(files["spin.go"], "New = false", fmt.Sprint("New = ", isNew), 1)
			return os.WriteFile(filepath.Join(dir, "spin.go"), []byte(text), 0o666)
		}
		began := time.Now()
		if trial.Plain {
			err = c.runPlainly(ctx, dir, become, &trial)
		} else if err = become(true); err == nil {
			err = c.gate(ctx, bench, dir, &trial)
		}
		trial.Seconds = secondsSince(began)
		return trial, err
	})
}

func (c gateCase) files() (map[string]string, error) {
	spin, err := caseFiles.ReadFile("testdata/cases/spin.go")
	if err != nil {
		return nil, err
	}
	text, err := caseFiles.ReadFile("testdata/cases/" + c.name + ".go")
	const kib, share = 1024, 0.6
	sized := fmt.Sprint("kib = ", int(share*float64(max(cpuid.CPU.Cache.L2, 256*kib)/kib)))
	return map[string]string{"spin.go": string(spin), "case_test.go": strings.Replace(string(text), "kib = 1280", sized, 1)}, err
}

func (c gateCase) runPlainly(ctx context.Context, dir string, become func(isNew bool) error, trial *caseTrial) error {
	if c.name == "hang" {
		return nil
	}
	// go test would stop at the panic of Corpus, and never finish the Tiny that stops its timer.
	skip := map[string]string{"broken-before": "Corpus", "stop-timer": "Tiny"}[c.name]
	times := map[string][2][]float64{}
	for _, side := range []int{0, 1, 1, 0} {
		if err := become(side == 1); err != nil {
			return err
		}
		for name, seconds := range goTest(ctx, dir, slices.Concat([]string{"-bench=.", "-skip=" + skip}, c.testFlags)...) {
			both := times[name]
			both[side] = append(both[side], seconds...)
			times[name] = both
		}
	}
	for name, both := range times {
		trial.Ratios[name] = rounded(slices.Min(both[1]) / slices.Min(both[0]))
	}
	return nil
}

func rounded(ratio float64) float64 { return math.Round(1000*ratio) / 1000 }

func (c gateCase) gate(ctx context.Context, bench, dir string, trial *caseTrial) error {
	if trial.Busy {
		defer keepCoresBusy(ctx, 1)()
	}
	compared, err := runCompare(ctx, bench, dir, slices.Concat(strings.Fields("HEAD . --budget 5s --timeout 5s --"), c.testFlags)...)
	trial.Outcomes = map[string]string{}
	for _, row := range compared.Rows {
		if row.Unit == record.TimeUnit && c.right[row.Name] != "" {
			trial.Outcomes[row.Name], trial.Ratios[row.Name] = row.outcome(), rounded(row.Ratio)
		}
	}
	return err
}

// judge says whether a trial was right, and whether it was confidently wrong. Otherwise it left something undecided.
func (c gateCase) judge(trial caseTrial) (right, wrong bool) {
	right = true
	for name, want := range c.right {
		got := trial.Outcomes[name]
		right = right && got == want
		wrong = wrong || got != want && got != string(record.Undecided)
	}
	return right, wrong
}

func casesTable(e experiment[caseTrial]) string {
	t := human.Table{
		Header: []string{"case", "benchmark", "go test", "ours, idle", "ours, busy", "right, idle", "right, busy", "confidently wrong"},
		Align:  "llrrrrrr",
	}
	for _, c := range gateCases {
		var plain caseTrial
		var runs, rights [2]int
		var wrongs int
		ratios := [2]map[string][]float64{{}, {}}
		for _, trial := range e.Trials {
			condition := map[bool]int{true: 1}[trial.Busy]
			switch {
			case trial.Case != c.name:
			case trial.Plain:
				plain = trial
			default:
				right, wrong := c.judge(trial)
				runs[condition]++
				rights[condition] += map[bool]int{true: 1}[right]
				wrongs += map[bool]int{true: 1}[wrong]
				for name, ratio := range trial.Ratios {
					ratios[condition][name] = append(ratios[condition][name], ratio)
				}
			}
		}
		tallies := []string{fmt.Sprintf("%d of %d", rights[0], runs[0]), fmt.Sprintf("%d of %d", rights[1], runs[1]), strconv.Itoa(wrongs)}
		label := c.name
		for _, name := range slices.Sorted(maps.Keys(c.right)) {
			changes := []string{change(plain.Ratios[name]), change(stats.Median(ratios[0][name])), change(stats.Median(ratios[1][name]))}
			t.Add(slices.Concat([]string{label, name}, changes, tallies)...)
			label, tallies = "", []string{"", "", ""}
		}
	}
	return t.Markdown() + e.footnote()
}

func change(ratio float64) string {
	if ratio == 0 {
		return "-"
	}
	return strings.Replace(fmt.Sprintf("%+.0f%%", 100*(ratio-1)), "-0%", "+0%", 1)
}
