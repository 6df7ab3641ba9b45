package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/record"
)

func TestIntervalsCoverTheTruth(t *testing.T) {
	if testing.Short() {
		t.Skip("the simulation takes seconds")
	}
	random := rand.New(rand.NewPCG(1, 1))
	for name, estimate := range map[string]func(a, b []float64, alpha float64) Estimate{"paired": paired, "unpaired": Unpaired} {
		for _, n := range []int{6, 40} {
			const trials, truth = 500, 1.3
			missed, decided := 0, 0
			for range trials {
				a, b := make([]float64, n), make([]float64, n)
				for i := range a { // noise that only adds time, with a long tail
					a[i], b[i] = truth*math.Exp(random.ExpFloat64()/20), math.Exp(random.ExpFloat64()/20)
				}
				e := estimate(a, b, Alpha)
				if e.Low > truth || e.High < truth || !e.Bounded() {
					missed++
				}
				if e.Low > 1 {
					decided++
				}
			}
			if missed > trials*7/100 || decided < trials*9/10 {
				t.Errorf("%s, %d samples: %d of %d intervals missed, and %d showed the difference", name, n, missed, trials, decided)
			}
		}
	}
}

func TestJudge(t *testing.T) {
	for ratio, want := range map[Estimate]record.Verdict{
		{1.08, 1.06, 1.10}: record.Worse, {1.01, 1.005, 1.02}: record.Same, {1.03, 0.99, 1.07}: record.Undecided, {0.9, 0.8, 0.99}: record.Better, Unbounded(2): record.Undecided,
	} {
		if got := Judge(ratio, 0.05); got != want {
			t.Errorf("%v is %s, want %s", ratio, got, want)
		}
	}
}

func TestFewSamplesEarnNoNarrowInterval(t *testing.T) {
	a, b := []float64{3, 1, 2}, []float64{1, 1, 1}
	if paired, unpaired := paired(a, b, Alpha), Unpaired(a, b, Alpha); paired.Low >= 1 || paired.High <= 3 || unpaired.Bounded() {
		t.Errorf("%+v and %+v", paired, unpaired)
	}
	if Median(a); a[0] != 3 {
		t.Error("the samples were sorted in place, which breaks their pairing")
	}
}

func paired(a, b []float64, alpha float64) Estimate {
	var rounds []Observation
	for i := range a {
		rounds = append(rounds, Observation{Ratio: a[i] / b[i], Layout: i})
	}
	return Paired(rounds, alpha)
}
