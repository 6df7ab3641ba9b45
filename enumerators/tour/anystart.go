package tour

import (
	"context"
	"math/big"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
)

// CountAnyStart counts the tours of b from every start, in one sweep, so a path counts once in
// each direction. It ignores b.Start. With a fixed end, or closed, that is an ordinary count.
func CountAnyStart(ctx context.Context, b Board, o Options) (Result, error) {
	b.Start, b.End = b.End, Cell{}
	if b.Start != (Cell{}) || b.Closed {
		return Fastest(b).Count(ctx, b, o)
	}
	cycles := b
	cycles.Closed = true // for which any free cell will do as the start
	g, err := cycles.grid()
	if err != nil {
		return Result{}, err
	}
	g.Closed, g.AnyStart = false, true
	if g.Free() <= 1 {
		return Result{Tours: big.NewInt(int64(g.Free()))}, nil
	}
	alongCorridors := prefersCorridors(g) && !o.Confirm
	if reason := tooWide(g); reason != "" && !alongCorridors {
		return Result{}, &UnsupportedError{Strategy: frontierName, Board: b, Reason: reason}
	}
	store, err := o.openCheckpoint("frontier-any-start", b, share{1, 1})
	if err != nil {
		return Result{}, err
	}
	defer store.Close()
	var paths Result
	if alongCorridors {
		job := graphsweep.Job{Threads: o.threads(), Memory: o.Memory, Store: store, Progress: o.Progress}
		paths, err = findCorridors(context.WithoutCancel(ctx), g, hashedRows).count(ctx, job)
	} else {
		paths, err = sweepWhole(ctx, g, o, store)
	}
	if err != nil {
		return Result{}, explainShortage(b, err)
	}
	return Result{paths.Tours.Lsh(paths.Tours, 1), paths.Work}, nil
}
