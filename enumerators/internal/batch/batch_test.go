package batch

import (
	"math/rand/v2"
	"testing"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/kernel"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// Every kernel and the plain definition of the tree must agree, from every cell to every kind of end.
func TestKernelsWalkTheDefinedTrees(t *testing.T) {
	for _, size := range [][2]int{{1, 7}, {7, 1}, {2, 9}, {3, 5}, {4, 5}, {5, 4}} {
		g := grid.Rectangle(size[0], size[1])
		for i := range 3 * g.Cells() {
			g.Start, g.End, g.Closed = i/3, grid.Anywhere, i%3 == 1
			if i%3 == 2 {
				g.End = (7*g.Start + 3) % g.Cells()
			}
			compare(t, g, []int{g.Start})
		}
	}
}

// Subtrees of large boards reach the last bit of each layout, and cross from one word to the other.
func TestKernelsOnEveryLayout(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sizes := [][2]int{
		{1, 64}, {1, 65}, {128, 1}, {2, 32}, {31, 2}, {5, 12}, {7, 8}, {7, 9}, {8, 8}, {4, 16}, {3, 22}, {9, 8}, {11, 11}, {8, 16}, {2, 64},
	}
	withTours := 0
	for trial := range 16 * len(sizes) {
		size := sizes[trial%len(sizes)]
		g := grid.Rectangle(size[0], size[1])
		if trial%2 == 1 && min(g.Rows, g.Cols) > 2 {
			domino := random.IntN(g.Cells() - g.Cols)
			g.Hole[domino], g.Hole[domino+g.Cols] = true, true
			for g.Start = random.IntN(g.Cells()); g.Hole[g.Start]; {
				g.Start = random.IntN(g.Cells())
			}
		}
		if compare(t, g, randomPath(g, random)) > 0 {
			withTours++
		}
	}
	if withTours < 4*len(sizes) {
		t.Errorf("only %d subtrees had tours", withTours)
	}
}

// randomPath goes down the lookahead tree until few cells are left, and starts again from a dead end.
func randomPath(g grid.Grid, random *rand.Rand) []int {
	const cellsLeft, tries = 22, 300
	cursor, path := tree.New(g, tree.Lookahead), []int{g.Start}
	for try := 0; len(path) < g.Free()-cellsLeft; {
		cursor.Seek(path)
		switch moves := cursor.Moves(nil); {
		case len(moves) > 0:
			path = append(path, moves[random.IntN(len(moves))])
		case try < tries:
			path, try = path[:1+random.IntN(len(path))], try+1
		default:
			return path
		}
	}
	return path
}

func compare(t *testing.T, g grid.Grid, path []int) (wantTours uint64) {
	t.Helper()
	kinds := []tree.Kind{tree.Lookahead}
	if g.Solid() && g.Cells() <= wordCells {
		kinds = append(kinds, tree.Split)
	}
	for _, kind := range kinds {
		wantTours = 0
		wantNodes, cursor := uint64(0), tree.New(g, kind)
		cursor.Seek(path)
		cursor.Walk(func() bool {
			wantNodes++
			if cursor.IsTour() {
				wantTours++
			}
			return true
		})
		for _, kernels := range kernel.Available() {
			for _, size := range []int{1, 6, 512} {
				tours, nodes := New(g, kind, size, kernels).Count(path, func(uint64) bool { return true })
				if tours != wantTours || nodes != wantNodes {
					const failure = "%+v at %v, tree %d, %v, size %d: %d tours in %d nodes, want %d in %d"
					t.Fatalf(failure, g, path, kind, kernels, size, tours, nodes, wantTours, wantNodes)
				}
			}
		}
	}
	return wantTours
}
