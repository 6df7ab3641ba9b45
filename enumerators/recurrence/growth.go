package recurrence

import (
	"context"
	"math"
	"math/big"
	"math/bits"
)

// A Growth says that the terms grow as n^Power · Rate^n.
type Growth struct {
	Rate  float64 // the largest modulus of a characteristic root, to about 12 figures
	Power int     // one less than the highest multiplicity among the roots of that modulus
}

// Growth works out how fast the terms grow. Unlike the recurrence, the rate is rounded.
func (r Recurrence) Growth(ctx context.Context) (Growth, error) {
	// Scaling the roots by the common denominator makes the polynomial whole and monic.
	q := cleared(r.Denominator())
	scale, power := new(big.Int).Set(q[0]), big.NewInt(1)
	q[0] = big.NewInt(1)
	for _, c := range q[1:] {
		c.Mul(c, power)
		power.Mul(power, scale)
	}
	logRate := logLargestRoot(ctx, q)
	var mantissa big.Float
	exponent := new(big.Float).SetInt(scale).MantExp(&mantissa)
	fraction, _ := mantissa.Float64()
	g := Growth{Rate: math.Exp2(logRate - float64(exponent) - math.Log2(fraction))}
	for len(q) > 1 {
		var err error
		if q, err = repeatedPart(ctx, q); err != nil {
			return Growth{}, err
		}
		if logLargestRoot(ctx, q) < logRate-1e-10 {
			break
		}
		g.Power++
	}
	return g, ctx.Err()
}

// repeatedPart lowers the multiplicity of each root by one. The sums of the roots' powers
// satisfy the recurrence that has each root once, so Find gives the polynomial to divide by.
func repeatedPart(ctx context.Context, q []*big.Int) ([]*big.Int, error) {
	sums := make([]*big.Int, 2*len(q)+minFurther)
	for n := range sums { // Newton's identities
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		sums[n] = new(big.Int)
		sums[n] = convolve(q, sums, n)
		if n+1 < len(q) {
			sums[n].Add(sums[n], new(big.Int).Mul(q[n+1], big.NewInt(int64(n+1))))
		}
		sums[n].Neg(sums[n])
	}
	simple, err := Find(ctx, sums, 1)
	if err != nil {
		return nil, err
	}
	divisor := cleared(simple.Denominator())
	quotient := make([]*big.Int, len(q)-len(divisor)+1)
	for n := range quotient {
		quotient[n] = new(big.Int)
		quotient[n] = new(big.Int).Sub(q[n], convolve(divisor, quotient, n))
	}
	return quotient, nil
}

// logLargestRoot returns log2 of the largest modulus among the roots of x^d + q1·x^(d-1) + ... + qd.
//
// It is Graeffe's method, which is not troubled by complex or repeated roots. The coefficients
// give the largest root within a factor 2d, and squaring all the roots halves that error in the logarithm.
func logLargestRoot(ctx context.Context, q []*big.Int) float64 {
	degree := len(q) - 1
	precision := uint(256 + 64*min(degree, 32) + 2*degree)
	negligible := -int(precision) - degree*bits.Len(uint(2*degree))
	p := make([]*big.Float, len(q))
	for i, c := range q {
		p[i] = new(big.Float).SetPrec(precision).SetInt(c)
	}
	logRoot := 0.0
	for squarings := range 56 {
		shift := math.MinInt32
		for k, c := range p[1:] {
			if c.Sign() != 0 {
				shift = max(shift, int(math.Ceil(float64(c.MantExp(nil))/float64(k+1))))
			}
		}
		if shift == math.MinInt32 {
			return math.Inf(-1)
		}
		logRoot += math.Ldexp(float64(shift), -squarings)
		for k, c := range p {
			if c.SetMantExp(c, -shift*k); c.MantExp(nil) < negligible {
				c.SetInt64(0)
			}
		}
		for p[len(p)-1].Sign() == 0 {
			p = p[:len(p)-1]
		}
		p = squareRoots(ctx, p)
	}
	return logRoot
}

// squareRoots returns the polynomial whose roots are minus the squares of those of p.
func squareRoots(ctx context.Context, p []*big.Float) []*big.Float {
	squared := make([]*big.Float, len(p))
	var product big.Float
	for k := range p {
		sum := new(big.Float).Mul(p[k], p[k])
		for i := 1; i <= k && k+i < len(p) && ctx.Err() == nil; i++ {
			if product.Mul(p[k-i], p[k+i]).SetMantExp(&product, 1); i%2 == 1 {
				product.Neg(&product)
			}
			sum.Add(sum, &product)
		}
		squared[k] = sum
	}
	return squared
}
