package stats

import (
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
	rounds := []Observation{{Ratio: 1.02 * 1.5, Head: 1.02, Base: 1.02, IsWhole: true, RatioError: 0.001}}
	for layout, head := range []float64{1.01, 0.99, 1, 0.98, 1.02, 1, 0.98} {
		rounds = append(rounds, Observation{Ratio: head, Head: head, Layout: 1 + layout})
	}
	if ratio := Paired(rounds, Alpha); ratio.Value < 1.49 || ratio.Value > 1.51 || ratio.Spread(ratio.Value) > 0.05 {
		t.Errorf("%+v, want 1.5", ratio)
	}
}

func TestAnAllowanceOnlyWidens(t *testing.T) {
	if e := (Estimate{1, 0.9, 1.1}).Allowing(0.1); e.Value != 1 || e.Low > 0.87 || e.High < 1.14 {
		t.Errorf("%+v", e)
	}
}
