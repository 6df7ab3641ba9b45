package race

import "testing"

func TestSetUpIsLeftOutOfTheCostOfALearnedSearch(t *testing.T) {
	// A call costs 500 cycles, and 12 more for each recursion.
	if got, isKnown := cyclesBeyondSetUp([2]float64{620, 12_500}, [2]float64{10, 1000}); !isKnown || got != 12 {
		t.Errorf("got %v cycles a recursion (%t), want 12", got, isKnown)
	}
	if got, isKnown := cyclesBeyondSetUp([2]float64{620, 740}, [2]float64{10, 20}); isKnown {
		t.Errorf("a case that is mostly set-up gave %v", got)
	}
}
