package tour_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tourbench/tourbench/enumerators/tour"
)

func TestListedAndSampledToursAreTours(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := boards(4, 5).Draw(t, "board")
		listed := map[string]bool{}
		var previous tour.Tour
		for each, err := range tour.All(context.Background(), b) {
			if err = errors.Join(err, b.Check(each)); err != nil || slices.Compare(previous, each) >= 0 {
				t.Fatalf("%v after %v: %v", each, previous, err)
			}
			listed[each.String()], previous = true, slices.Clone(each)
		}
		if want := count(t, "naive", b, tour.Options{}).Tours; int64(len(listed)) != want.Int64() {
			t.Fatalf("%v: listed %d tours, want %v", b, len(listed), want)
		}
		for each, err := range tour.Sample(context.Background(), b, 5, 1) {
			if !listed[each.String()] && (len(listed) > 0 || !errors.Is(err, tour.ErrNoTours)) {
				t.Fatalf("%v: drew %v, %v", b, each, err)
			}
		}
	})
}

func TestSamplesAreUniform(t *testing.T) {
	for _, b := range []tour.Board{size(4, 4), {Rows: 4, Cols: 6, Closed: true}, {Rows: 3, Cols: 5, Start: tour.Cell{Row: 2, Col: 2}}} {
		const each = 200
		tours, drawn := int(count(t, "frontier", b, tour.Options{}).Tours.Int64()), map[string]float64{}
		for sample, err := range tour.Sample(t.Context(), b, each*tours, 7) {
			if err != nil {
				t.Fatal(err)
			}
			drawn[sample.String()]++
		}
		chiSquared, freedom := 0.0, float64(tours-1)
		for _, times := range drawn {
			chiSquared += (times - each) * (times - each) / each
		}
		if len(drawn) != tours || math.Abs(chiSquared-freedom) > 3.5*math.Sqrt(2*freedom) {
			t.Errorf("%v: %d of %d tours drawn, chi-squared %.1f", b, len(drawn), tours, chiSquared)
		}
	}
}

func TestSamplesFollowTheSeed(t *testing.T) {
	b := size(30, 6) // more tours than fit a word
	first := func(n int, seed uint64) string {
		for each, err := range tour.Sample(t.Context(), b, n, seed) {
			if err = errors.Join(err, b.Check(each)); err != nil {
				t.Fatal(err)
			}
			return each.String()
		}
		return ""
	}
	if first(1, 5) != first(9, 5) || first(1, 5) == first(1, 6) {
		t.Error("the first tour must depend on the seed, and on that alone")
	}
}

func TestCheckSaysWhy(t *testing.T) {
	holed := tour.Board{Rows: 2, Cols: 3, Holes: []tour.Cell{{Row: 1, Col: 3}}}
	for _, test := range []struct {
		board tour.Board
		tour  tour.Tour
		want  string
	}{
		{size(3, 3), tour.Tour{1, 2, 4, 5, 7, 8, 9, 6, 3}, "move 2, from cell 2 to cell 4, is not one step"}, // the thread's misprint
		{size(3, 3), tour.Tour{1, 2, 3, 4}, "from cell 3 to cell 4"},
		{size(2, 2), tour.Tour{1, 2, 1}, "cell 1 is visited twice"},
		{size(2, 2), tour.Tour{1, 2, 4}, "visits 3 of the 4 cells"},
		{size(2, 2), tour.Tour{2, 4, 3, 1}, "starts on cell 2"},
		{size(2, 2), tour.Tour{0}, "no cell 0"},
		{size(2, 2), nil, "no cells"},
		{holed, tour.Tour{1, 2, 3}, "cell 3 is a hole"},
		{tour.Board{Rows: 2, Cols: 2, End: tour.Cell{Row: 1, Col: 2}}, tour.Tour{1, 2, 4, 3}, "ends on cell 3"},
		{tour.Board{Rows: 2, Cols: 3, Closed: true}, tour.Tour{1, 4, 5, 2, 3, 6}, "does not close"},
	} {
		if err := test.board.Check(test.tour); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%v on %v: got %v, want %s", test.tour, test.board, err, test.want)
		}
	}
}
