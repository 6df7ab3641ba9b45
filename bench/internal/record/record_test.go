package record

import (
	"slices"
	"testing"
)

func TestAFigureCarriesItsRole(t *testing.T) {
	w := Workload{Answer: "8512", Problem: &Problem{Counts: "paths", Unit: "update"}}
	want := []Figure{
		{Metric{Unit: "paths/op", Role: Answer, Exact: true}, 8512},
		{Metric{Unit: "updates/op", Role: Work, Exact: true}, 50},
		{Metric{Unit: "est-cycles/update", Role: Cycles}, 4},
	}
	if got := w.Figures(&Entry{Work: 50}, Sample{}, 200, Estimate); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	w.Answer = "29805993260994000001" // which a float64 would round
	if got := w.Figures(&Entry{Work: 50}, Sample{}, 200, Estimate); !slices.Equal(got, want[1:]) {
		t.Errorf("got %v", got)
	}
}

func TestAWarningIsGivenOnceForAllItsNames(t *testing.T) {
	var all Warnings
	for _, name := range []string{"A", "B", "A"} {
		all.Add(OnlyOnOneSide, "old", name)
	}
	if got := all.Strings(); !slices.Equal(got, []string{"not compared, as on the old side only: A and B"}) {
		t.Errorf("got %q", got)
	}
}

func TestAllocationIsCountedOnceAtItsOutermostFrame(t *testing.T) {
	root := Frame{Value: 10, Children: []*Frame{
		{Value: 4, Origin: Allocator, Children: []*Frame{{Value: 3, Origin: Allocator}}},
		{Value: 5, Children: []*Frame{{Value: 2, Origin: Allocator}}},
	}}
	if root.Allocating() != 6 || root.Own() != 1 {
		t.Errorf("%d of it allocates, and %d is its own", root.Allocating(), root.Own())
	}
}
