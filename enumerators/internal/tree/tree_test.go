package tree

import (
	"math"
	"testing"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
)

func size(c *Cursor) (nodes uint64) {
	c.Walk(func() bool { nodes++; return true })
	return nodes
}

func TestEightNeighboursStandInForAFloodFill(t *testing.T) {
	local, flooding := New(grid.Rectangle(6, 6), Lookahead), New(grid.Rectangle(6, 6), Lookahead)
	flooding.solid = false
	if a, b := size(local), size(flooding); a != b || flooding.floods < 1000 {
		t.Errorf("%d nodes by the local test, and %d with %d flood fills", a, b, flooding.floods)
	}
}

func TestDivideLosesNoNode(t *testing.T) {
	for kind, want := range map[Kind]uint64{Full: 153_745, Womack: 79_041, Split: 13_253} {
		g := grid.Rectangle(5, 5)
		paths, nodes := Divide(g, kind, 100)
		c := New(g, kind)
		for _, path := range paths {
			c.Seek(path)
			nodes += size(c)
		}
		if nodes != want || len(paths) < 100 {
			t.Errorf("tree %d: %d nodes in %d jobs, want %d", kind, nodes, len(paths), want)
		}
	}
}

func TestEstimateIsNear(t *testing.T) {
	if _, got := Levels(t.Context(), grid.Rectangle(7, 7), Split, 2000, math.Inf(1)); math.Abs(got/131_573_309-1) > 0.25 {
		t.Errorf("the split tree of 7x7 is estimated at %.0f", got)
	}
}
