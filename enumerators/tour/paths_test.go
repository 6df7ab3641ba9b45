package tour_test

import (
	"math/rand/v2"
	"testing"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/solve"
	"github.com/tourbench/tourbench/enumerators/tour"
)

func countPaths(t *testing.T, b tour.Board, anyStart bool, o tour.Options) (solve.Answer, error) {
	t.Helper()
	return solve.Request{Strategy: "path-dense", Options: o}.Count(t.Context(), solve.Question{Board: b, Partial: true, AnyStart: anyStart})
}

func TestSelfAvoidingAgreesWithTheOEIS(t *testing.T) {
	for _, id := range []string{"A007764", "A140517"} {
		family, _ := known.FamilyOf(id)
		for i, want := range family.Terms[1:12] {
			for _, o := range []tour.Options{{Threads: 1}, {Threads: 3, Confirm: true}} {
				got, err := countPaths(t, family.Board(family.First+1+i), false, o)
				if err != nil || got.Tours.Cmp(want) != 0 {
					t.Errorf("%s(%d) with %+v: %v, want %v (%v)", id, family.First+1+i, o, got.Tours, want, err)
				}
			}
		}
	}
}

// holedBoard has two free cells for its ends, which are on the border if that is wanted.
func holedBoard(random *rand.Rand, most int, onBorder bool) tour.Board {
	b := tour.Board{Rows: 1 + random.IntN(most), Cols: 1 + random.IntN(most)}
	cell := func() tour.Cell { return tour.Cell{Row: 1 + random.IntN(b.Rows), Col: 1 + random.IntN(b.Cols)} }
	end := func() tour.Cell {
		for {
			if c := cell(); !onBorder || c.Row == 1 || c.Col == 1 || c.Row == b.Rows || c.Col == b.Cols {
				return c
			}
		}
	}
	b.Start, b.End = end(), end()
	isTaken := map[tour.Cell]bool{b.Start: true, b.End: true}
	for range random.IntN(2) * random.IntN(5) {
		if c := cell(); !isTaken[c] {
			b.Holes, isTaken[c] = append(b.Holes, c), true
		}
	}
	return b
}

func TestSelfAvoidingAgreesWithTheGraphSweep(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for i := range 600 {
		b, anyStart := holedBoard(random, 5+i%4, i%2 == 0), false
		switch i % 5 {
		case 0:
			b.End = tour.Cell{}
		case 1:
			b.Start, b.End, b.Closed = tour.Cell{}, tour.Cell{}, true
		case 2:
			b.End, anyStart = tour.Cell{}, true
		}
		q, err := graph.Moves{}.On(b)
		if q.Partial = true; anyStart {
			q.Start = graph.Anywhere
		}
		if err != nil {
			t.Fatal(err)
		}
		want, _ := graph.Named("graph-sweep").Count(t.Context(), q, tour.Options{})
		got, err := countPaths(t, b, anyStart, tour.Options{Threads: 1 + i%3, Confirm: i%7 == 0})
		if err != nil || got.Tours.Cmp(want.Tours) != 0 {
			t.Fatalf("%+v, any start %t: %v, want %v (%v)", b, anyStart, got.Tours, want.Tours, err)
		}
	}
}

func TestEndsOnTheBorderAgreeWithTheHashedSweep(t *testing.T) {
	random, withTours := rand.New(rand.NewPCG(9, 10)), 0
	for range 1000 {
		b := holedBoard(random, 8, true)
		got, want := count(t, "frontier", b, tour.Options{Threads: 2}), count(t, "frontier-map", b, tour.Options{})
		if got.Tours.Cmp(want.Tours) != 0 {
			t.Fatalf("%+v: %v, want %v", b, got.Tours, want.Tours)
		}
		withTours += want.Tours.Sign()
	}
	if withTours < 150 {
		t.Errorf("only %d boards had tours", withTours)
	}
}

func TestShardsOfSelfAvoidingPathsMerge(t *testing.T) {
	b := size(6, 60) // with a free end, so that the start by itself is counted too
	want, _ := countPaths(t, b, false, tour.Options{})
	var shards []tour.Shard
	for k := 1; k <= 3; k++ {
		shard, err := solve.Request{Options: tour.Options{Confirm: true}}.Shard(t.Context(), solve.Question{Board: b, Partial: true}, k, 3)
		if err != nil {
			t.Fatal(err)
		}
		shards = append(shards, shard)
	}
	if got, err := tour.Merge(shards); err != nil || got.Tours.Cmp(want.Tours) != 0 {
		t.Errorf("%v, want %v (%v)", got.Tours, want.Tours, err)
	}
	shards[0], _ = tour.CountShard(t.Context(), tour.Named("frontier"), b, tour.Options{Confirm: true}, 1, 3)
	if _, err := tour.Merge(shards); err == nil {
		t.Error("a shard of tours was merged with those of paths")
	}
}
