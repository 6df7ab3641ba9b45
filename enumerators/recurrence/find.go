package recurrence

import (
	"context"
	"fmt"
	"math/big"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tourbench/tourbench/enumerators/internal/primes"
)

// minFurther is how many terms must confirm a recurrence, beyond those that determine it.
const minFurther = 3

// A TooFewError says that the terms do not pin down a recurrence.
type TooFewError struct {
	Terms int
	Need  int // at least
}

func (e *TooFewError) Error() string {
	return fmt.Sprintf(
		"too few terms: %d fit no recurrence with %d to spare as a check; it would take at least %d, if there is one",
		e.Terms,
		minFurther,
		e.Need,
	)
}

// Find returns the shortest recurrence of the terms, the first of which is a(first). Any list fits
// a recurrence half as long as itself, so Find returns a *TooFewError unless three terms are to spare.
//
// Berlekamp-Massey runs modulo more and more primes, until the coefficients that they give satisfy
// every term exactly. No shorter recurrence exists, since a Hankel determinant is not 0 modulo a prime.
func Find(ctx context.Context, terms []*big.Int, first int) (Recurrence, error) {
	return find(ctx, terms, first, minFurther)
}

// BestFit is Find for a short list. One term to spare is enough, so look at Further before you trust it.
func BestFit(ctx context.Context, terms []*big.Int, first int) (Recurrence, error) {
	return find(ctx, terms, first, 1)
}

func find(ctx context.Context, terms []*big.Int, first, spare int) (Recurrence, error) {
	type images struct {
		moduli      []uint64
		polynomials [][]uint64
	}
	byLength := map[int]*images{} // a rare prime gives another length, and is outvoted
	var best *images
	for p, used := uint64(1<<63), 1; ; used++ {
		p = primes.Before(p)
		connection, err := berlekampMassey(ctx, terms, p)
		if err != nil {
			return Recurrence{}, err
		}
		if byLength[len(connection)] == nil {
			byLength[len(connection)] = new(images)
		}
		same := byLength[len(connection)]
		same.moduli, same.polynomials = append(same.moduli, p), append(same.polynomials, connection)
		if best == nil || len(same.moduli) > len(best.moduli) {
			best = same
		}
		if used&(used-1) != 0 || used == 1 {
			continue
		}
		length := len(best.polynomials[0]) - 1
		if len(terms) < 2*length+spare {
			return Recurrence{}, &TooFewError{len(terms), 2*length + minFurther}
		}
		denominator := lift(best.moduli, best.polynomials)
		if denominator == nil || !annihilates(ctx, cleared(denominator), terms) {
			continue
		}
		r := Recurrence{
			First:   first,
			From:    first + length,
			Initial: slices.Clone(terms[:length]),
			Terms:   len(terms),
			Further: len(terms) - 2*length,
		}
		for _, c := range trim(denominator)[1:] {
			r.Coefficients = append(r.Coefficients, c.Neg(c))
		}
		return r, nil
	}
}

// berlekampMassey returns the connection polynomial modulo p, padded to the length of the recurrence.
func berlekampMassey(ctx context.Context, terms []*big.Int, p uint64) ([]uint64, error) {
	residues := make([]uint64, len(terms))
	current, previous := []uint64{1}, []uint64{1}
	shift, previousInverse := 1, uint64(1)
	for n, term := range terms {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		residues[n] = primes.Reduce(term, p)
		var discrepancy uint64
		for i, c := range current {
			discrepancy += primes.Mul(c, residues[n-i], p)
			discrepancy = min(discrepancy, discrepancy-p)
		}
		if discrepancy == 0 {
			shift++
			continue
		}
		length := len(current) - 1
		next := make([]uint64, max(length, n+1-length)+1)
		copy(next, current)
		factor := p - primes.Mul(discrepancy, previousInverse, p)
		for i, c := range previous {
			next[i+shift] = (next[i+shift] + primes.Mul(factor, c, p)) % p
		}
		shift++
		if len(next) > len(current) {
			previous, previousInverse, shift = current, primes.Inverse(discrepancy, p), 1
		}
		current = next
	}
	return current, nil
}

// lift returns the fractions that have the given images, or nil if the moduli are too few.
func lift(moduli []uint64, images [][]uint64) []*big.Rat {
	basis, residues := primes.NewBasis(moduli), make([]uint64, len(moduli))
	lifted := make([]*big.Rat, len(images[0]))
	for i := range lifted {
		for j, image := range images {
			residues[j] = image[i]
		}
		lifted[i] = fraction(basis.Combine(residues))
		if lifted[i] == nil {
			return nil
		}
	}
	return lifted
}

// fraction returns the n/d congruent to value for which n·d is far below the modulus, or nil.
// The extended Euclidean algorithm meets every such fraction.
func fraction(value, modulus *big.Int) *big.Rat {
	const margin = 40 // bits
	r0, r1 := new(big.Int).Set(modulus), new(big.Int).Set(value)
	t0, t1 := new(big.Int), big.NewInt(1)
	var quotient big.Int
	for r1.BitLen()+t1.BitLen()+margin > modulus.BitLen() {
		if r1.Sign() == 0 {
			return nil
		}
		quotient.QuoRem(r0, r1, r0)
		t0.Sub(t0, quotient.Mul(&quotient, t1))
		r0, r1, t0, t1 = r1, r0, t1, t0
	}
	return new(big.Rat).SetFrac(r1, t1)
}

// annihilates reports whether q × the terms has no coefficient beyond the degree of q. It is false if ctx ends.
func annihilates(ctx context.Context, q, terms []*big.Int) bool {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for n := len(q) - 1; n < len(terms); n++ {
		group.Go(func() error {
			if ctx.Err() == nil && convolve(q, terms, n).Sign() != 0 {
				return fmt.Errorf("term %d differs", n)
			}
			return ctx.Err()
		})
	}
	return group.Wait() == nil
}
