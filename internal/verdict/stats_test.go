package verdict

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestIntervalsCoverTheTruth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, estimate := range map[string]func(a, b []float64, alpha float64) Estimate{"paired": Paired, "unpaired": Unpaired} {
		for _, n := range []int{6, 40} {
			const trials, truth = 500, 1.3
			missed, decided := 0, 0
			for range trials {
				a, b := make([]float64, n), make([]float64, n)
				for i := range a { // noise that only adds time, with a long tail
					a[i], b[i] = truth*math.Exp(random.ExpFloat64()/20), math.Exp(random.ExpFloat64()/20)
				}
				e := estimate(a, b, Alpha)
				if e.Low > truth || e.High < truth || e.Confidence < 1-Alpha {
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

func TestFewSamplesEarnLittleConfidence(t *testing.T) {
	a, b := []float64{3, 1, 2}, []float64{1, 1, 1}
	if paired, unpaired := Paired(a, b, Alpha), Unpaired(a, b, Alpha); paired.Confidence != 0.75 || math.Abs(unpaired.Confidence-0.9) > 1e-9 {
		t.Errorf("%+v and %+v", paired, unpaired)
	}
	if Median(a, Alpha); a[0] != 3 {
		t.Error("the samples were sorted in place, which breaks their pairing")
	}
}
