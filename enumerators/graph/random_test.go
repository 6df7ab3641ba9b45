package graph_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/solve"
	"github.com/tourbench/tourbench/enumerators/tour"
)

func countWith(t *testing.T, s graph.Strategy, q graph.Query) string {
	t.Helper()
	result, err := s.Count(t.Context(), q, tour.Options{})
	if err != nil {
		t.Fatalf("%s: %v", s.Info().Name, err)
	}
	return result.Tours.String()
}

func fastest(t *testing.T, q graph.Query) string {
	t.Helper()
	return countWith(t, graph.Fastest(q), q)
}

// sparseQuery has cut vertices, leaves and twins, which a graph with edges by chance seldom has.
func sparseQuery(random *rand.Rand) graph.Query {
	q := graph.Query{Closed: random.IntN(4) == 0, Partial: random.IntN(3) > 0}
	q.Vertices = 1 + random.IntN(14)
	reach := 2 + random.IntN(4)
	for v := 2; v <= q.Vertices; v++ {
		if isTwin := v > 3 && random.IntN(6) == 0; isTwin {
			for _, edge := range slices.Clone(q.Edges) {
				if edge[0] == v-1 {
					q.Edges = append(q.Edges, [2]int{v, edge[1]})
				}
			}
			continue
		}
		for range random.IntN(3) + min(1, random.IntN(20)) {
			q.Edges = append(q.Edges, [2]int{v, max(1, v-1-random.IntN(reach))})
		}
	}
	if random.IntN(2) == 0 {
		q.Start = 1 + random.IntN(q.Vertices)
	}
	if !q.Closed && random.IntN(2) == 0 {
		q.End = 1 + random.IntN(q.Vertices)
	}
	return q
}

func TestStrategiesAgreeOnSparseGraphs(t *testing.T) {
	random, explained := rand.New(rand.NewPCG(1, 2)), 0
	for range 1000 {
		q := sparseQuery(random)
		want := countWith(t, graph.Named("graph-backtrack"), q)
		for _, s := range graph.Strategies()[1:] {
			if got := countWith(t, s, q); got != want {
				t.Fatalf("%s counts %s, want %s: %+v", s.Info().Name, got, want, q)
			}
		}
		if reason := q.Obstacle(); reason != "" {
			if explained++; want != "0" {
				t.Fatalf("%s, and yet there are %s tours: %+v", reason, want, q)
			}
		}
	}
	if explained < 100 {
		t.Errorf("only %d graphs had a plain obstacle", explained)
	}
}

// listedByLength checks each tour of a listing, and counts them by their edges.
func listedByLength(t *testing.T, q graph.Query, limit int) (counts []*big.Int, all int) {
	t.Helper()
	for path, err := range graph.AllWithin(t.Context(), q, limit) {
		if err != nil {
			t.Fatal(err)
		}
		length := checkTour(t, q, path)
		for len(counts) <= length {
			counts = append(counts, new(big.Int))
		}
		counts[length].Add(counts[length], big.NewInt(1))
		all++
	}
	return counts, all
}

func TestLengthsAgreeWithListing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 600 {
		q := sparseQuery(random)
		limit := random.IntN(q.Vertices+2) - 1
		want, sum := listedByLength(t, q, limit)
		if whole := countWith(t, graph.Named("graph-backtrack"), q); limit == graph.NoLimit && whole != fmt.Sprint(sum) {
			t.Fatalf("%d are listed, of %s: %+v", sum, whole, q)
		}
		methods := []string{""}
		if q.Partial {
			methods = append(methods, "length-sweep", "length-search", "length-walk")
		}
		for _, method := range methods {
			for _, each := range []bool{false, true} {
				question := solve.Question{Graph: &q, Partial: q.Partial, ByLength: each}
				if limit != graph.NoLimit {
					question.MaxLength = &limit
				}
				got, err := solve.Request{Strategy: method}.Count(t.Context(), question)
				if err != nil || got.Tours.Int64() != int64(sum) || each && fmt.Sprint(got.ByLength) != fmt.Sprint(want) {
					t.Fatalf("%q within %d: %v = %v, want %d = %v (%v): %+v", method, limit, got.Tours, got.ByLength, sum, want, err, q)
				}
			}
		}
	}
}

func TestTransferAgreesWithTheSweep(t *testing.T) {
	for variant := range 3 * 5 * 2 * 3 {
		piece := graph.Piece{Name: []string{"wazir", "king", "knight"}[variant%3]}
		kind := []tour.StripKind{tour.GreekKey, tour.ClosedStrip, tour.NearEnd, tour.FarEnd, tour.AnyStart}[variant/3%5]
		wrap := variant / 30
		s := graph.Strip{Rows: 3, Kind: kind, Partial: variant/15%2 == 1, Moves: graph.Moves{Piece: piece, WrapRows: wrap == 1, WrapCols: wrap == 2}}
		if s.Moves.WrapCols || piece.Name == "knight" && s.Moves.WrapRows {
			s.Rows = 2
		}
		transfer, err := s.Transfer(t.Context(), tour.Options{})
		if err != nil {
			t.Fatal(err)
		}
		counts, err := transfer.Counts(t.Context(), 10, tour.Options{})
		if err != nil || len(counts) != 10 {
			t.Fatalf("%+v: %v, %v", s, counts, err)
		}
		for i, got := range counts {
			q, _ := s.Query(i + 1)
			if want := countWith(t, graph.Named("graph-sweep"), q); got.String() != want {
				t.Errorf("%+v, %d long: %v, want %s", s, i+1, got, want)
			}
		}
	}
}
