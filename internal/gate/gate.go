// Package gate decides whether new code is slower than old, on a machine that will not keep still.
//
// It times the two sides in pairs, and adds rounds and link layouts until each interval decides
// or the time is up. Every look at the data spends part of one error budget, so that looking
// again cannot make a false alarm likely.
package gate

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tourbench/tourbench/internal/verdict"
)

const (
	firstLayouts    = 6
	maxLayouts      = 48 // which bounds the space that the binaries take
	roundsPerLayout = 2 * firstLayouts

	// layoutAlpha is the chance that identical code looks different through the luck of its layouts.
	// At verdict.Alpha that luck alone would use up all the false alarms allowed.
	layoutAlpha = 0.01
)

// layoutOf goes round the first few layouts, which settle a clear case, and then takes new ones.
func layoutOf(round int) int {
	if round < firstLayouts*roundsPerLayout {
		return round % firstLayouts
	}
	return round / roundsPerLayout % maxLayouts
}

// A Verdict is what an interval says.
type Verdict string

// The verdicts.
const (
	Faster   Verdict = "faster"
	Slower   Verdict = "slower"
	Same     Verdict = "no difference"
	TooNoisy Verdict = "too noisy to tell"
)

// Judge reads a ratio of new time to old. The threshold is a fraction, such as 0.05.
func Judge(ratio verdict.Estimate, threshold float64) Verdict {
	switch {
	case ratio.Confidence < 1-verdict.Alpha:
		return TooNoisy
	case ratio.Low > 1:
		return Slower
	case ratio.High < 1:
		return Faster
	case ratio.Spread(1) <= threshold:
		return Same
	}
	return TooNoisy
}

// Regressed reports a slowdown that is both significant and past the threshold.
func Regressed(ratio verdict.Estimate, threshold float64) bool {
	return Judge(ratio, threshold) == Slower && ratio.Value > 1+threshold
}

func decided(ratio verdict.Estimate, threshold float64) bool {
	outcome := Judge(ratio, threshold)
	return outcome == Faster || outcome != TooNoisy && (ratio.Low > 1+threshold || ratio.Spread(1) <= threshold)
}

// A Duel is one benchmark on both sides.
type Duel struct {
	// Measure returns the seconds of side 0 (old) or 1 (new) under a layout.
	Measure func(ctx context.Context, side, layout int) (float64, error)

	Samples [2][]float64
	Ratio   verdict.Estimate // new over old
	Err     error

	spent time.Duration
	looks int
}

// A Match is the duels between two builds.
type Match struct {
	Duels []*Duel
	// Link sees to it that side 0 (old) or 1 (new) exists under at least so many layouts.
	Link      func(ctx context.Context, side, layouts int) error
	Threshold float64
	Budget    time.Duration // it starts when the first layouts are linked
	Progress  func(done float64)
}

// Decide plays the duels, interleaved, and gives each an equal share of the time, so that a slow
// benchmark cannot starve the rest. Each gets enough rounds for one interval, even past the budget.
func (m Match) Decide(ctx context.Context) error {
	if err := m.linkBoth(ctx, firstLayouts); err != nil {
		return err
	}
	began := time.Now()
	for open := slices.Clone(m.Duels); len(open) > 0; {
		d := slices.MinFunc(open, func(a, b *Duel) int { return cmp.Compare(a.spent, b.spent) })
		if err := m.linkBoth(ctx, 1+layoutOf(len(d.Samples[0]))); err != nil {
			return err
		}
		d.play(ctx)
		if err := ctx.Err(); err != nil {
			return err
		}
		m.Progress(min(0.99, time.Since(began).Seconds()/m.Budget.Seconds()))
		rounds, settled := len(d.Samples[0]), d.Err != nil
		timeUp := rounds%firstLayouts == 0 && rounds >= 2*firstLayouts && time.Since(began) > m.Budget
		if !settled && (timeUp || rounds == 3*firstLayouts<<d.looks) {
			d.looks++
			d.estimate(verdict.Alpha / float64(len(m.Duels)) / float64(d.looks*(d.looks+1))) // 1/2, 1/6, 1/12, ... add up to 1
			settled = timeUp || decided(d.Ratio, m.Threshold)
		}
		if settled {
			open = slices.DeleteFunc(open, func(other *Duel) bool { return other == d })
		}
	}
	return nil
}

func (m Match) linkBoth(ctx context.Context, layouts int) error {
	for side := range 2 {
		if err := m.Link(ctx, side, layouts); err != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
	return nil
}

func (d *Duel) play(ctx context.Context) {
	began, round := time.Now(), len(d.Samples[0])
	first := (round + round/firstLayouts + 1) % 2 // each layout has each side first in turn
	for _, side := range []int{first, 1 - first} {
		seconds, err := d.Measure(ctx, side, layoutOf(round))
		if d.Err = err; err != nil {
			return
		}
		d.Samples[side] = append(d.Samples[side], seconds)
	}
	d.spent += time.Since(began)
}

// estimate covers two kinds of luck, the machine's and the layouts'. Rounds under one layout share
// its luck, so the interval must also hold a t-interval over the layouts.
func (d *Duel) estimate(alpha float64) {
	d.Ratio = verdict.Paired(d.Samples[1], d.Samples[0], alpha)
	var logs [maxLayouts][]float64
	for round, old := range d.Samples[0] {
		logs[layoutOf(round)] = append(logs[layoutOf(round)], math.Log(d.Samples[1][round]/old))
	}
	var medians []float64
	for _, own := range logs {
		if len(own) > 0 {
			medians = append(medians, verdict.Median(own, alpha).Value)
		}
	}
	n := float64(len(medians))
	t := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1 - layoutAlpha/2)
	margin := math.Exp(t * stat.StdDev(medians, nil) / math.Sqrt(n))
	d.Ratio.Low, d.Ratio.High = min(d.Ratio.Low, d.Ratio.Value/margin), max(d.Ratio.High, d.Ratio.Value*margin)
}
