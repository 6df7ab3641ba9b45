package tour

import (
	"context"
	"math"

	"github.com/tourbench/tourbench/enumerators/internal/checkpoint"
	"github.com/tourbench/tourbench/enumerators/internal/cost"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/sweep"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// Fastest returns the built-in strategy that should count b soonest. That is the dense sweep,
// except on a wide board whose holes leave only corridors, or leave a search few choices.
func Fastest(b Board) Strategy {
	fastest, _ := cost.Cheapest(Strategies(), b)
	return fastest
}

// ErrOtherCheckpoint is wrapped when a checkpoint's folder holds another count, or the same one by another strategy.
var ErrOtherCheckpoint = checkpoint.ErrOtherJob

// quickSweep is a cost that no memory limits, and that is not worth looking for a way round.
const quickSweep = 1e8

// denseCost is Unknown for a sweep that does not fit.
func denseCost(g grid.Grid) cost.Cost {
	if !g.Balanced() || g.Free() <= 1 {
		return 0
	}
	updates := denseUpdates(g)
	if math.IsInf(updates, 1) || updates > quickSweep && !sweep.Fits(g, 0) {
		return cost.Unknown
	}
	return cost.Cost(updates)
}

// corridorCost is that of a sweep along the corridors of g, or Never if it has none.
func corridorCost(g grid.Grid) cost.Cost {
	if c := findCorridors(context.Background(), g, hashedRows); c != nil {
		return c.order.Time()
	}
	return cost.Never
}

// searchCost is that of lookahead, on a board whose holes leave it so few choices that it beats some cost. Otherwise it is Never.
func searchCost(g grid.Grid, best cost.Cost) cost.Cost {
	if !g.Balanced() || g.Free() == g.Cells() || g.Cells() > maxSearchCells || best <= quickSweep {
		return cost.Never
	}
	const (
		updatesPerNode = 1000 // a node with a flood fill costs about as much
		longSearch     = 1e9
	)
	limit := min(float64(best)/updatesPerNode, longSearch)
	if _, nodes := tree.Levels(context.Background(), g, tree.Lookahead, 32, limit); nodes <= limit {
		return cost.Cost(nodes * updatesPerNode)
	}
	return cost.Never
}

// FastestSharded is [Fastest] among the strategies that have shards.
// Shards and checkpoints name their strategy, so the choice for a board must never change.
func FastestSharded(b Board) Strategy {
	g, err := b.grid()
	if err == nil && g.Balanced() && g.Free() < g.Cells() && searchCost(g, cost.Cost(denseUpdates(g))) != cost.Never {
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
