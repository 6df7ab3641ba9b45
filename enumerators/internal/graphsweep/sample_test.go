package graphsweep

import (
	"math"
	"math/big"
	"reflect"
	"testing"
)

func TestSweepingAgainGivesTheSamePathsFromFewerWords(t *testing.T) {
	const length = 400 // of a ladder with diagonals
	p := Problem{Neighbours: make([][]int, length), Start: 0, End: Anywhere}
	for v := range length {
		for next := max(0, v-3); next <= min(length-1, v+3); next++ {
			if next != v {
				p.Neighbours[v] = append(p.Neighbours[v], next)
			}
		}
	}
	order := FindOrder(t.Context(), p)
	draw := func(words int) (paths [][]int, kept int) {
		s, err := NewSampler(t.Context(), p, order, Budget{Updates: math.MaxUint64, Words: words})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		for part := range int64(2) {
			some, err := s.Paths(t.Context(), []*big.Int{big.NewInt(part), new(big.Int).Quo(s.Total, big.NewInt(3+part))})
			if err != nil {
				t.Fatal(err)
			}
			paths = append(paths, some...)
		}
		return paths, s.keptWords
	}
	want, all := draw(math.MaxInt)
	got, few := draw(100)
	if !reflect.DeepEqual(got, want) || len(got[3]) != length || few > all/20 {
		t.Errorf("%d words of %d gave %v, want %v", few, all, got, want)
	}
}
