package gate

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// On a simulated machine, with drift, spikes and a lucky or unlucky layout for every binary.
func TestFalseAlarmsAndMisses(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	const trials, threshold = 100, 0.05
	for slowdown, want := range map[float64]Verdict{1: Same, 1.1: Slower, 0.9: Faster} {
		right, regressed := 0, 0
		for range trials {
			var luck [2][Layouts]float64
			for i := range 2 * Layouts {
				luck[i%2][i/2] = random.NormFloat64() / 100
			}
			drift, calls := 0.0, 0
			d := &Duel{Measure: func(_ context.Context, side, layout int) (float64, error) {
				if calls++; calls > 3000 {
					return 0, context.DeadlineExceeded
				}
				drift += random.NormFloat64() / 50
				return math.Exp(drift+luck[side][layout]+random.ExpFloat64()/20) * math.Pow(slowdown, float64(side)), nil
			}}
			if err := Decide(t.Context(), []*Duel{d}, threshold, time.Hour, func(float64) {}); err != nil {
				t.Fatal(err)
			}
			if Judge(d.Ratio, threshold) == want {
				right++
			}
			if Regressed(d.Ratio, threshold) {
				regressed++
			}
		}
		if right < trials*9/10 || slowdown > 1 && regressed < trials*9/10 || slowdown <= 1 && regressed > 0 {
			t.Errorf("slowdown %v: %d of %d verdicts are %q, and %d are regressions", slowdown, right, trials, want, regressed)
		}
	}
}

func TestTheBudgetEndsAnUndecidedDuel(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	d := &Duel{Measure: func(context.Context, int, int) (float64, error) { return math.Exp(random.NormFloat64()), nil }}
	if err := Decide(t.Context(), []*Duel{d}, 0.05, -1, func(float64) {}); err != nil || Judge(d.Ratio, 0.05) != TooNoisy || len(d.Samples[0]) != 2*Layouts {
		t.Errorf("%+v after %d rounds: %v", d.Ratio, len(d.Samples[0]), err)
	}
}
