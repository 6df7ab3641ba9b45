package profile

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
)

// A Question asks why a benchmark differs between two sides.
type Question struct {
	Benchmarks [2]*sampler.Benchmark
	// Calls are those of a whole round.
	Calls [2]int
	// Seconds are the measured times of a call.
	Seconds [2]float64

	TimeMoved, AllocsMoved bool
	// IsBusyAlike is false if a side waits or uses threads where the other does not. A profile cannot say where that time went.
	IsBusyAlike bool
	Sampling    Sampling
}

// Sampling says when to profile both sides.
type Sampling int

// The choices.
const (
	SampleIfNeeded Sampling = iota // if the statements do not explain the time
	SampleAlways
	SampleNever
)

// A Difference is the answer. What could not be found is empty, and each list has the largest rise first.
type Difference struct {
	// Statements are those of a call.
	Statements [2]float64
	// Counted and Allocating are the lines whose statements and whose allocations changed.
	Counted, Allocating []record.LineChange
	// Profiles have the measured time for their PerCall.
	Profiles [2]record.Profile
	// Functions and Lines are by sampled time, where the change is beyond noise.
	Functions, Lines []record.LineChange
	// IsMostlyWork says that the statements account for a good part of the change in time.
	IsMostlyWork bool
}

// Differ answers a question, as far as it can.
func Differ(ctx context.Context, sides [2]*Inspector, q Question) (d Difference, err error) {
	if q.AllocsMoved {
		d.Allocating, _, err = changedLines(func(side int) ([]CountedLine, error) {
			return sides[side].AllocatingLines(ctx, q.Benchmarks[side], q.Calls[side])
		})
	}
	if !q.TimeMoved {
		return d, err
	}
	var countErr, profileErr error
	d.Counted, d.Statements, countErr = changedLines(func(side int) ([]CountedLine, error) {
		return sides[side].Statements(ctx, q.Benchmarks[side], q.Calls[side])
	})
	const goodPart = 0.3
	logRatio := func(values [2]float64) float64 { return math.Log(values[record.New] / values[record.Old]) }
	d.IsMostlyWork = len(d.Counted) > 0 && logRatio(d.Statements)/logRatio(q.Seconds) > goodPart
	if q.Sampling == SampleAlways || q.Sampling == SampleIfNeeded && q.IsBusyAlike && !d.IsMostlyWork {
		profileErr = d.addProfiles(ctx, sides, q)
	}
	return d, cmp.Or(err, countErr, profileErr)
}

func changedLines(count func(side int) ([]CountedLine, error)) (_ []record.LineChange, totals [2]float64, _ error) {
	var t tally
	for side := range totals {
		lines, err := count(side)
		if err != nil {
			return nil, [2]float64{}, err
		}
		totals[side] = Total(lines)
		for _, line := range lines {
			t.add(side, line.Site, line.Count)
		}
	}
	// A count may depend on the order of a map, and a set-up adds a little to each call.
	isSteady := func(c record.LineChange) bool { return math.Abs(c.New-c.Old) <= max(0.02, 0.02*min(c.Old, c.New)) }
	return slices.DeleteFunc(t.changes(), isSteady), totals, nil
}

// addProfiles shares each side's measured time out by its profile.
func (d *Difference) addProfiles(ctx context.Context, sides [2]*Inspector, q Question) error {
	var profiles [2]record.Profile
	for side, b := range q.Benchmarks {
		cpu, err := sides[side].CPU(ctx, b, time.Second)
		if err != nil {
			return fmt.Errorf("it has no profiles: %w", err)
		}
		profiles[side] = cpu.Summary(record.CPU)
		profiles[side].Strategy, profiles[side].Workload = b.Name, "the "+record.SideNames[side]+" side"
		profiles[side].PerCall = q.Seconds[side] * 1e9
	}
	d.Profiles = profiles
	if !q.IsBusyAlike {
		return nil
	}
	// Samples fall on a line by chance, and a new layout moves them to its neighbours.
	const deviations, leastShare = 3.5, 0.25
	before, after := profiles[record.Old], profiles[record.New]
	isNoise := func(c record.LineChange) bool {
		variance := c.Old*before.PerCall/float64(max(1, before.Samples)) + c.New*after.PerCall/float64(max(1, after.Samples))
		return math.Abs(c.New-c.Old) < max(deviations*math.Sqrt(variance), leastShare*math.Abs(after.PerCall-before.PerCall))
	}
	functions, lines := changes(before, after)
	d.Functions, d.Lines = slices.DeleteFunc(functions, isNoise), slices.DeleteFunc(lines, isNoise)
	return nil
}
