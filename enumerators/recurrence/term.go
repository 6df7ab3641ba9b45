package recurrence

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
)

// MostDigits is the size of the largest exact term that Term computes.
const MostDigits = 5_000_000

// Term returns a(n), modulo m unless that is nil. It takes a step for each bit of n.
//
// The method is Bostan and Mori's. Multiplying P/Q by Q(-x)/Q(-x) leaves only even powers below the
// line, so the coefficient of x^n depends on just the even or the odd half of what is above it.
func (r Recurrence) Term(ctx context.Context, n int64, m *big.Int) (*big.Int, error) {
	if n < int64(r.First) {
		return nil, fmt.Errorf("the first term is a(%d)", r.First)
	}
	if m != nil && m.Cmp(big.NewInt(2)) < 0 {
		return nil, errors.New("a modulus is at least 2")
	}
	place, q := uint64(n)-uint64(r.First), cleared(r.Denominator())
	if place < uint64(len(r.Initial)) {
		return reduced(new(big.Int).Set(r.Initial[place]), m), nil
	}
	if q[0].Cmp(big.NewInt(1)) != 0 {
		return nil, errors.New("the recurrence has fractions in it, so its later terms are not all whole numbers")
	}
	if err := r.checkSize(ctx, place, m); err != nil {
		return nil, err
	}
	p := make([]*big.Int, len(r.Initial))
	for i := range p {
		p[i] = convolve(q, r.Initial, i)
	}
	for ; place > 0 && len(p) > 0 && ctx.Err() == nil; place /= 2 {
		mirrored := slices.Clone(q)
		for i := 1; i < len(q); i += 2 {
			mirrored[i] = new(big.Int).Neg(q[i])
		}
		// Coefficients past the one that is wanted are the largest, and are never used.
		p, q = halfProduct(ctx, p, mirrored, int(place%2), place/2, m), halfProduct(ctx, q, mirrored, 0, place/2, m)
	}
	if len(p) == 0 {
		return new(big.Int), ctx.Err()
	}
	return p[0], ctx.Err()
}

func (r Recurrence) checkSize(ctx context.Context, place uint64, m *big.Int) error {
	if m != nil || r.Order() == 0 {
		return nil
	}
	growth, err := r.Growth(ctx)
	const exponential = 1e-7 // a slower growth is that of a polynomial, seen through rounding
	if perTerm := math.Log10(growth.Rate); err == nil && perTerm > exponential && perTerm*float64(place) > MostDigits {
		return fmt.Errorf("that term has about %.3g digits, and the limit is %d: give a modulus", perTerm*float64(place), MostDigits)
	}
	return err
}

// halfProduct returns the even or the odd coefficients of a product, up to the one at a last place among them.
func halfProduct(ctx context.Context, a, b []*big.Int, parity int, last uint64, m *big.Int) (half []*big.Int) {
	var product big.Int
	for power := parity; power < len(a)+len(b)-1 && uint64(len(half)) <= last && ctx.Err() == nil; power += 2 {
		sum := new(big.Int)
		for i := max(0, power-len(b)+1); i <= min(power, len(a)-1); i++ {
			sum.Add(sum, product.Mul(a[i], b[power-i]))
		}
		half = append(half, reduced(sum, m))
	}
	return half
}

func reduced(n, m *big.Int) *big.Int {
	if m == nil {
		return n
	}
	return n.Mod(n, m)
}
