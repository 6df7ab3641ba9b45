package main

import (
	"context"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
)

const (
	// plainLayouts is the number of link orders. With one, a mean would keep its luck.
	plainLayouts = 12
	// plainPairs is the number taken at a time, a few under each layout.
	plainPairs = 3 * plainLayouts
	// plainLength is about that of a run.
	plainLength = 100 * time.Millisecond
)

// plainRuns are those of ordinary test binaries of two checkouts, with nothing of ours in them.
type plainRuns struct {
	sides [2]string
	// calls are those of a run of each benchmark. A fixed number spares the shorter runs by which go test finds one.
	calls map[string]int
	// ratios are new over old, for each pair of runs of each benchmark.
	ratios map[string][]float64
}

func newPlainRuns(ctx context.Context, sides [2]string, pattern string) (*plainRuns, error) {
	p := &plainRuns{sides: sides, calls: map[string]int{}, ratios: map[string][]float64{}}
	var links errgroup.Group
	for side, dir := range sides {
		links.Go(func() error {
			for layout := range plainLayouts {
				flags := fmt.Sprint("-ldflags=-s -w -randlayout=", layout+1)
				if _, err := host.Output(ctx, dir, nil, "go", "test", "-c", "-vet=off", flags, "-o", p.binary(side, layout)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := links.Wait(); err != nil {
		return nil, err
	}
	times, err := p.run(ctx, record.Old, 0, pattern, plainLength.String())
	for name, seconds := range times {
		p.calls[name] = int(math.Ceil(plainLength.Seconds() / seconds[0]))
	}
	return p, err
}

// binary lies beside its checkout, so that it is no part of the change.
func (p *plainRuns) binary(side, layout int) string {
	return fmt.Sprintf("%s-%d.test", p.sides[side], layout)
}

func (p *plainRuns) run(ctx context.Context, side, layout int, pattern, length string) (map[string][]float64, error) {
	flags := []string{"-test.run=^$", "-test.bench=" + pattern, "-test.benchtime=" + length}
	output, err := host.Output(ctx, p.sides[side], nil, p.binary(side, layout), flags...)
	return timesIn(output), err
}

// takePairs runs each benchmark with one side straight after the other.
func (p *plainRuns) takePairs(ctx context.Context) error {
	for pair := range plainPairs {
		layout := pair % plainLayouts
		first := (layout + pair/plainLayouts) % 2
		for _, name := range slices.Sorted(maps.Keys(p.calls)) {
			pattern := "^Benchmark" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
			var seconds [2]float64
			for _, side := range [2]int{first, 1 - first} {
				times, err := p.run(ctx, side, layout, pattern, fmt.Sprint(p.calls[name], "x"))
				if err != nil {
					return err
				}
				if len(times[name]) == 0 {
					return fmt.Errorf("%s gave no time on the %s side", name, record.SideNames[side])
				}
				seconds[side] = times[name][0]
			}
			p.ratios[name] = append(p.ratios[name], rounded(seconds[record.New]/seconds[record.Old]))
		}
	}
	return nil
}
