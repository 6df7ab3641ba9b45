package tour

import (
	"context"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/hashsweep"
	"github.com/tourbench/tourbench/enumerators/internal/sweep"
	"github.com/tourbench/tourbench/internal/memory"
)

// frontierMap never draws a tour. It sweeps along the longer side, and keeps a hash table with a
// count for each way in which fragments can cross the cut; see internal/hashsweep. Counts gain a
// limb when they overflow. It takes any board that is narrow enough for the memory. An update is
// one entry of the table carried past one cell.
type frontierMap struct{}

func (frontierMap) Info() Info {
	return Info{Name: "frontier-map", Idea: "a frontier sweep over a hash table", Tree: Frontier, Boards: sweepBoards}
}

func (s frontierMap) Supports(b Board) error {
	_, err := acceptSweep(s, b)
	return err
}

func (s frontierMap) Count(ctx context.Context, b Board, o Options) (Result, error) {
	g, err := acceptSweep(s, b)
	if err == nil {
		err = s.Info().CheckParams(o.Params)
	}
	if err != nil {
		return Result{}, err
	}
	if g.Balanced() {
		// Two tables, and as much again for the garbage that their growth leaves.
		entries, limbBytes := tableSize(g)
		if err := memory.Check(4*entries*(hashEntryBytes+limbBytes), o.Memory); err != nil {
			return Result{}, refuse(s.Info().Name, b, err.Error())
		}
	}
	store, err := o.openCheckpoint(s.Info().Name, b, share{1, 1})
	if err != nil {
		return Result{}, err
	}
	defer store.Close()
	tours, updates, err := hashsweep.Count(ctx, g, store, o.Progress)
	return Result{tours, updates}, err
}

// hashEntryBytes is a cut in a list, and a cut and an index in a map that is half empty.
const hashEntryBytes = 8 + 36

// tableSize bounds the entries in a hash table of g, and estimates the bytes in the count of each.
func tableSize(g grid.Grid) (entries, limbBytes float64) {
	// The tuned sweep merges the two edges at the kink of the cut, which the plain one keeps apart.
	counts, _ := sweep.Size(g)
	return 2.5 * counts, 8 * float64(1+g.Free()*6/10/64)
}
