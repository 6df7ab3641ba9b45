package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/probe"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// An Explanation says why a benchmark changed. What could not be found is empty.
type Explanation struct {
	Name       string
	Time       float64          // new over old
	Statements [2]float64       // of a call
	Counted    []profile.Change // the lines whose statements changed, the largest rise first
	Allocating []profile.Change // the same for allocations

	Profiles         [2]runfile.Profile // with PerCall set to the measured time
	Functions, Lines []profile.Change   // by sampled time, where the change is beyond noise

	// sharesHold is false if a side waits or uses threads where the other does not. A profile cannot say where that time went.
	sharesHold bool
}

// An explainer keeps the builds that count statements.
type explainer struct {
	*Comparison
	counters [2]map[*build.Linker]*probe.Counter
}

// explain looks into the regressions, the worst first.
func (c *Comparison) explain(ctx context.Context) {
	regressions := slices.DeleteFunc(c.ordered(), func(r *Row) bool { return !r.Regression })
	c.Explanations = c.Explain(ctx, regressions, c.Explained)
}

// Explain explains the benchmarks of some rows, at most so many. Their builds must still be there.
func (c *Comparison) Explain(ctx context.Context, rows []*Row, most int) (all []Explanation) {
	var pairs []*pair
	for _, row := range rows {
		if len(pairs) < most && row.pair.match != nil && !slices.Contains(pairs, row.pair) {
			pairs = append(pairs, row.pair)
		}
	}
	x := explainer{c, [2]map[*build.Linker]*probe.Counter{{}, {}}}
	progress := c.Progress("explaining")
	for done, p := range pairs {
		progress(float64(done) / float64(len(pairs)))
		e, err := x.explain(ctx, p)
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			c.warn("%s is not fully explained: %v", p.label, err)
		}
		all = append(all, e)
	}
	return all
}

func (c *Comparison) rowOf(p *pair, unit string) *Row {
	if at := slices.IndexFunc(c.Rows, func(r *Row) bool { return r.pair == p && r.Unit == unit }); at >= 0 {
		return c.Rows[at]
	}
	return new(Row)
}

func (x explainer) explain(ctx context.Context, p *pair) (Explanation, error) {
	timed := x.rowOf(p, record.TimeUnit)
	e := Explanation{Name: p.label, Time: timed.Ratio.Value}
	var found [2]build.Found
	for side, b := range p.match.Sides {
		tests, ok := b.Suite.Side.(*build.Tests)
		if !ok {
			return e, errors.New("it is not in a test binary")
		}
		found[side] = build.Found{Benchmark: b, Tests: tests}
	}
	calls := probe.CountedCalls(found[:]...)

	var errs []error
	hasMoved := func(row *Row) bool { return row.Verdict == stats.Worse || row.Verdict == stats.Better }
	if hasMoved(x.rowOf(p, record.AllocsUnit)) || hasMoved(x.rowOf(p, record.BytesUnit)) {
		errs = append(errs, e.addAllocations(ctx, found, calls))
	}
	if hasMoved(timed) || x.rowOf(p, record.SpeedUnit).Regression {
		errs = append(errs, x.addStatements(ctx, &e, found, calls))
		e.sharesHold = busyAlike(p)
		if x.Profiled || !x.Unsampled && e.sharesHold && !e.isMostlyWork() {
			errs = append(errs, e.addProfiles(ctx, found, [2]float64{timed.Old, timed.New}))
		}
	}
	return e, cmp.Or(errs...)
}

// isMostlyWork reports whether the statements account for a good part of the change in time.
func (e *Explanation) isMostlyWork() bool {
	const part = 0.3
	return len(e.Counted) > 0 && math.Log(e.Statements[1]/e.Statements[0])/math.Log(e.Time) > part
}

