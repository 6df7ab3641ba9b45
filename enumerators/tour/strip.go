package tour

import (
	"context"
	"math/big"

	"github.com/tourbench/tourbench/enumerators/internal/sweep"
)

// Strip returns the Greek-key counts of the boards rows x 1 to rows x terms, for the cost of one sweep.
// It uses the threads, the memory limit and the progress of o.
func Strip(ctx context.Context, rows, terms int, o Options) ([]*big.Int, error) {
	b := Board{Rows: rows, Cols: terms}
	if err := (frontier{}).Supports(b); err != nil {
		return nil, err
	}
	if rows <= terms {
		counts, err := sweep.Strip(ctx, rows, terms, sweep.Job{Threads: o.threads(), Memory: o.Memory, Progress: o.Progress})
		return counts, frontier{}.explain(b, err)
	}
	// Boards shorter than they are high are swept the other way. The last costs more than all the rest.
	counts := make([]*big.Int, terms)
	for each := (Options{Threads: o.Threads, Memory: o.Memory, Progress: o.Progress}); b.Cols > 0; b.Cols, each.Progress = b.Cols-1, nil {
		result, err := frontier{}.Count(ctx, b, each)
		if err != nil {
			return nil, err
		}
		counts[b.Cols-1] = result.Tours
	}
	return counts, nil
}
