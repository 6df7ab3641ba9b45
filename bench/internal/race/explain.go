package race

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/measure"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/worker"
)

// The sources of an explanation.
const (
	counted   = "counters"
	simulated = "simulated"
)

// ErrNoSource means that nothing on this machine can count instructions.
var ErrNoSource = errors.New(
	"this machine gives no hardware counters, so install valgrind (on Debian: apt-get install valgrind) for simulated figures",
)

// Explain finds the instructions and mispredicted branches of a contender for each unit of its
// work: from hardware counters, or else from valgrind's simulation of a processor.
func Explain(ctx context.Context, c *problem.Contender, k problem.Case) (runfile.Explanation, error) {
	e := runfile.Explanation{Kind: c.Problem.Name, Workload: k.Name, Contender: c.Label, Unit: cmp.Or(c.Unit, c.Problem.Unit), Source: counted}
	self, err := os.Executable()
	if err != nil {
		return e, err
	}
	request := worker.Request{Contender: c.Label, Case: k, Order: &measure.Order{Time: 20 * time.Millisecond, WarmUp: true}}
	reply, err := worker.Process(nil, self)(ctx, request)
	if err != nil {
		return e, err
	}
	instructions, mispredictions := reply.Reading.Instructions, reply.Reading.BranchMisses
	if instructions == 0 {
		e.Source = simulated
		if instructions, mispredictions, err = simulate(ctx, self, request, reply.Reading.Calls); err != nil {
			return e, err
		}
	}
	units := float64(reply.Reading.Work)
	if units == 0 {
		units, e.Unit = 1, "call"
	}
	e.Instructions, e.Mispredictions = instructions/units, mispredictions/units
	return e, nil
}

// simulate runs one call, and then more, so that the cost of starting drops out of the difference.
func simulate(ctx context.Context, self string, request worker.Request, calls int) (instructions, mispredictions float64, err error) {
	valgrind, err := exec.LookPath("valgrind")
	if err != nil {
		return 0, 0, ErrNoSource
	}
	scratch, err := os.MkdirTemp("", "tourbench-explain-")
	if err != nil {
		return 0, 0, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	file := filepath.Join(scratch, "counts")
	run := worker.Process(cachegrindEnv, slices.Concat([]string{valgrind}, cachegrindFlags(file), []string{self})...)

	var totals [2]map[string]float64
	for i := range totals {
		request.Order = &measure.Order{Calls: 1 + i*calls}
		if _, err := run(ctx, request); err != nil {
			return 0, 0, fmt.Errorf("under valgrind: %w", err)
		}
		if totals[i], err = readCachegrind(file); err != nil {
			return 0, 0, err
		}
	}
	instructions, mispredictions = perExtraCall(totals, calls)
	return instructions, mispredictions, nil
}

var cachegrindEnv = []string{"GODEBUG=asyncpreemptoff=1", "GOMAXPROCS=1"}

func cachegrindFlags(file string) []string {
	return []string{"--quiet", "--tool=cachegrind", "--cache-sim=no", "--branch-sim=yes", "--cachegrind-out-file=" + file}
}

// perExtraCall takes the totals of two runs, of which the second made so many more calls.
func perExtraCall(totals [2]map[string]float64, calls int) (instructions, mispredictions float64) {
	perCall := func(event string) float64 { return max(0, totals[1][event]-totals[0][event]) / float64(calls) }
	return perCall("Ir"), perCall("Bcm") + perCall("Bim")
}

var cachegrindTotals = regexp.MustCompile(`(?ms)^events: (.*?)$.*^summary: (.*?)$`)

func readCachegrind(file string) (map[string]float64, error) {
	text, err := os.ReadFile(file)
	match := cachegrindTotals.FindSubmatch(text)
	if match == nil {
		return nil, errors.Join(errors.New("valgrind wrote no totals"), err)
	}
	totals, counts := map[string]float64{}, strings.Fields(string(match[2]))
	for i, event := range strings.Fields(string(match[1])) {
		if i < len(counts) {
			totals[event], _ = strconv.ParseFloat(counts[i], 64)
		}
	}
	return totals, nil
}
