package known_test

import (
	"fmt"
	"testing"

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/enumerators/tour"
)

func TestSourcesAgreeWhereTheyOverlap(t *testing.T) {
	overlaps := 0
	for _, c := range known.Counts() {
		first, ok := known.Tours(c.Board.Transpose())
		if !ok || first.Tours.Cmp(c.Tours) != 0 {
			t.Errorf("%v: %v in %s, but %v in %s", c.Board, c.Tours, c.Source, first.Tours, first.Source)
		}
		if first.Source != c.Source {
			overlaps++
		}
	}
	if overlaps < 50 {
		t.Errorf("only %d counts are in two sources", overlaps)
	}
}

func TestCheckNoticesOneChangedTerm(t *testing.T) {
	published := known.Walks()[0]
	walk, err := queen.Fastest().Walk(t.Context(), published.Rule, queen.Options{})
	if err != nil || published.Check(walk) != nil {
		t.Fatal(err, published.Check(walk))
	}
	walk.Terms[300] = 41
	if published.Check(walk) == nil {
		t.Error("a walk with a changed term passed")
	}
}

func ExampleTours() {
	count, _ := known.Tours(tour.Board{Rows: 10, Cols: 4})
	fmt.Println(count.Tours, count.Source)
	// Output: 28249 A046995
}
