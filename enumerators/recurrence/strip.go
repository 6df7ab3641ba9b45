package recurrence

import (
	"context"
	"errors"
	"fmt"

	"github.com/tourbench/tourbench/enumerators/tour"
)

// maxRows is the highest strip whose proof stays within the size of a board.
const maxRows = 12

// ForRows derives the recurrence for the Greek-key tours of rows x n from so many terms, or, if
// terms is 0, from enough to prove it.
//
// The counts come from a transfer matrix with at most States rows. So does the error of any
// recurrence, which is therefore 0 for ever once it has been 0 for States terms in a row.
func ForRows(ctx context.Context, rows, terms int, o tour.Options) (Recurrence, error) {
	return ForStrip(ctx, tour.GreekKey, rows, terms, o)
}

// ForStrip is [ForRows] for any kind of strip.
func ForStrip(ctx context.Context, kind tour.StripKind, rows, terms int, o tour.Options) (Recurrence, error) {
	if rows < 1 || rows > maxRows {
		return Recurrence{}, fmt.Errorf("recurrences are derived for 1 to %d rows: beyond that the terms alone would take months", maxRows)
	}
	states := kind.States(rows)
	derive := func(terms int) (Recurrence, error) {
		counts, err := kind.Counts(ctx, rows, terms, o)
		if err != nil {
			return Recurrence{}, err
		}
		r, err := Find(ctx, counts, 1)
		r.States, r.Proved = states, err == nil && terms-len(r.Initial) >= states
		return r, err
	}
	if terms != 0 {
		return derive(terms)
	}
	// The order has been below two thirds of the states. It cannot be above them.
	r, err := derive(states*5/3 + 8)
	if _, tooFew := errors.AsType[*TooFewError](err); tooFew || err == nil && !r.Proved {
		return derive(2*states + minFurther)
	}
	return r, err
}
