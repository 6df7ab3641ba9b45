package measure

import (
	"context"
	"math"
	"testing"
	"time"
)

// spells makes a subject whose core is quiet in the samples that isQuiet picks, and counts its samples.
func spells(isQuiet func(sample int) bool) (s *Subject, samples *int) {
	samples = new(int)
	s = &Subject{method: sliced{}, Polled: true, Pace: Reading{Busy: 1}, Take: func(context.Context, Order) (Reading, error) {
		*samples++
		reading := simulate(1, 0)[0]
		if isQuiet(*samples) {
			reading = simulate(1, 100)[0]
		}
		reading.Seconds = float64(*samples) / 1000
		return reading, nil
	}}
	return s, samples
}

func TestOnlyTheDisturbedRoundsAreTakenAgain(t *testing.T) {
	const rounds = 6
	lucky, luckySamples := spells(func(int) bool { return true })
	unlucky, unluckySamples := spells(func(sample int) bool { return sample%3 == 0 })
	subjects, loop := []*Subject{lucky, unlucky}, Loop{}
	for range rounds {
		if err := loop.Round(t.Context(), subjects); err != nil {
			t.Fatal(err)
		}
	}
	if err := loop.Retake(t.Context(), subjects, rounds, 0); err != nil || *unluckySamples != rounds {
		t.Fatalf("with no time there were %d samples: %v", *unluckySamples, err)
	}
	if err := loop.Retake(t.Context(), subjects, rounds, time.Hour); err != nil || *luckySamples != rounds || *unluckySamples != 3*rounds {
		t.Fatalf("there were %d and %d samples: %v", *luckySamples, *unluckySamples, err)
	}
	want := loop.Samples(lucky)[0].QuietCycles
	for round, sample := range loop.Samples(unlucky) {
		if !(math.Abs(sample.QuietCycles/want-1) < 0.001) {
			t.Errorf("round %d: %.0f cycles, want %.0f", round, sample.QuietCycles, want)
		}
		if typical := float64(round+1) / 1000; sample.Seconds != typical {
			t.Errorf("round %d: the typical time became %v, from %v", round, sample.Seconds, typical)
		}
	}
}
