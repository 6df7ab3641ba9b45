package tour

import (
	"context"

	"github.com/tourbench/tourbench/enumerators/internal/cost"
	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/hashsweep"
	"github.com/tourbench/tourbench/enumerators/internal/sweep"
	"github.com/tourbench/tourbench/internal/memory"
)

// frontierMap never draws a tour. It sweeps along the longer side, and keeps a hash table with a
// count for each way in which fragments can cross the cut; see enumerators/internal/hashsweep. On
// a wide board with many holes it follows the corridors instead. Its tables grow as they need to,
// until the memory runs out. An update is one entry of the table carried past one cell.
type frontierMap struct{}

const frontierMapName = "frontier-map"

func (frontierMap) Info() Info {
	return Info{Name: frontierMapName, Idea: "count row by row, in a hash table", Improves: "lookahead", Tree: Frontier, Boards: sweepBoards}
}

func (s frontierMap) Supports(b Board) error {
	_, _, err := s.accept(b)
	return err
}

// Cost is that of cost.Estimator. Row by row, frontier always beats it.
func (frontierMap) Cost(b Board, _ cost.Cost) cost.Cost {
	g, err := b.grid()
	if err != nil {
		return cost.Never
	}
	return corridorCost(g)
}

func (frontierMap) accept(b Board) (grid.Grid, *corridors, error) {
	g, err := b.grid()
	if err != nil {
		return g, nil, err
	}
	c := findCorridors(context.Background(), g, hashedRows)
	if c == nil && tooWide(g) != "" {
		err = refuse(frontierMapName, b, 0, tooWide(g))
	}
	return g, c, err
}

func (s frontierMap) Count(ctx context.Context, b Board, o Options) (Result, error) {
	result, err := s.count(ctx, b, o)
	if isShortage(err) {
		err = refuse(frontierMapName, b, o.Memory, err.Error()+shortageAdvice)
	}
	return result, err
}

func (s frontierMap) count(ctx context.Context, b Board, o Options) (Result, error) {
	g, c, err := s.accept(b)
	if err == nil {
		err = s.Info().CheckParams(o.Params)
	}
	if err != nil {
		return Result{}, err
	}
	if g.Balanced() && isOpen(g) {
		// Two tables, and as much again for the garbage that their growth leaves.
		entries, limbBytes := tableSize(g)
		if err := memory.Check(4*entries*(hashsweep.EntryBytes+limbBytes), o.Memory); err != nil {
			return Result{}, err
		}
	}
	store, err := o.openCheckpoint(frontierMapName, b, share{1, 1})
	if err != nil {
		return Result{}, err
	}
	defer store.Close()
	if c != nil && !hashsweep.Began(store) {
		return c.count(ctx, graphsweep.Job{Memory: o.Memory, Store: store, Progress: o.Progress})
	}
	tours, updates, err := hashsweep.Count(ctx, g, o.Memory, store, o.Progress)
	return Result{tours, updates}, err
}

// tableSize bounds the entries in a hash table of g, and estimates the bytes in the count of each.
func tableSize(g grid.Grid) (entries, limbBytes float64) {
	// The tuned sweep merges the two edges at the kink of the cut, which the plain one keeps apart.
	counts, _ := sweep.Size(g)
	width := cutWidth(g)
	return 2.5 * counts, 8 + sweep.CountBits(width, g.Free()/width)/8
}
