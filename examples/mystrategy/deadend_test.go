package main

import (
	"testing"

	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/enumerators/verify"
)

func TestSuite(t *testing.T) {
	if err := verify.Tours(t.Context(), deadEnd{}, verify.Standard).Err(); err != nil {
		t.Error(err)
	}
}

func TestHarness(t *testing.T) {
	results, err := bench.Run(t.Context(), bench.Config{
		Suite:      "quick",
		Boards:     []tour.Board{{Rows: 6, Cols: 6}},
		Strategies: []string{"pruned", "lookahead"},
		Counters:   []tour.Strategy{deadEnd{}},
		Dir:        t.TempDir(),
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, timed := results.Speedup("6x6", "deadend", "pruned"); !timed || results.Err() != nil {
		t.Errorf("deadend was not timed: %v", results.Err())
	}
}

func BenchmarkDeadEnd(b *testing.B) { bench.Tour(b, deadEnd{}, tour.Board{Rows: 6, Cols: 6}) }

func TestRingsIsRight(t *testing.T) {
	if err := verify.Walks(t.Context(), rings{}, verify.Quick).Err(); err != nil {
		t.Error(err)
	}
}
