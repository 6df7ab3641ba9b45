package gate

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// decide plays one duel, and fails a measurement under a layout that was not linked.
func decide(t *testing.T, budget time.Duration, measure func(side, layout int) float64) *Duel {
	t.Helper()
	var linked [2]int
	d := &Duel{Measure: func(_ context.Context, side, layout int) (float64, error) {
		if layout >= linked[side] {
			return 0, errors.New("that layout is not linked")
		}
		return measure(side, layout), nil
	}}
	link := func(_ context.Context, side, layouts int) error {
		linked[side] = max(linked[side], layouts)
		return nil
	}
	m := Match{Duels: []*Duel{d}, Link: link, Threshold: threshold, Budget: budget, Progress: func(float64) {}}
	if err := errors.Join(m.Decide(t.Context()), d.Err); err != nil {
		t.Fatal(err)
	}
	return d
}

const threshold = 0.05

// On a simulated machine with drift and spikes, where the alignment of a loop costs half the
// binaries 6%. Six layouts could not settle that, however many rounds they had.
func TestFalseAlarmsAndMisses(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	const trials = 100
	for _, c := range []struct {
		slowdown float64
		want     Verdict
	}{{1, Same}, {1.1, Slower}, {0.9, Faster}} {
		slowdown, want, right, regressed := c.slowdown, c.want, 0, 0
		for range trials {
			var luck [2][maxLayouts]float64
			for i := range 2 * maxLayouts {
				luck[i%2][i/2] = 0.06 * float64(random.IntN(2))
			}
			drift := 0.0
			d := decide(t, time.Minute, func(side, layout int) float64 {
				drift += random.NormFloat64() / 50
				return math.Exp(drift+luck[side][layout]+random.ExpFloat64()/20) * math.Pow(slowdown, float64(side))
			})
			if Judge(d.Ratio, threshold) == want {
				right++
			}
			if Regressed(d.Ratio, threshold) {
				regressed++
			}
		}
		if right < trials*95/100 || slowdown > 1 && regressed < trials*95/100 || slowdown <= 1 && regressed > 0 {
			t.Errorf("slowdown %v: %d of %d verdicts are %q, and %d are regressions", slowdown, right, trials, want, regressed)
		}
	}
}

func TestTheBudgetEndsAnUndecidedDuel(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	d := decide(t, -1, func(int, int) float64 { return math.Exp(random.NormFloat64()) })
	if Judge(d.Ratio, threshold) != TooNoisy || len(d.Samples[0]) != 2*firstLayouts {
		t.Errorf("%+v after %d rounds", d.Ratio, len(d.Samples[0]))
	}
}
