package batch

import (
	"testing"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// The vector kernel, its portable twin and the plain definition of the tree must agree, from every edge cell to every kind of end.
func TestKernelsWalkTheDefinedTrees(t *testing.T) {
	for _, size := range [][2]int{{1, 7}, {7, 1}, {2, 9}, {3, 5}, {4, 5}, {5, 4}} {
		g := grid.Rectangle(size[0], size[1])
		for i := range 3 * g.Cells() {
			g.Start, g.End, g.Closed = i/3, grid.Anywhere, i%3 == 1
			if i%3 == 2 {
				g.End = (7*g.Start + 3) % g.Cells()
			}
			if g.Solid() {
				compare(t, g, []int{g.Start})
			}
		}
	}
	// A subtree of 8x8 reaches the last bit of the word.
	var snake []int
	for cell := range 38 {
		snake = append(snake, cell^cell/8%2*7)
	}
	compare(t, grid.Rectangle(8, 8), snake)
}

func compare(t *testing.T, g grid.Grid, path []int) {
	t.Helper()
	for _, kind := range []tree.Kind{tree.Split, tree.Lookahead} {
		var wantTours, wantNodes uint64
		cursor := tree.New(g, kind)
		cursor.Seek(path)
		cursor.Walk(func() bool {
			if wantNodes++; cursor.IsTour() {
				wantTours++
			}
			return true
		})
		for _, vectors := range []bool{false, true} {
			for _, size := range []int{1, 6, 512} {
				if tours, nodes := New(g, kind, size, vectors).Count(path, func(uint64) bool { return true }); tours != wantTours || nodes != wantNodes {
					t.Fatalf("%+v, tree %d, vectors %t, size %d: %d tours in %d nodes, want %d in %d", g, kind, vectors, size, tours, nodes, wantTours, wantNodes)
				}
			}
		}
	}
}
