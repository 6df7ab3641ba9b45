package tour

import (
	"context"
	"math"

	"github.com/tourbench/tourbench/enumerators/internal/checkpoint"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/sweep"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// Fastest returns the built-in strategy that should count b soonest. That is the dense sweep,
// except on a wide board whose holes leave only corridors, or leave a search few choices.
func Fastest(b Board) Strategy {
	if g, err := b.grid(); err == nil && prefersCorridors(g) {
		return frontierMap{}
	}
	return FastestSharded(b)
}

// ErrOtherCheckpoint is wrapped when a checkpoint's folder holds another count, or the same one by another strategy.
var ErrOtherCheckpoint = checkpoint.ErrOtherJob

// prefersCorridors reports whether a sweep along the corridors of g beats the dense sweep of its box.
func prefersCorridors(g grid.Grid) bool {
	c := findCorridors(context.Background(), g, hashedRows)
	if c == nil {
		return false
	}
	const denseUpdatesEach = 2 // for one of the updates that an order's cost guesses at
	return c.order.Cost*denseUpdatesEach < denseUpdates(g) || !sweep.Fits(g, 0)
}

// FastestSharded is [Fastest] among the strategies that have shards.
// Shards and checkpoints name their strategy, so the choice for a board must never change.
func FastestSharded(b Board) Strategy {
	g, err := b.grid()
	if err != nil || !g.Balanced() || g.Free() == g.Cells() || g.Cells() > maxSearchCells {
		return frontier{}
	}
	const (
		updatesPerNode = 1000 // a node with a flood fill costs about as much
		quickSweep     = 1e8
		longSearch     = 1e9
	)
	updates := denseUpdates(g)
	if updates <= quickSweep {
		return frontier{}
	}
	limit := min(updates/updatesPerNode, longSearch)
	if _, nodes := tree.Levels(context.Background(), g, tree.Lookahead, 32, limit); nodes <= limit {
		return lookahead
	}
	return frontier{}
}

func denseUpdates(g grid.Grid) float64 {
	if cutWidth(g) > sweep.MaxWidth {
		return math.Inf(1)
	}
	_, updates := sweep.Size(g)
	return updates
}

// cutWidth is the shorter side of the box round the free cells.
func cutWidth(g grid.Grid) int {
	_, _, rows, cols := g.Box()
	return min(rows, cols)
}

// refuse returns the error for a board that a built-in strategy does not support within a limit of memory.
func refuse(name string, b Board, limit uint64, reason string) error {
	return &UnsupportedError{Strategy: name, Board: b, Reason: reason, Try: recommend(Fastest(b), name, b, limit)}
}

// recommend names best, unless it is the strategy that refused or would refuse too.
func recommend(best Strategy, refused string, b Board, limit uint64) string {
	g, _ := b.grid()
	var fits bool
	switch best.(type) {
	case frontier:
		fits = tooWide(g) == "" && sweep.Fits(g, limit)
	case frontierMap:
		fits = findCorridors(context.Background(), g, hashedRows).surelyFits(limit)
	default:
		_, err := lookahead.threadsThatFit(cropped(g), Options{Memory: limit})
		fits = err == nil
	}
	if !fits || best.Info().Name == refused {
		return ""
	}
	return best.Info().Name
}
