package graph_test

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/enumerators/verify"
)

func on(t *testing.T, piece string, b tour.Board) graph.Query {
	t.Helper()
	p, err := graph.ParsePiece(piece)
	if err != nil {
		t.Fatal(err)
	}
	q, err := graph.Moves{Piece: p}.On(b)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func TestEveryStrategyPassesTheSuite(t *testing.T) {
	efforts := []verify.Effort{verify.Quick, verify.Standard} // each draws its own cases
	if testing.Short() {
		efforts = efforts[:1]
	}
	for _, s := range graph.Strategies() {
		for _, effort := range efforts {
			if err := verify.Graphs(t.Context(), s, effort).Err(); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestASingleVertexIsAPathToItself(t *testing.T) {
	q := graph.Query{Graph: graph.Graph{Vertices: 1}, Start: 1, End: 1}
	for _, s := range graph.Strategies() {
		if !slices.Contains([]string{"graph-backtrack", "graph-bitboard", "graph-forced", "graph-sweep"}, s.Info().Name) {
			continue // one that is added to the table need only pass the suite
		}
		if got, err := s.Count(t.Context(), q, tour.Options{}); err != nil || got.Tours.Int64() != 1 {
			t.Errorf("%s: %v, %v", s.Info().Name, got.Tours, err)
		}
	}
	if listed := distinct(t, graph.All(t.Context(), q), q); len(listed) != 1 {
		t.Errorf("listed %q", listed)
	}
}

// forgetful takes every query for one about whole tours.
type forgetful struct{ graph.Strategy }

func (s forgetful) Count(ctx context.Context, q graph.Query, o tour.Options) (tour.Result, error) {
	q.Partial = false
	return s.Strategy.Count(ctx, q, o)
}

func TestTheSuiteCanFail(t *testing.T) {
	if verify.Graphs(t.Context(), forgetful{graph.Named("graph-sweep")}, verify.Quick).Err() == nil {
		t.Error("a strategy that ignores Partial passed")
	}
}

func TestListsAndSamplesAgreeWithCounts(t *testing.T) {
	for variant := range 12 {
		q := on(t, "king", tour.Board{Rows: 2, Cols: 3})
		q.Start, q.Partial, q.Closed = variant%2, variant/2%2 == 1, variant/4 == 1
		if variant/4 == 2 {
			q.End = 5
		}
		listed, sampled := distinct(t, graph.All(t.Context(), q), q), distinct(t, graph.Sample(t.Context(), q, 6000, 1), q)
		want, err := graph.Fastest(q).Count(t.Context(), q, tour.Options{})
		if err != nil || int(want.Tours.Int64()) != len(listed) || !slices.Equal(listed, sampled) {
			t.Errorf("%+v: %d listed and %d sampled, of %v (%v)", q, len(listed), len(sampled), want.Tours, err)
		}
	}
}

// distinct spells each tour one way: a cycle by its edges.
func distinct(t *testing.T, paths iter.Seq2[graph.Path, error], q graph.Query) (spellings []string) {
	t.Helper()
	for path, err := range paths {
		if err != nil {
			t.Fatal(err)
		}
		if q.Closed {
			edges := make([]int, len(path))
			for i, v := range path {
				edges[i] = 1<<v | 1<<path[(i+1)%len(path)]
			}
			path = slices.Sorted(slices.Values(edges))
		}
		spellings = append(spellings, fmt.Sprint(path))
	}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}

func TestSweepKeepsItsLimits(t *testing.T) {
	sweep := graph.Named("graph-sweep")
	_, err := sweep.Count(t.Context(), on(t, "knight", tour.Board{Rows: 8, Cols: 8, Closed: true}), tour.Options{Memory: 32 << 20})
	if err == nil || !strings.Contains(err.Error(), "32 MiB") {
		t.Errorf("within 32 MiB: %v", err)
	}
	if err := sweep.Supports(on(t, "knight", tour.Board{Rows: 30, Cols: 30})); err == nil || !strings.Contains(err.Error(), "at most") {
		t.Errorf("30x30: %v", err)
	}
}

func ExampleMoves_On() {
	knight, _ := graph.ParsePiece("knight")
	q, _ := graph.Moves{Piece: knight}.On(tour.Board{Rows: 6, Cols: 6, Closed: true})
	result, _ := graph.Fastest(q).Count(context.Background(), q, tour.Options{})
	fmt.Println(result.Tours)
	// Output: 9862
}
