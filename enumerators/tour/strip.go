package tour

import (
	"context"
	"fmt"
	"math/big"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/sweep"
)

// A StripKind says which tours of a strip are counted.
type StripKind int

// The kinds of strip.
const (
	GreekKey    StripKind = iota // from 1,1 to anywhere
	ClosedStrip                  // undirected cycles
	NearEnd                      // from 1,1 to the last cell of the first column
	FarEnd                       // from 1,1 to the opposite corner
	AnyStart                     // from anywhere to anywhere, in each direction
)

// Board returns one board of the strip. That of AnyStart stands for the same board with each start.
func (k StripKind) Board(rows, cols int) Board {
	b := Board{Rows: rows, Cols: cols, Closed: k == ClosedStrip}
	switch k {
	case NearEnd:
		b.End = Cell{rows, 1}
	case FarEnd:
		b.End = Cell{rows, cols}
	default:
	}
	return b
}

// States bounds the size of the transfer matrix of a strip, whose rows must be few enough to sweep.
func (k StripKind) States(rows int) int { return sweep.StripStates(sweepEndings[k], rows) }

var sweepEndings = map[StripKind]sweep.Ending{
	GreekKey: sweep.FromCorner, ClosedStrip: sweep.Closed, NearEnd: sweep.Near, FarEnd: sweep.Far, AnyStart: sweep.Anywhere,
}

// Strip returns the Greek-key counts of the boards rows x 1 to rows x terms, for the cost of one sweep.
// It uses the threads, the memory limit and the progress of o.
func Strip(ctx context.Context, rows, terms int, o Options) ([]*big.Int, error) {
	return GreekKey.Counts(ctx, rows, terms, o)
}

// Counts is [Strip] for any kind.
func (k StripKind) Counts(ctx context.Context, rows, terms int, o Options) ([]*big.Int, error) {
	ending, ok := sweepEndings[k]
	if !ok {
		return nil, fmt.Errorf("there is no kind of strip numbered %d", k)
	}
	b := Board{Rows: rows, Cols: terms}
	if err := (frontier{}).Supports(b); err != nil {
		return nil, err
	}
	o = Options{Threads: o.Threads, Memory: o.Memory, Progress: o.Progress}
	if rows > terms {
		return k.countShort(ctx, rows, terms, o)
	}
	counts, err := sweep.Strip(ctx, ending, rows, terms, o.sweepJob(nil, share{1, 1}))
	if err != nil {
		return nil, explainShortage(b, err)
	}
	if k == AnyStart {
		for _, count := range counts {
			count.Lsh(count, 1)
		}
	}
	if rows == 1 && k != ClosedStrip { // a single cell is a tour, though it has no edge to sweep
		counts[0] = big.NewInt(1)
	}
	return counts, nil
}

// countShort sweeps boards that are shorter than they are high the other way. The last costs more than all the rest.
func (k StripKind) countShort(ctx context.Context, rows, terms int, o Options) ([]*big.Int, error) {
	count := frontier{grid.Kind{AnyStart: k == AnyStart}}.Count
	counts := make([]*big.Int, terms)
	for cols := terms; cols > 0; cols-- {
		result, err := count(ctx, k.Board(rows, cols), o)
		if err != nil {
			return nil, err
		}
		counts[cols-1], o.Progress = result.Tours, nil
	}
	return counts, nil
}
