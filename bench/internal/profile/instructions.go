package profile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// Executed is what one call executes.
type Executed struct{ Instructions, Mispredictions float64 }

// ErrNoValgrind means that instructions cannot be simulated.
var ErrNoValgrind = errors.New("valgrind is not installed")

// SimulationEnv keeps signals and other threads out of a simulation.
var SimulationEnv = []string{"GODEBUG=asyncpreemptoff=1", "GOMAXPROCS=1"}

// Simulate has run make some calls under valgrind, and then more, so that the cost of starting drops out of the difference.
func Simulate(ctx context.Context, calls [2]int, run func(valgrind []string, calls int) error) (Executed, error) {
	valgrind, err := exec.LookPath("valgrind")
	if err != nil {
		return Executed{}, ErrNoValgrind
	}
	dir, err := os.MkdirTemp("", "tourbench-valgrind-")
	if err != nil {
		return Executed{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	file := filepath.Join(dir, "counts")
	var totals [2]map[string]float64
	for i := range totals {
		err := run([]string{valgrind, "--quiet", "--tool=cachegrind", "--cache-sim=no", "--branch-sim=yes", "--cachegrind-out-file=" + file}, calls[i])
		if err == nil {
			totals[i], err = readCachegrind(file)
		}
		if err != nil {
			return Executed{}, errors.Join(ctx.Err(), fmt.Errorf("under valgrind: %w", err))
		}
	}
	perCall := func(event string) float64 {
		return max(0, totals[1][event]-totals[0][event]) / float64(calls[1]-calls[0])
	}
	return Executed{perCall("Ir"), perCall("Bcm") + perCall("Bim")}, nil
}

var cachegrindTotals = regexp.MustCompile(`(?ms)^events: (.*?)$.*^summary: (.*?)$`)

func readCachegrind(file string) (map[string]float64, error) {
	text, err := os.ReadFile(file)
	match := cachegrindTotals.FindSubmatch(text)
	if match == nil {
		return nil, errors.Join(errors.New("valgrind wrote no totals"), err)
	}
	totals, events := map[string]float64{}, strings.Fields(string(match[1]))
	for i, count := range strings.Fields(string(match[2])) {
		if totals[events[min(i, len(events)-1)]], err = strconv.ParseFloat(count, 64); err != nil {
			return nil, err
		}
	}
	return totals, nil
}
