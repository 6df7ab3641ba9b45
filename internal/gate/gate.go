// Package gate decides whether new code is slower than old, on a machine that will not keep still.
//
// It times the two sides in pairs, under several link layouts, and adds rounds until each
// interval decides or the time is up. Every look at the data spends part of one error budget,
// so that looking again cannot make a false alarm likely.
package gate

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tourbench/tourbench/internal/stats"
)

// Layouts is the number of link layouts that each side is built under.
const Layouts = 6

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
func Judge(ratio stats.Estimate, threshold float64) Verdict {
	switch {
	case ratio.Confidence < 1-stats.Alpha:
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
func Regressed(ratio stats.Estimate, threshold float64) bool {
	return Judge(ratio, threshold) == Slower && ratio.Value > 1+threshold
}

func decided(ratio stats.Estimate, threshold float64) bool {
	verdict := Judge(ratio, threshold)
	return verdict == Faster || verdict != TooNoisy && (ratio.Low > 1+threshold || ratio.Spread(1) <= threshold)
}

// A Duel is one benchmark on both sides.
type Duel struct {
	// Measure returns the seconds of side 0 (old) or 1 (new) under a layout.
	Measure func(ctx context.Context, side, layout int) (float64, error)

	Samples [2][]float64
	Ratio   stats.Estimate // new over old
	Err     error

	spent time.Duration
	looks int
}

// Decide plays the duels, interleaved, and gives each an equal share of the time, so that a slow
// benchmark cannot starve the rest. Each gets enough rounds for one interval, even past the budget.
func Decide(ctx context.Context, duels []*Duel, threshold float64, budget time.Duration, progress func(done float64)) error {
	began := time.Now()
	for open := slices.Clone(duels); len(open) > 0; {
		d := slices.MinFunc(open, func(a, b *Duel) int { return cmp.Compare(a.spent, b.spent) })
		d.play(ctx)
		if err := ctx.Err(); err != nil {
			return err
		}
		progress(min(0.99, time.Since(began).Seconds()/budget.Seconds()))
		rounds, settled := len(d.Samples[0]), d.Err != nil
		timeUp := rounds%Layouts == 0 && rounds >= 2*Layouts && time.Since(began) > budget
		if !settled && (timeUp || rounds == 3*Layouts<<d.looks) {
			d.looks++
			d.estimate(stats.Alpha / float64(len(duels)) / float64(d.looks*(d.looks+1))) // 1/2, 1/6, 1/12, ... add up to 1
			settled = timeUp || decided(d.Ratio, threshold)
		}
		if settled {
			open = slices.DeleteFunc(open, func(other *Duel) bool { return other == d })
		}
	}
	return nil
}

func (d *Duel) play(ctx context.Context) {
	began, round := time.Now(), len(d.Samples[0])
	first := (round + round/Layouts + 1) % 2 // each layout has each side first in turn
	for _, side := range []int{first, 1 - first} {
		seconds, err := d.Measure(ctx, side, round%Layouts)
		if d.Err = err; err != nil {
			return
		}
		d.Samples[side] = append(d.Samples[side], seconds)
	}
	d.spent += time.Since(began)
}

// estimate covers two kinds of luck. More rounds average out the machine's, but not that of the
// few layouts, so the interval must also hold a t-interval over those.
func (d *Duel) estimate(alpha float64) {
	d.Ratio = stats.Paired(d.Samples[1], d.Samples[0], alpha)
	var medians [Layouts]float64
	for layout := range medians {
		var logs []float64
		for i := layout; i < len(d.Samples[0]); i += Layouts {
			logs = append(logs, math.Log(d.Samples[1][i]/d.Samples[0][i]))
		}
		medians[layout] = stats.Median(logs, alpha).Value
	}
	t := distuv.StudentsT{Sigma: 1, Nu: Layouts - 1}.Quantile(1 - stats.Alpha/2)
	margin := math.Exp(t * stat.StdDev(medians[:], nil) / math.Sqrt(Layouts))
	d.Ratio.Low, d.Ratio.High = min(d.Ratio.Low, d.Ratio.Value/margin), max(d.Ratio.High, d.Ratio.Value*margin)
}
