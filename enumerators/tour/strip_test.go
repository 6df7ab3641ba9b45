package tour_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/solve"
	"github.com/tourbench/tourbench/enumerators/tour"
)

func sumOverStarts(t *testing.T, b tour.Board) *big.Int {
	t.Helper()
	sum := new(big.Int)
	for i := range b.Rows * b.Cols {
		b.Start = tour.Cell{Row: i/b.Cols + 1, Col: i%b.Cols + 1}
		if !slices.Contains(b.Holes, b.Start) {
			sum.Add(sum, count(t, "frontier-map", b, tour.Options{}).Tours)
		}
	}
	return sum
}

func TestEveryKindOfStripAgreesWithItsBoards(t *testing.T) {
	for _, kind := range []tour.StripKind{tour.GreekKey, tour.ClosedStrip, tour.NearEnd, tour.FarEnd, tour.AnyStart} {
		for _, size := range [][2]int{{1, 5}, {2, 7}, {3, 8}, {4, 7}, {5, 7}, {6, 7}, {7, 3}} {
			counts, err := kind.Counts(t.Context(), size[0], size[1], tour.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for i, got := range counts {
				b := kind.Board(size[0], i+1)
				want := count(t, "frontier-map", b, tour.Options{}).Tours
				if kind == tour.AnyStart {
					want = sumOverStarts(t, b)
				}
				if got.Cmp(want) != 0 {
					t.Errorf("kind %d, %v: %v, want %v", kind, b, got, want)
				}
			}
		}
	}
}

func TestAnyStartIsTheSumOverStarts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		b := tour.Board{Rows: 1 + random.IntN(6), Cols: 1 + random.IntN(6)}
		for range random.IntN(3) {
			b.Holes = append(b.Holes, tour.Cell{Row: 1 + random.IntN(b.Rows), Col: 1 + random.IntN(b.Cols)})
		}
		got, err := solve.Request{Options: tour.Options{Threads: 2}}.Count(t.Context(), solve.Question{Board: b, AnyStart: true})
		if want := sumOverStarts(t, b); err != nil || got.Tours.Cmp(want) != 0 {
			t.Errorf("%v: %v, %v; want %v", b, got.Tours, err, want)
		}
	}
}

func TestAnyStartGivesThePublishedCounts(t *testing.T) {
	published, _ := known.Lookup("A096969")
	for i, want := range published.Terms[:13] {
		q := solve.Question{Board: tour.Board{Rows: i + 1, Cols: i + 1}, AnyStart: true}
		got, err := solve.Request{Options: tour.Options{Confirm: i%2 == 0}}.Count(t.Context(), q)
		if err != nil || got.Tours.Cmp(want) != 0 {
			t.Errorf("side %d: %v, %v; want %v", i+1, got.Tours, err, want)
		}
	}
}
