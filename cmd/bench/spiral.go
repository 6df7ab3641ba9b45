package main

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/queen"
)

// A spiralEntry is a sequence of the spiral itself, or one with a walk for each term.
type spiralEntry struct {
	description string
	first       int
	// usual is the number of terms unless another is asked for, and most is the limit.
	usual, most int
	// term goes through the indices from first. It reports false for one that gives no term.
	term termFunc
}

const manyTerms = 1_000_000

var spiralEntries = map[string]spiralEntry{
	"A063826": {"The directions of the clockwise spiral: 1 right, 2 down, 3 left, 4 up", 0, 100, manyTerms, always(direction)},
	"A214664": {"x of the n-th prime on the spiral", 1, 100, manyTerms, ofPrimes(xOf)},
	"A214665": {"y of the n-th prime on the spiral", 1, 100, manyTerms, ofPrimes(yOf)},
	"A136626": {"The primes among the eight neighbours of square n", 1, 100, manyTerms, always(primesRound)},
	"A115258": {"The primes with no prime among their neighbours", 1, 100, manyTerms, ofPrimes(ifIsolated)},
	"A323469": {"The terms of the (1,n)-leaper's walk", 1, 12, 100, leaperTerms},
	"A336494": {"The moves of a king with a reach of n, to the lowest prime", 1, 13, 100, ofBlocks(movesOf)},
	"A336576": {"The last squares of those walks", 1, 13, 100, ofBlocks(lastSquareOf)},
}

type termFunc = func(ctx context.Context, n int64) (value int64, isTerm bool, err error)

func (e spiralEntry) compute(ctx context.Context, terms int) (values []*big.Int, _ error) {
	if terms > e.most {
		return nil, fmt.Errorf("at most %d terms of that can be computed: ask for fewer", e.most)
	}
	for n := int64(e.first); len(values) < terms && ctx.Err() == nil; n++ {
		value, isTerm, err := e.term(ctx, n)
		if err != nil {
			return nil, fmt.Errorf("a(%d): %w", n, err)
		}
		if isTerm {
			values = append(values, big.NewInt(value))
		}
	}
	return values, ctx.Err()
}

func always(term func(n int64) int64) termFunc {
	return func(_ context.Context, n int64) (int64, bool, error) { return term(n), true, nil }
}

func ofPrimes(term func(prime int64) (int64, bool)) termFunc {
	return func(_ context.Context, n int64) (value int64, isTerm bool, _ error) {
		if queen.IsPrime(n) {
			value, isTerm = term(n)
		}
		return value, isTerm, nil
	}
}

// direction is that of move n, from 0. The entry's spiral is the mirror image of ours, so its down is our up.
func direction(n int64) int64 {
	from, to := queen.Locate(n+1), queen.Locate(n+2)
	steps := []queen.Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}
	return int64(1 + slices.Index(steps, queen.Point{X: to.X - from.X, Y: to.Y - from.Y}))
}

func xOf(prime int64) (int64, bool) { return queen.Locate(prime).X, true }
func yOf(prime int64) (int64, bool) { return queen.Locate(prime).Y, true }

func ifIsolated(prime int64) (int64, bool) { return prime, primesRound(prime) == 0 }

func primesRound(n int64) (primes int64) {
	at := queen.Locate(n)
	for i := range int64(9) {
		if near := (queen.Point{X: at.X - 1 + i%3, Y: at.Y - 1 + i/3}); near != at && queen.IsPrime(near.Number()) {
			primes++
		}
	}
	return primes
}

// trappedWalk returns the terms of a walk that must end in a trap.
func trappedWalk(ctx context.Context, rule queen.Rule) ([]int64, error) {
	w, err := queen.Fastest().Walk(ctx, rule, prepareWalk("walking", queen.MostTerms))
	if err == nil && !w.Trapped {
		err = fmt.Errorf("the walk is not trapped within %d terms", len(w.Terms))
	}
	return w.Terms, err
}

func leaperTerms(ctx context.Context, n int64) (int64, bool, error) {
	if n == 1 { // this leaper follows a spiral of its own for ever, which the entry writes as -1
		return -1, true, nil
	}
	terms, err := trappedWalk(ctx, queen.Rule{Piece: queen.Piece(fmt.Sprint("1,", n)), Target: queen.Any})
	return int64(len(terms)), true, err
}

func movesOf(terms []int64) int64      { return int64(len(terms) - 1) }
func lastSquareOf(terms []int64) int64 { return terms[len(terms)-1] }

func ofBlocks(figure func(terms []int64) int64) termFunc {
	return func(ctx context.Context, n int64) (int64, bool, error) {
		terms, err := trappedWalk(ctx, queen.Rule{Piece: queen.King, Reach: n})
		if err != nil {
			return 0, false, err
		}
		return figure(terms), true, nil
	}
}
