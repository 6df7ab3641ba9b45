package tour

import (
	"context"

	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// Levels estimates the nodes at each depth of a search tree, from the start down, by following a
// random sample of at most so many nodes. It is exact while no depth has more than that, and stops
// once the tree is beyond any search. It returns nil for a sweep, or a board that no search takes.
func Levels(b Board, t Tree, sample int) []float64 {
	const beyondReach = 1e15
	g, err := b.grid()
	for kind, name := range treeNames {
		if err == nil && name == t && g.Free() > 0 && g.Free() <= maxSearchCells {
			levels, _ := tree.Levels(context.Background(), g, kind, max(1, sample), beyondReach)
			return levels
		}
	}
	return nil
}
