package bench_test

import (
	"slices"
	"testing"

	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/enumerators/tour"
)

func BenchmarkTour(b *testing.B) {
	// 5x5 is common to all. Each larger board is for the trees that finish it in under a second or two.
	for _, size := range []struct {
		board tour.Board
		trees []tour.Tree
	}{
		{tour.Board{Rows: 5, Cols: 5}, nil},
		{tour.Board{Rows: 10, Cols: 4}, []tour.Tree{tour.Womack, tour.Split, tour.Lookahead, tour.Frontier}},
		{tour.Board{Rows: 7, Cols: 7}, []tour.Tree{tour.Lookahead, tour.Frontier}},
		{tour.Board{Rows: 11, Cols: 11}, []tour.Tree{tour.Frontier}},
	} {
		for _, s := range tour.Strategies() {
			if size.trees == nil || slices.Contains(size.trees, s.Info().Tree) {
				b.Run("board="+size.board.String()+"/strategy="+s.Info().Name, func(b *testing.B) { bench.Tour(b, s, size.board) })
			}
		}
	}
}

func BenchmarkWalk(b *testing.B) {
	for _, walk := range []string{"A336402", "A336446", "A330979"} {
		for _, s := range queen.Strategies() {
			b.Run("walk="+walk+"/strategy="+s.Info().Name, func(b *testing.B) { bench.Walk(b, s, walk) })
		}
	}
}
