package graph_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/recurrence"
	"github.com/tourbench/tourbench/enumerators/solve"
	"github.com/tourbench/tourbench/enumerators/tour"
)

func joined(vertices int, areJoined func(a, b int) bool) graph.Graph {
	g := graph.Graph{Vertices: vertices}
	for b := 2; b <= vertices; b++ {
		for a := 1; a < b; a++ {
			if areJoined(a, b) {
				g.Edges = append(g.Edges, [2]int{a, b})
			}
		}
	}
	return g
}

func complete(vertices int) graph.Graph { return joined(vertices, func(_, _ int) bool { return true }) }

func TestCountsOutgrowTheirLimbs(t *testing.T) {
	sweep := graph.Named("graph-sweep")
	if got := countWith(t, sweep, on(t, "king", tour.Board{Rows: 4, Cols: 30, Closed: true})); got != closedKingsTours {
		t.Errorf("the closed king's tours of 4x30: %s", got)
	}
	long := tour.Board{Rows: 6, Cols: 120}
	want, err := tour.Named("frontier").Count(t.Context(), long, tour.Options{})
	if got := countWith(t, sweep, on(t, "wazir", long)); err != nil || got != want.Tours.String() || want.Tours.BitLen() < 257 {
		t.Errorf("6x120: %s, want %v (%v)", got, want.Tours, err)
	}
}

func TestLengthsOutgrowTheirLimbs(t *testing.T) {
	const triangles = 150 // in a row, each crossed by one edge or by two
	chain := joined(2*triangles+1, func(a, b int) bool { return b == a+1 || b == a+2 && a%2 == 1 })
	q := graph.Query{Graph: chain, Start: 1, End: chain.Vertices, Partial: true}
	for _, method := range []string{"length-sweep", "length-search"} {
		got, err := solve.Request{Strategy: method}.Count(t.Context(), solve.Question{Graph: &q, Partial: true, ByLength: true})
		if err != nil || len(got.ByLength) != 2*triangles+1 {
			t.Fatalf("%s: %v, %v", method, got.ByLength, err)
		}
		for detours, count := range got.ByLength[triangles:] {
			if want := new(big.Int).Binomial(triangles, int64(detours)); count.Cmp(want) != 0 {
				t.Fatalf("%s, %d detours: %v, want %v", method, detours, count, want)
			}
		}
	}
}

func TestTransferOutgrowsItsLimbs(t *testing.T) {
	transfer, err := graph.Strip{Rows: 3, Kind: tour.ClosedStrip, Moves: graph.Moves{Piece: graph.Piece{Name: "knight"}}}.Transfer(t.Context(), tour.Options{})
	if err != nil {
		t.Fatal(err)
	}
	counts, err := transfer.Counts(t.Context(), 150, tour.Options{})
	if err != nil {
		t.Fatal(err)
	}
	published, _ := known.Lookup("A070030")
	for i, want := range published.Terms {
		if got := counts[2*(published.First+i)-1]; got.Cmp(want) != 0 {
			t.Errorf("term %d: %v, want %v", i, got, want)
		}
	}
	want := countWith(t, graph.Named("graph-sweep"), on(t, "knight", tour.Board{Rows: 3, Cols: 150, Closed: true}))
	if got := counts[149]; got.String() != want || got.BitLen() < 129 {
		t.Errorf("3x150: %v, want %s", got, want)
	}
}

// Any order of a complete graph has a frontier of all the vertices but one, which is more than one word holds.
func TestStatesOfTwoWords(t *testing.T) {
	for _, q := range []graph.Query{
		{Graph: complete(14), Closed: true},
		on(t, "knight", tour.Board{Rows: 6, Cols: 7, Closed: true}),
	} {
		want := map[int]string{14: "3113510400", 42: "1067638"}[q.Vertices] // 13!/2, and A175881
		if got := countWith(t, graph.Named("graph-sweep"), q); got != want {
			t.Errorf("%d vertices: %s, want %s", q.Vertices, got, want)
		}
	}
}

func TestSubsetsCountPastAWord(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a few seconds")
	}
	want := new(big.Int).MulRange(1, 21)
	if got := fastest(t, graph.Query{Graph: complete(21)}); got != want.String() || want.IsUint64() {
		t.Errorf("%s paths, want %v", got, want)
	}
}

