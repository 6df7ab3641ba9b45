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

	"github.com/tourbench/tourbench/bench/internal/process"
	"github.com/tourbench/tourbench/bench/internal/verdict"
	"github.com/tourbench/tourbench/internal/human"
)

const repeatedCommand = "run --board 6x6 --strategy bytegrid,pruned,batch --json"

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
	return conduct(ctx, repeatFile, 2*trials, func(i int) (repeatTrial, error) {
		trial := repeatTrial{Busy: i >= trials}
		scratch, err := os.MkdirTemp("", "tourbench-repeat-")
		if err != nil {
			return trial, err
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		if trial.Busy {
			defer keepCoreBusy(ctx)()
		}
		began := time.Now()
		output, err := process.Output(ctx, scratch, nil, bench, strings.Fields(repeatedCommand)...)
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
			"other core",
			"strategy",
			"est-cycles/rec",
			"five runs: cycles",
			"five runs: speed-up",
			"intervals that hold",
			"longest run",
		},
		Align: "llrrrrr",
	}
	for _, busy := range []bool{false, true} {
		runs := slices.DeleteFunc(slices.Clone(e.Trials), func(trial repeatTrial) bool { return trial.Busy != busy })
		longest := slices.MaxFunc(runs, func(a, b repeatTrial) int { return cmp.Compare(a.Seconds, b.Seconds) })
		for i, first := range runs[0].Rows {
			var cycles, speedups []float64
			for _, run := range runs {
				cycles, speedups = append(cycles, run.Rows[i].Cycles), append(speedups, run.Rows[i].Speedup)
			}
			middle, held := verdict.Middle(cycles), 0
			for _, run := range runs {
				if run.Rows[i].Low <= middle && middle <= run.Rows[i].High {
					held++
				}
			}
			speedup, coverage := spreadOfFives(speedups), fmt.Sprintf("%d of %d", held, len(runs))
			if i == 0 {
				t.Add(otherCore(busy), first.Contender, human.Figure(middle), spreadOfFives(cycles), "", coverage, human.Seconds(longest.Seconds))
			} else {
				t.Add("", first.Contender, human.Figure(middle), spreadOfFives(cycles), speedup, coverage, "")
			}
		}
	}
	return t.Markdown() + e.footnote()
}

// spreadOfFives gives the largest over the smallest in five runs in a row: for the best such group, and for the worst.
func spreadOfFives(values []float64) string {
	var spreads []float64
	for five := range slices.Chunk(values, 5) {
		spreads = append(spreads, 100*(slices.Max(five)/slices.Min(five)-1))
	}
	return fmt.Sprintf("%.1f%% to %.1f%%", slices.Min(spreads), slices.Max(spreads))
}
