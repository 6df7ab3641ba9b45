package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

const repeatedCommand = "run --board 6x6 --strategy bytegrid,pruned,batch --json"

// repeats is how many runs are made in each condition.
const repeats = 10

// A repeatTrial is one run of the repeated command.
type repeatTrial struct {
	Busy    bool        `json:"busy"`
	Seconds float64     `json:"seconds"`
	Rows    []repeatRow `json:"rows"`
}

type repeatRow struct {
	Contender string  `json:"contender"`
	Quiet     bool    `json:"quiet"`
	Cycles    float64 `json:"cycles_per_unit"`
	Low       float64 `json:"low"`
	High      float64 `json:"high"`
	Speedup   float64 `json:"speedup"`
}

func measureRepeats(ctx context.Context, bench string) error {
	return conduct(ctx, repeatFile, 2*repeats, func(i int) (repeatTrial, error) {
		trial := repeatTrial{Busy: i >= repeats}
		scratch, err := os.MkdirTemp("", "tourbench-repeat-")
		if err != nil {
			return trial, err
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		if trial.Busy {
			defer keepCoresBusy(ctx, 1)()
		}
		began := time.Now()
		output, err := host.Output(ctx, scratch, nil, bench, strings.Fields(repeatedCommand)...)
		trial.Seconds = secondsSince(began)
		if err != nil {
			return trial, err
		}
		err = json.Unmarshal([]byte(output), &trial)
		return trial, err
	})
}

func repeatTable(e experiment[repeatTrial]) string {
	t := human.Table{
		Header: []string{
			"other core", "strategy", "cycles, quiet runs", "cycles, the others",
			"five runs: cycles", "five runs: speed-up", "intervals that hold",
		},
		Align: "llllrrr",
	}
	for _, busy := range []bool{false, true} {
		runs := slices.DeleteFunc(slices.Clone(e.Trials), func(trial repeatTrial) bool { return trial.Busy != busy })
		condition := otherCore(busy)
		for i := range runs[0].Rows {
			var rows []repeatRow
			for _, run := range runs {
				rows = append(rows, run.Rows[i])
			}
			t.Add(append([]string{condition}, repeatCells(rows)...)...)
			condition = ""
		}
	}
	longest := slices.MaxFunc(e.Trials, func(a, b repeatTrial) int { return cmp.Compare(a.Seconds, b.Seconds) })
	return t.Markdown() + e.footnote() + "The longest run took " + human.Seconds(longest.Seconds) + ".\n"
}

// repeatCells sums up one contender's rows from all the runs.
func repeatCells(rows []repeatRow) []string {
	var cycles, speedups []float64
	byQuiet := map[bool][]float64{}
	for _, row := range rows {
		cycles, speedups = append(cycles, row.Cycles), append(speedups, row.Speedup)
		byQuiet[row.Quiet] = append(byQuiet[row.Quiet], row.Cycles)
	}
	middle, held := stats.Median(cycles), 0
	for _, row := range rows {
		if row.Low <= middle && middle <= row.High {
			held++
		}
	}
	speedup := spreadOfFives(speedups)
	if isBaseline := slices.Max(speedups) == 1; isBaseline {
		speedup = ""
	}
	coverage := fmt.Sprintf("%d of %d", held, len(rows))
	return []string{rows[0].Contender, extent(byQuiet[true]), extent(byQuiet[false]), spreadOfFives(cycles), speedup, coverage}
}

func extent(values []float64) string {
	if len(values) == 0 {
		return "none"
	}
	return fmt.Sprintf("%s to %s in %d", human.Figure(slices.Min(values)), human.Figure(slices.Max(values)), len(values))
}

// spreadOfFives gives the largest over the smallest in five runs in a row: for the best such group, and for the worst.
func spreadOfFives(values []float64) string {
	var spreads []float64
	for five := range slices.Chunk(values, 5) {
		spreads = append(spreads, 100*(slices.Max(five)/slices.Min(five)-1))
	}
	return fmt.Sprintf("%.1f%% to %.1f%%", slices.Min(spreads), slices.Max(spreads))
}
