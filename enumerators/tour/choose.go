package tour

import (
	"context"
	"math"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/sweep"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// Fastest returns the built-in strategy that should count b soonest. That is the frontier sweep,
// except on a wide board whose holes leave a search few choices.
func Fastest(b Board) Strategy {
	g, err := b.grid()
	if err != nil || !g.Balanced() || g.Free() == g.Cells() || g.Cells() > maxSearchCells {
		return frontier{}
	}
	const (
		updatesPerNode = 1000 // a node with a flood fill costs about as much
		quickSweep     = 1e8
		longSearch     = 1e9
	)
	updates := math.Inf(1)
	if cutWidth(g) <= sweep.MaxWidth {
		_, updates = sweep.Size(g)
	}
	if updates > quickSweep {
		limit := min(updates/updatesPerNode, longSearch)
		if _, nodes := tree.Levels(context.Background(), g, tree.Lookahead, 32, limit); nodes <= limit {
			return lookahead
		}
	}
	return frontier{}
}

// cutWidth is the shorter side of the box round the free cells.
func cutWidth(g grid.Grid) int {
	_, _, rows, cols := g.Box()
	return min(rows, cols)
}

// refuse returns the error for a board that a built-in strategy does not support.
func refuse(name string, b Board, reason string) error {
	err := &UnsupportedError{Strategy: name, Board: b, Reason: reason}
	g, _ := b.grid()
	if best := Fastest(b); best.Info().Name != name && (best != frontier{} || tooWide(g) == "") {
		err.Try = best.Info().Name
	}
	return err
}
