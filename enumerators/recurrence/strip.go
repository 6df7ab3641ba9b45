package recurrence

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/tourbench/tourbench/enumerators/graph"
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
	return prove(ctx, kind.States(rows), terms, func(terms int) ([]*big.Int, error) { return kind.Counts(ctx, rows, terms, o) })
}

// ForTransfer is [ForRows] for any piece, on a cylinder, or for self-avoiding paths. If a proof would take too long,
// and terms is 0, the recurrence is only fitted, to ever more terms.
func ForTransfer(ctx context.Context, t *graph.Transfer, terms int, o tour.Options) (Recurrence, error) {
	count := func(terms int) ([]*big.Int, error) { return t.Counts(ctx, terms, o) }
	if terms != 0 {
		return prove(ctx, t.States(), terms, count)
	}
	const (
		firstTry   = 64
		convincing = 16 // further terms that the recurrence must predict
		mostTerms  = 20_000
		mostWork   = 1e11 // additions times terms squared, since the terms grow longer
	)
	isAffordable := func(terms int) bool {
		return terms <= mostTerms && float64(t.Additions())*float64(terms)*float64(terms) <= mostWork
	}
	for tried := firstTry; ; tried *= 2 {
		r, err := prove(ctx, t.States(), tried, count)
		_, tooFew := errors.AsType[*TooFewError](err)
		isFitted := err == nil && r.Further >= convincing
		switch enough := len(r.Initial) + t.States(); {
		case err != nil && !tooFew, r.Proved:
			return r, err
		case isFitted && isAffordable(enough):
			return prove(ctx, t.States(), enough, count)
		case isFitted || !isAffordable(2*tried):
			return r, err
		}
	}
}

// prove fits a recurrence to so many terms of a sequence with at most so many states, or to enough for a proof if terms is 0.
func prove(ctx context.Context, states, terms int, count func(terms int) ([]*big.Int, error)) (Recurrence, error) {
	derive := func(terms int) (Recurrence, error) {
		counts, err := count(terms)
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
