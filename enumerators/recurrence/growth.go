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

// wholePolynomial scales the roots by the common denominator, which makes the polynomial whole and monic.
func (r Recurrence) wholePolynomial() (q []*big.Int, scale *big.Int) {
	q = cleared(r.Denominator())
	scale, power := new(big.Int).Set(q[0]), big.NewInt(1)
	q[0] = big.NewInt(1)
	for _, c := range q[1:] {
		c.Mul(c, power)
		power.Mul(power, scale)
	}
	return q, scale
}

// Rate is Growth.Rate for a rate that may lie beyond the range of a float64.
func (r Recurrence) Rate(ctx context.Context) (*big.Float, error) {
	q, scale := r.wholePolynomial()
	return logLargestRoot(ctx, q).over(scale), ctx.Err()
}

// A logarithm to base 2 keeps its whole part aside, so that the rest stays precise however large it is.
type logarithm struct {
	whole int
	rest  float64
}

// over returns the number that l stands for, divided by another.
func (l logarithm) over(divisor *big.Int) *big.Float {
	number := big.NewFloat(math.Exp2(l.rest))
	return number.Quo(number.SetMantExp(number, l.whole), new(big.Float).SetInt(divisor))
}

func (l logarithm) minus(other logarithm) float64 {
	return float64(l.whole-other.whole) + l.rest - other.rest
}

// Growth works out how fast the terms grow. Unlike the recurrence, the rate is rounded.
func (r Recurrence) Growth(ctx context.Context) (Growth, error) {
	q, scale := r.wholePolynomial()
	logRate := logLargestRoot(ctx, q)
	var g Growth
	g.Rate, _ = logRate.over(scale).Float64()
	for len(q) > 1 {
		var err error
		if q, err = repeatedPart(ctx, q); err != nil {
			return Growth{}, err
		}
		if logRate.minus(logLargestRoot(ctx, q)) > 1e-10 {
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
func logLargestRoot(ctx context.Context, q []*big.Int) logarithm {
	degree := len(q) - 1
	precision := uint(256 + 64*min(degree, 32) + 2*degree)
	negligible := -int(precision) - degree*bits.Len(uint(2*degree))
	p := make([]*big.Float, len(q))
	for i, c := range q {
		p[i] = new(big.Float).SetPrec(precision).SetInt(c)
	}
	var logRoot logarithm
	for squarings := range 56 {
		shift := math.MinInt32
		for k, c := range p[1:] {
			if c.Sign() != 0 {
				shift = max(shift, int(math.Ceil(float64(c.MantExp(nil))/float64(k+1))))
			}
		}
		if shift == math.MinInt32 {
			return logarithm{rest: math.Inf(-1)}
		}
		if squarings == 0 {
			logRoot.whole = shift
		} else {
			logRoot.rest += math.Ldexp(float64(shift), -squarings)
		}
		for k, c := range p {
			c.SetMantExp(c, -shift*k)
			if c.MantExp(nil) < negligible {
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
			product.Mul(p[k-i], p[k+i]).SetMantExp(&product, 1)
			if i%2 == 1 {
				product.Neg(&product)
			}
			sum.Add(sum, &product)
		}
		squared[k] = sum
	}
	return squared
}
