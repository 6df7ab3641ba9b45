package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/big"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/internal/human"
)

// instanceLimit is the time for each instance of the ICGCA, on one core.
const instanceLimit = 30 * time.Second

// A track is one kind of instance, as TLDC's repository keeps it.
type track struct {
	name, answers string
	// isAllPairs says that it counts the paths between any two vertices, each once.
	isAllPairs bool
}

var tracks = []track{{"one_pair", "results_final", false}, {"all_pairs", "all_results_final", true}}

// An instanceTrial is one instance. Its count is empty if the time ran out.
type instanceTrial struct {
	Instance string  `json:"instance"`
	Count    string  `json:"count"`
	Seconds  float64 `json:"seconds"`
	// Agrees says that TLDC has the same count. Any other count of its own is an error.
	Agrees bool `json:"agrees"`
}

type instance struct {
	track
	file, theirs string
}

// measureCompetition takes a checkout of TLDC.
func measureCompetition(ctx context.Context, bench, folder string) error {
	var all []instance
	for _, t := range tracks {
		files, err := filepath.Glob(filepath.Join(folder, "instances", t.name, "*.col"))
		answers, readErr := os.ReadFile(filepath.Join(folder, "results", t.name, t.answers))
		if err = errors.Join(err, readErr); err != nil {
			return err
		}
		theirs := map[string]string{}
		for line := range strings.Lines(string(answers)) {
			if fields := strings.Fields(line); len(fields) == 2 && fields[1] != "timeout" {
				theirs[fields[0]] = fields[1]
			}
		}
		for i, file := range files {
			all = append(all, instance{t, file, theirs[strconv.Itoa(i)]})
		}
	}
	return conduct(ctx, competitionFile, len(all), func(i int) (instanceTrial, error) { return all[i].count(ctx, bench) })
}

func (in instance) count(ctx context.Context, bench string) (instanceTrial, error) {
	trial := instanceTrial{Instance: in.name + "/" + strings.TrimSuffix(filepath.Base(in.file), ".col")}
	limited, cancel := context.WithTimeout(ctx, instanceLimit)
	defer cancel()
	args := []string{"count", "--graph", in.file, "--visit", "any", "--threads", "1"}
	if in.isAllPairs {
		args = append(args, "--start", "any")
	}
	began := time.Now()
	output, err := host.Output(limited, "", []string{"GOMAXPROCS=1"}, bench, args...)
	trial.Seconds = secondsSince(began)
	if err != nil {
		log.Printf("%s: %v", trial.Instance, err) // it counts as unanswered
		return trial, ctx.Err()
	}
	count, isNumber := new(big.Int).SetString(strings.TrimSpace(output), 10)
	if !isNumber {
		return trial, fmt.Errorf("%s: %q is no count", trial.Instance, output)
	}
	if in.isAllPairs {
		if err := in.dropDirections(count); err != nil {
			return trial, err
		}
	}
	trial.Count = count.String()
	trial.Agrees = trial.Count == in.theirs
	if in.theirs != "" && !trial.Agrees {
		return trial, fmt.Errorf("%s: we count %s, and TLDC %s", trial.Instance, trial.Count, in.theirs)
	}
	return trial, nil
}

// dropDirections takes out the paths of one vertex, and counts each of the others once.
func (in instance) dropDirections(count *big.Int) error {
	text, err := os.ReadFile(in.file)
	if err != nil {
		return err
	}
	var vertices int64
	if _, err := fmt.Sscanf(string(text), "p edge %d", &vertices); err != nil {
		return fmt.Errorf("%s: %w", in.file, err)
	}
	count.Sub(count, big.NewInt(vertices))
	count.Rsh(count, 1)
	return nil
}

func competitionSummary(e experiment[instanceTrial]) string {
	var answered int
	var ours []string
	for _, trial := range e.Trials {
		if trial.Count == "" {
			continue
		}
		answered++
		if !trial.Agrees {
			ours = append(ours, "`"+trial.Instance+"`")
		}
	}
	const summary = "With %.0f s for each on one core, `bench count --visit any` answers %d of the %d. Of those, %d agree with TLDC"
	text := fmt.Sprintf(summary, instanceLimit.Seconds(), answered, len(e.Trials), answered-len(ours))
	if len(ours) > 0 {
		text += ", and only we computed " + human.List(ours)
	}
	return text + ".\n" + e.footnote()
}
