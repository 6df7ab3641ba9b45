package stats

import (
	"slices"
	"testing"
)

func observed(ratios ...float64) (all []Observation) {
	for layout, ratio := range ratios {
		all = append(all, Observation{ratio, layout})
	}
	return all
}

func TestOneWildRoundSpoilsNothing(t *testing.T) {
	found := Question{Threshold: 0.05, Rows: 1}.Look(observed(1, 1.01, 0.99, 1, 1.01, 0.99, 1, 1.01, 3))
	if found.Verdict != Same || !found.Settled || found.Ratio.Value > 1.01 {
		t.Errorf("%+v", found)
	}
}

func TestAChangeNearTheThresholdIsNotSettled(t *testing.T) {
	found := Question{Threshold: 0.05, Rows: 1}.Look(observed(1.04, 1.06, 1.05, 1.04, 1.06, 1.05))
	if found.Verdict != Worse || found.Settled {
		t.Errorf("%+v", found)
	}
}

func TestRoundsUnderOneLayoutCountOnce(t *testing.T) {
	once, q := observed(1.01, 1.07, 1.03, 0.98, 1.09, 1.02), Question{Threshold: 0.05, Rows: 1}
	if a, b := q.Look(once), q.Look(slices.Repeat(once, 8)); a != b {
		t.Errorf("repeating the rounds turned %+v into %+v", a, b)
	}
}

func TestOnlyADifferenceAllowsForTheOtherRows(t *testing.T) {
	same, slower := observed(1, 1.02, 0.98, 1.01, 0.99, 1), observed(1.1, 1.14, 1.06, 1.12, 1.08, 1.1)
	few, many := Question{Threshold: 0.05, Rows: 1}, Question{Threshold: 0.05, Rows: 500}
	if few.Look(same).Ratio != many.Look(same).Ratio || !few.Look(slower).Regression || many.Look(slower).Verdict != Undecided {
		t.Errorf("%+v, and %+v", many.Look(same), many.Look(slower))
	}
}