func (x explainer) addStatements(ctx context.Context, e *Explanation, found [2]build.Found, calls int) error {
	var builds errgroup.Group
	for side, f := range found {
		if x.counters[side][f.Tests.Linker] == nil {
			builds.Go(func() error {
				counter, err := probe.NewCounter(ctx, f.Tests)
				if err == nil {
					x.counters[side][f.Tests.Linker] = counter
				}
				return err
			})
		}
	}
	if err := builds.Wait(); err != nil {
		return fmt.Errorf("its statements cannot be counted: %w", err)
	}
	var tally profile.Tally
	for side, f := range found {
		counter := x.counters[side][f.Tests.Linker]
		counts, err := counter.Count(ctx, f, calls)
		counter.Close() // it may hold a lock that the other side needs
		if err != nil {
			return fmt.Errorf("its statements cannot be counted: %w", err)
		}
		e.Statements[side] = counts.Total()
		for _, line := range slices.SortedFunc(maps.Keys(counts), func(a, b probe.Line) int { return a.Number - b.Number }) {
			tally.Add(side, profile.Site{Scope: line.Function, Place: fmt.Sprintf("%s:%d", line.File, line.Number), Source: line.Source}, counts[line])
		}
	}
	e.Counted = slices.DeleteFunc(tally.Changes(), isSteady)
	return nil
}

// isSteady allows for a count that depends on the order of a map.
func isSteady(c profile.Change) bool {
	return math.Abs(c.New-c.Old) <= max(0.005, 0.02*min(c.Old, c.New))
}

const allLines = 500

func (e *Explanation) addAllocations(ctx context.Context, found [2]build.Found, calls int) error {
	var tally profile.Tally
	for side, f := range found {
		recording, err := probe.Allocations(ctx, f, calls)
		if err != nil {
			return fmt.Errorf("its allocations cannot be traced: %w", err)
		}
		perCall := float64(recording.Events()) / float64(calls)
		for _, line := range recording.FrequentLines(allLines) {
			tally.Add(side, profile.SiteOf(line), line.Share*perCall)
		}
	}
	e.Allocating = slices.DeleteFunc(tally.Changes(), isSteady)
	return nil
}

// addProfiles shares each side's measured time out by its profile.
func (e *Explanation) addProfiles(ctx context.Context, found [2]build.Found, seconds [2]float64) error {
	var profiles [2]runfile.Profile
	var perSample [2]float64
	for side, f := range found {
		cpu, err := probe.CPU(ctx, f, time.Second, 0)
		if err != nil {
			return fmt.Errorf("it has no profiles: %w", err)
		}
		perSample[side] = seconds[side] * 1e9 / float64(max(1, cpu.Events()))
		profiles[side] = runfile.Profile{
			Strategy: e.Name, Workload: "the " + ages[side] + " side", Kind: runfile.CPU,
			Root: cpu.Graph(), Lines: cpu.HotLines(allLines), PerCall: seconds[side] * 1e9,
		}
	}
	// Samples fall on a line by chance, and a new layout moves them to its neighbours.
	const deviations, leastShare = 3.5, 0.25
	whole := math.Abs(profiles[1].PerCall - profiles[0].PerCall)
	isNoise := func(c profile.Change) bool {
		return math.Abs(c.New-c.Old) < max(deviations*math.Sqrt(c.Old*perSample[0]+c.New*perSample[1]), leastShare*whole)
	}
	functions, lines := profile.Changes(profiles[0], profiles[1])
	e.Profiles = profiles
	if e.sharesHold {
		e.Functions, e.Lines = slices.DeleteFunc(functions, isNoise), slices.DeleteFunc(lines, isNoise)
	}
	return nil
}

// busyAlike reports whether the CPU time of a pair changed about as its time did.
func busyAlike(p *pair) bool {
	var busy [2]float64
	for side, s := range [2]*record.Series{p.old, p.new} {
		var cpu, wall time.Duration
		for _, each := range s.Samples {
			cpu, wall = cpu+each.CPU, wall+each.Wall-each.Queued
		}
		busy[side] = float64(cpu+1) / float64(wall+1)
	}
	const alike = 1.15
	return busy[0] < alike*busy[1] && busy[1] < alike*busy[0]
}
