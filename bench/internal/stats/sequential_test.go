package stats

import (
	"math"
	"slices"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// look takes the ratios of short rounds, each under a layout of its own.
func look(q Question, ratios ...float64) Finding {
	var rounds []Observation
	for layout, ratio := range ratios {
		rounds = append(rounds, Observation{Ratio: ratio, Layout: layout})
	}
	return q.Look(func(alpha float64) Estimate { return Paired(rounds, alpha) })
}

var oneRow = Question{Threshold: 0.05, Rows: 1}

func TestOneWildRoundSpoilsNothing(t *testing.T) {
	if found := look(oneRow, 1, 1.01, 0.99, 1, 1.01, 0.99, 1, 1.01, 3); found.Verdict != record.Same || !found.Settled || found.Ratio.Value > 1.01 {
		t.Errorf("%+v", found)
	}
}

func TestAChangeNearTheThresholdIsNotSettled(t *testing.T) {
	if found := look(oneRow, 1.04, 1.06, 1.05, 1.04, 1.06, 1.05); found.Verdict != record.Worse || found.Settled {
		t.Errorf("%+v", found)
	}
}

func TestRoundsUnderOneLayoutCountOnce(t *testing.T) {
	var once []Observation
	for layout, ratio := range []float64{1.01, 1.07, 1.03, 0.98, 1.09, 1.02} {
		once = append(once, Observation{Ratio: ratio, Layout: layout})
	}
	if a, b := Paired(once, Alpha), Paired(slices.Repeat(once, 8), Alpha); a != b {
		t.Errorf("repeating the rounds turned %+v into %+v", a, b)
	}
}

func TestOnlyADifferenceAllowsForTheOtherRows(t *testing.T) {
	same, slower := []float64{1, 1.02, 0.98, 1.01, 0.99, 1}, []float64{1.1, 1.14, 1.06, 1.12, 1.08, 1.1}
	many := Question{Threshold: 0.05, Rows: 500}
	amongMany := look(many, slower...)
	if look(many, same...).Verdict != record.Same || !look(oneRow, slower...).Regression || !amongMany.Leans || amongMany.Bounded {
		t.Errorf("%+v, and %+v", look(many, same...), amongMany)
	}
}

func TestAWholeRoundGivesTheChangeAndShortOnesTheLuck(t *testing.T) {
	whole := Observation{Ratio: 1.02 * 1.5, Head: 1.02, Base: 1.02, IsWhole: true, RatioError: 0.001}
	rounds := []Observation{whole, whole}
	for layout, head := range []float64{1.01, 0.99, 1, 0.98, 1.02, 1, 0.98} {
		rounds = append(rounds, Observation{Ratio: head, Head: head, Layout: 1 + layout})
	}
	if ratio := Paired(rounds, Alpha); ratio.Value < 1.49 || ratio.Value > 1.51 || ratio.Spread(ratio.Value) > 0.05 {
		t.Errorf("%+v, want 1.5", ratio)
	}
}

// withShortRounds adds eight whose heads are within 1% of no change.
func withShortRounds(wholes ...Observation) (rounds []Observation) {
	for _, head := range []float64{1.01, 0.99, 1, 1.005, 0.995, 1, 1.01, 0.99} {
		rounds = append(rounds, Observation{Ratio: head, Head: head, Layout: len(rounds)})
	}
	for _, whole := range wholes {
		whole.IsWhole, whole.Layout = true, len(rounds)
		rounds = append(rounds, whole)
	}
	return rounds
}

func TestOnlyLuckThatLastsAWholeRoundIsTakenOut(t *testing.T) {
	plain := Observation{Ratio: 1, Head: 1, Base: 1, RatioError: 0.002}
	late := Observation{Ratio: 1.5, Head: 1, Base: 1.7}
	sizedByN := Observation{Ratio: 1.2, Head: 1.2, Base: 1.2, RatioError: 0.002}
	for name, test := range map[string]struct {
		wholes []Observation
		want   float64
	}{
		"luck that passes":            {[]Observation{{Ratio: 1, Head: 0.84, Base: 1}}, 1},
		"luck that lasts":             {[]Observation{{Ratio: 1.11, Head: 1.11, Base: 1.11}, plain}, 1},
		"a late cost":                 {[]Observation{late, late}, 1.5},
		"a late cost, and early luck": {[]Observation{{Ratio: 1.5, Head: 0.9, Base: 1.7}, late}, 1.5},
		"a cost in every whole round": {[]Observation{sizedByN, sizedByN, sizedByN}, 1.2},
		"a disturbed round":           {[]Observation{{Ratio: 1.25, Head: 1, Base: 1, RatioError: 0.15}, plain}, 1},
	} {
		rounds := withShortRounds(test.wholes...)
		ratio := Paired(rounds, Alpha)
		if math.Abs(ratio.Value/test.want-1) > 0.005 || ratio.Spread(ratio.Value) > 0.06 || LacksWholeRounds(rounds) {
			t.Errorf("%s: %+v, want %v", name, ratio, test.want)
		}
	}
}

func TestLuckThatComesLateInOneRoundIsNoDifference(t *testing.T) {
	if ratio := Paired(withShortRounds(Observation{Ratio: 1.15, Head: 1, Base: 1.15}), 1-OwnLevel); ratio.Low > 1 {
		t.Errorf("%+v", ratio)
	}
}

func TestARareCostIsADifferenceOnceItComesTwice(t *testing.T) {
	rare := Observation{Ratio: 1.1, Head: 1, Base: 1, RatioError: 0.02}
	once, twice := Paired(withShortRounds(rare), 1-OwnLevel), Paired(withShortRounds(rare, rare), 1-OwnLevel)
	if once.Low > 1 || twice.Low < 1.05 {
		t.Errorf("once %+v, and twice %+v", once, twice)
	}
}

func TestWholeRoundsThatDisagreeWidenTheInterval(t *testing.T) {
	rounds := withShortRounds(Observation{Ratio: 1.2, Head: 1, Base: 1}, Observation{Ratio: 1.4, Head: 1, Base: 1})
	if ratio := Paired(rounds, Alpha); ratio.Low > 1.2 || ratio.High < 1.4 {
		t.Errorf("%+v", ratio)
	}
}

func TestTheSizeOfAChangeIsLessSureThanItsSign(t *testing.T) {
	q := Question{Threshold: 0.05, Rows: 1, SizeError: 0.25}
	for ratio, want := range map[float64]float64{1: 0, 1.06: 0.015 / 1.06, 2: 0.125, 0.5: 0.125, 10: 0.15} {
		found := look(q, slices.Repeat([]float64{ratio}, LeastRounds)...)
		isRight := found.Settled && found.Regression == (ratio > 1)
		if !isRight || math.Abs(found.Ratio.High/ratio-1-want) > 1e-6 {
			t.Errorf("%v gives %+v, want it off by up to %v", ratio, found, want)
		}
	}
}

func TestAnAllowanceOnlyWidens(t *testing.T) {
	if e := (Estimate{1, 0.9, 1.1}).Allowing(0.1); e.Value != 1 || e.Low > 0.87 || e.High < 1.14 {
		t.Errorf("%+v", e)
	}
}
