// Package probe looks inside the timed part of an ordinary benchmark: where its time goes, which
// lines allocate, and which statements run.
package probe

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/turns"
)

// A visit is a process that has stopped in a benchmark.
type visit struct {
	turns.Process
	build.Found
}

func open(ctx context.Context, f build.Found, side turns.Side) (*visit, error) {
	p, err := side.Start(ctx, 0, f.Suite.Omitted())
	if err != nil {
		return nil, err
	}
	v := &visit{p, f}
	if err := v.seek(f); err != nil {
		p.Close()
		return nil, err
	}
	return v, nil
}

func (v *visit) seek(f build.Found) error {
	v.Found = f
	_, err := v.Seek(f.Name, f.Pace.Whole, slowdown*f.Tests.Run.Limit())
	return err
}

// slowdown allows for what a probe adds to a call.
const slowdown = 10

// record takes a turn under a probe, and returns what the probe wrote.
func (v *visit) record(probe turns.Probe, calls int) ([]byte, turns.Turn, error) {
	file := v.Tests.NewFile("probe", "")
	defer func() { _ = os.Remove(file) }()
	order := turns.Order{Calls: calls, Core: turns.AnyCore, Probe: probe, File: file}
	turn, err := v.Take(order, slowdown*v.Pace.Limit(calls, v.Tests.Run.Limit()))
	if err != nil {
		return nil, turn, err
	}
	data, err := os.ReadFile(file)
	return data, turn, err
}

// EnoughSamples put a line with a fifth of the time within a quarter of its share, 19 times in 20.
const EnoughSamples = 250

// CPU profiles a benchmark for a length of time. If that gives fewer than wanted samples, it goes on for up to four times as long.
func CPU(ctx context.Context, f build.Found, length time.Duration, wanted int64) (*profile.Recording, error) {
	v, err := open(ctx, f, f.Tests)
	if errors.Is(err, turns.ErrPlainOnly) {
		return plainCPU(ctx, f, length)
	}
	if err != nil {
		return nil, err
	}
	defer v.Close()
	const mostTurns = 4
	var all *profile.Recording
	for turn := 0; turn < mostTurns && (all == nil || all.Events() < wanted); turn++ {
		data, taken, err := v.record(turns.CPUProbe, f.Pace.CallsIn(length.Seconds()))
		if err != nil {
			return nil, err
		}
		untimed := []string{"stopped"}
		if taken.WasReset {
			untimed = append(untimed, "opening")
		}
		if all, err = profile.AddTimed(all, data, taken.Calls, untimed); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func plainCPU(ctx context.Context, f build.Found, length time.Duration) (*profile.Recording, error) {
	file := f.Tests.NewFile("probe", "")
	if err := f.Tests.ProfilePlain(ctx, f.Name, length, f.Tests.Run.Limit(), file); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", profile.ErrUnavailable, err)
	}
	return profile.AddTimed(nil, data, 0, nil)
}

// CountedCalls is the number of calls over which to count. Both sides of a comparison need the same.
func CountedCalls(all ...build.Found) int {
	const most, affordable = 1000, 0.01
	calls := most
	for _, f := range all {
		calls = min(calls, f.Pace.CallsIn(affordable))
	}
	return calls
}

// Allocations records every allocation of so many calls. Twice the calls less once leaves any set-up out.
func Allocations(ctx context.Context, f build.Found, calls int) (*profile.Recording, error) {
	v, err := open(ctx, f, f.Tests)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	var totals [3][]byte // each includes those before it
	for i, n := range []int{1, calls, 2 * calls} {
		if totals[i], _, err = v.record(turns.AllocsProbe, n); err != nil {
			return nil, err
		}
	}
	return profile.Weighted(totals[:], []float64{1, -2, 1}, calls)
}
