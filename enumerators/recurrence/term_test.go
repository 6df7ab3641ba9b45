package recurrence_test

import (
	"math/big"
	"testing"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/recurrence"
	"github.com/tourbench/tourbench/enumerators/tour"
)

func TestFarTermsAgreeWithTheSweep(t *testing.T) {
	r, err := recurrence.ForRows(t.Context(), 5, 0, tour.Options{})
	if err != nil {
		t.Fatal(err)
	}
	counts, _ := tour.GreekKey.Counts(t.Context(), 5, 150, tour.Options{})
	modulus := big.NewInt(1000)
	for i, want := range counts {
		exact, _ := r.Term(t.Context(), int64(i+1), nil)
		reduced, _ := r.Term(t.Context(), int64(i+1), modulus)
		if exact.Cmp(want) != 0 || reduced.Cmp(new(big.Int).Mod(want, modulus)) != 0 {
			t.Fatalf("a(%d) = %v, or %v; want %v", i+1, exact, reduced, want)
		}
	}
	if _, err := r.Term(t.Context(), 1e12, nil); err == nil {
		t.Error("a term of 10^11 digits was not refused")
	}
}

func TestProjectEuler237(t *testing.T) {
	r, err := recurrence.ForStrip(t.Context(), tour.NearEnd, 4, 0, tour.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := r.Term(t.Context(), 1e12, big.NewInt(1e8)); err != nil || got.Int64() != 15836928 {
		t.Errorf("%v, %v", got, err)
	}
}

func TestTheKingsRecurrencesAreProved(t *testing.T) {
	king := graph.Moves{Piece: graph.Piece{Name: "king"}}
	for rows := 3; rows <= 4; rows++ {
		strip := graph.Strip{Rows: rows, Kind: tour.ClosedStrip, Moves: king}
		transfer, err := strip.Transfer(t.Context(), tour.Options{})
		if err != nil {
			t.Fatal(err)
		}
		r, err := recurrence.ForTransfer(t.Context(), transfer, 0, tour.Options{})
		if err != nil || !r.Proved {
			t.Fatalf("%d rows: proved %t, %v", rows, r.Proved, err)
		}
		const beyondTheProof = 400
		q, _ := strip.Query(beyondTheProof)
		want, _ := graph.Named("graph-sweep").Count(t.Context(), q, tour.Options{})
		if got, err := r.Term(t.Context(), beyondTheProof, nil); err != nil || got.Cmp(want.Tours) != 0 {
			t.Errorf("%d rows: %v, want %v (%v)", rows, got, want.Tours, err)
		}
		if few, err := recurrence.ForTransfer(t.Context(), transfer, len(r.Initial)+transfer.States()-1, tour.Options{}); err == nil && few.Proved {
			t.Errorf("%d rows: proved from too few terms", rows)
		}
	}
}
