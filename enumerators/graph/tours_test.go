package graph_test

import (
	"slices"
	"testing"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// checkTour returns the number of its edges.
func checkTour(t *testing.T, q graph.Query, path graph.Path) int {
	t.Helper()
	walk := slices.Clone(path)
	if q.Closed {
		walk = append(walk, path[0])
	}
	steps := map[[2]int]bool{}
	for i, v := range walk[1:] {
		steps[[2]int{min(walk[i], v), max(walk[i], v)}] = true
	}
	for _, edge := range q.Edges {
		delete(steps, [2]int{min(edge[0], edge[1]), max(edge[0], edge[1])})
	}
	visited := len(slices.Compact(slices.Sorted(slices.Values(path))))
	keepsStart := q.Start == graph.Anywhere || path[0] == q.Start || q.Closed && slices.Contains(path, q.Start)
	keepsEnd := q.End == graph.Anywhere || path[len(path)-1] == q.End
	if len(steps) > 0 || visited != len(path) || !q.Partial && visited != q.Vertices || !keepsStart || !keepsEnd {
		t.Fatalf("%v is no tour of %+v", path, q)
	}
	return len(walk) - 1
}

func hasTour(t *testing.T, q graph.Query) bool {
	t.Helper()
	for path, err := range graph.All(t.Context(), q) {
		if err != nil {
			t.Fatal(err)
		}
		checkTour(t, q, path)
		return true
	}
	return false
}

// Schwenk (1991) says which boards have a closed tour, and Cull and De Curtins (1978) and Chia and Ong (2005) an open one.
func TestKnightsToursAreFoundWhereverTheyExist(t *testing.T) {
	most := 16
	if testing.Short() {
		most = 9
	}
	sizes := [][2]int{{4, 30}, {3, 30}, {29, 30}, {100, 100}}
	for cols := 3; cols <= most; cols++ {
		for rows := 3; rows <= cols; rows++ {
			sizes = append(sizes, [2]int{rows, cols})
		}
	}
	for _, size := range sizes {
		rows, cols := size[0], size[1]
		hasClosed := rows*cols%2 == 0 && rows != 4 && (rows != 3 || cols >= 10)
		hasOpen := !slices.Contains([][2]int{{3, 3}, {3, 5}, {3, 6}, {4, 4}}, size)
		for closed, want := range map[bool]bool{true: hasClosed, false: hasOpen} {
			if got := hasTour(t, on(t, "knight", tour.Board{Rows: rows, Cols: cols, Closed: closed})); got != want {
				t.Errorf("%dx%d, closed %t: found %t", rows, cols, closed, got)
			}
		}
	}
}

// A search alone gets lost in the generalised Petersen graph GP(63, 2), so its three cycles come from the helpers.
func TestHelpersListEachTourOnce(t *testing.T) {
	const n = 63
	q := graph.Query{Graph: graph.Graph{Vertices: 2 * n}, Closed: true}
	for v := range n {
		q.Edges = append(q.Edges, [2]int{1 + v, 1 + (v+1)%n}, [2]int{1 + v, 1 + n + v}, [2]int{1 + n + v, 1 + n + (v+2)%n})
	}
	if _, listed := listedByLength(t, q, graph.NoLimit); listed != 3 {
		t.Errorf("%d cycles", listed)
	}
	if _, listed := listedByLength(t, on(t, "knight", tour.Board{Rows: 3, Cols: 14, Closed: true}), graph.NoLimit); listed != 1536 {
		t.Errorf("%d closed tours of 3x14, want those of A070030", listed)
	}
}