func TestFastestFindsAStrategyThatWorks(t *testing.T) {
	binaryTree := joined(1023, func(a, b int) bool { return a == b/2 })
	for want, q := range map[string]graph.Query{
		"graph-subsets":  {Graph: complete(19), Closed: true, Partial: true},
		"graph-bitboard": {Graph: complete(64)},
		"graph-forced":   {Graph: complete(40)},
		"graph-sweep":    on(t, "knight", tour.Board{Rows: 6, Cols: 6}),
		"graph-blocks":   {Graph: binaryTree, Start: 1, Partial: true},
	} {
		if s := graph.Fastest(q); s.Info().Name != want || s.Supports(q) != nil {
			t.Errorf("%d vertices go to %s, want %s: %v", q.Vertices, s.Info().Name, want, s.Supports(q))
		}
		for _, other := range graph.Strategies() {
			if err := other.Supports(q); err != nil && !strings.Contains(err.Error(), "try "+want) {
				t.Errorf("a refusal does not name %s: %v", want, err)
			}
		}
	}
}

// Work is counted in place of time, which a test cannot rely on.
func TestWorkGrowsWithTheSize(t *testing.T) {
	shapes := map[string]struct {
		edges func(v, n int) [][2]int
		query graph.Query
		want  func(n int) int
	}{
		"wheel": {func(v, n int) [][2]int { return [][2]int{{1, v}, {v, (v-1)%(n-1) + 2}} }, graph.Query{Closed: true}, func(n int) int { return n - 1 }},
		"tree":  {func(v, _ int) [][2]int { return [][2]int{{v / 2, v}} }, graph.Query{Partial: true}, func(n int) int { return n * n }},
		"triangles": {
			func(v, _ int) [][2]int { return [][2]int{{1, v}, {v, v&^1 + 1}} },
			graph.Query{Closed: true, Partial: true},
			func(n int) int { return n / 2 },
		},
	}
	for name, shape := range shapes {
		var work []uint64
		for _, n := range []int{1001, 10001} {
			q := shape.query
			q.Vertices = n
			for v := 2; v <= n; v++ {
				q.Edges = append(q.Edges, shape.edges(v, n)...)
			}
			got, err := graph.Fastest(q).Count(t.Context(), q, tour.Options{Threads: 2_000_000_000})
			if err != nil || got.Tours.String() != fmt.Sprint(shape.want(n)) {
				t.Fatalf("a %s of %d: %v, %v", name, n, got.Tours, err)
			}
			work = append(work, got.Work)
		}
		if work[1] > 12*work[0] {
			t.Errorf("a %s ten times as large takes %d updates for %d", name, work[1], work[0])
		}
	}
}

func TestObstaclesNameTheirVertices(t *testing.T) {
	for want, text := range map[string]string{
		"x and y cannot be reached from a":        "a b\nb c\nx y\n",
		"b, c and d are leaves":                   "a b\na c\na d\n",
		"without a the graph falls into 2 pieces": "a b\nb c\nc a\na d\nd e\ne a\n",
	} {
		g, err := read(text, "-")
		if got := (graph.Query{Graph: g.Graph, Start: 1}).Obstacle(); err != nil || !strings.Contains(got, want) {
			t.Errorf("got %q, want %q (%v)", got, want, err)
		}
	}
}

// A hub's open neighbours fill every digit of the search's counters.
func TestForcedEdgesRoundAHub(t *testing.T) {
	const rim = 62
	wheel := joined(rim+1, func(a, b int) bool { return b == rim+1 || b == a+1 || a == 1 && b == rim })
	got, err := graph.Named("graph-forced").Count(t.Context(), graph.Query{Graph: wheel, Closed: true}, tour.Options{})
	if err != nil || got.Tours.Int64() != rim {
		t.Errorf("%v cycles, want %d: %v", got.Tours, rim, err)
	}
}

// A proof rests on this bound, so no strip's shortest recurrence may pass it. One that comes near shows that the test can fail.
func TestStatesBoundTheOrderOfTheRecurrence(t *testing.T) {
	comesNear := false
	for _, piece := range []string{"wazir", "king", "knight"} {
		for _, kind := range []tour.StripKind{tour.GreekKey, tour.ClosedStrip, tour.FarEnd} {
			s := graph.Strip{Rows: 3, Kind: kind, Partial: piece == "wazir", Moves: graph.Moves{Piece: graph.Piece{Name: piece}}}
			transfer, err := s.Transfer(t.Context(), tour.Options{})
			if err != nil {
				t.Fatal(err)
			}
			r, err := recurrence.ForTransfer(t.Context(), transfer, 400, tour.Options{})
			if err != nil || len(r.Initial) > transfer.States() {
				t.Errorf("%+v: %d first terms, for %d states (%v)", s, len(r.Initial), transfer.States(), err)
			}
			comesNear = comesNear || 2*len(r.Initial) > transfer.States()
		}
	}
	if !comesNear {
		t.Error("half the bound would have passed")
	}
}
