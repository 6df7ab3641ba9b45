// Package recurrence derives linear recurrences with constant coefficients, in exact arithmetic.
//
// [Find] fits the shortest recurrence to a list of terms, and [ForRows] derives and proves the one
// for the Greek-key tours of a strip. A [Recurrence] gives its generating function and its growth.
// [FirstOrder] solves a(n+1) = b·a(n) + c·d^n, and [ReadTerms] reads b-files and pasted lists.
package recurrence

import (
	"fmt"
	"math/big"
	"strings"
)

// A Recurrence is a(n) = c1·a(n-1) + ... + cd·a(n-d), for n from From on.
type Recurrence struct {
	Coefficients []*big.Rat // c1 to cd; cd is not 0
	First        int        // the index of the first term
	From         int
	Initial      []*big.Int // the terms before From

	Terms   int  // how many terms it was checked against
	Further int  // how many of those were not needed to determine it
	Proved  bool // it holds for every n; otherwise it is only fitted
	States  int  // for a strip: a bound on the size of the transfer matrix
}

// Order is d, the degree of the generating function's reduced denominator.
func (r Recurrence) Order() int { return len(r.Coefficients) }

// Denominator returns the coefficients of 1 - c1·x - ... - cd·x^d, from the constant up.
func (r Recurrence) Denominator() []*big.Rat {
	q := []*big.Rat{big.NewRat(1, 1)}
	for _, c := range r.Coefficients {
		q = append(q, new(big.Rat).Neg(c))
	}
	return q
}

// Numerator returns the polynomial P, from the constant up, for which the sum of a(n)·x^n is
// x^First · P / Denominator. The two have no common factor.
func (r Recurrence) Numerator() []*big.Rat {
	q := cleared(r.Denominator())
	p := make([]*big.Rat, len(r.Initial))
	for n := range p {
		p[n] = new(big.Rat).SetFrac(convolve(q, r.Initial, n), q[0])
	}
	return trim(p)
}

// String writes the recurrence, as in a(n) = 2*a(n-1) - a(n-3).
func (r Recurrence) String() string {
	return "a(n) = " + writeSum(r.Coefficients, func(i int) string { return fmt.Sprintf("a(n-%d)", i+1) })
}

// GeneratingFunction writes the sum of a(n)·x^n as a fraction in lowest terms.
func (r Recurrence) GeneratingFunction() string {
	polynomial := func(coefficients []*big.Rat, shift int) string {
		return writeSum(coefficients, func(i int) string {
			switch i += shift; {
			case i == 0:
				return ""
			case i == 1:
				return "x"
			case i < 0:
				return fmt.Sprintf("x^(%d)", i)
			}
			return fmt.Sprintf("x^%d", i)
		})
	}
	return fmt.Sprintf("(%s) / (%s)", polynomial(r.Numerator(), r.First), polynomial(r.Denominator(), 0))
}

// writeSum writes the sum of coefficient × name, as computer algebra systems read it.
func writeSum(coefficients []*big.Rat, name func(i int) string) string {
	var sum strings.Builder
	for i, c := range coefficients {
		switch {
		case c.Sign() == 0:
			continue
		case sum.Len() == 0 && c.Sign() < 0:
			sum.WriteString("-")
		case c.Sign() < 0:
			sum.WriteString(" - ")
		case sum.Len() > 0:
			sum.WriteString(" + ")
		}
		switch size := new(big.Rat).Abs(c).RatString(); {
		case name(i) == "":
			sum.WriteString(size)
		case size == "1":
			sum.WriteString(name(i))
		default:
			sum.WriteString(size + "*" + name(i))
		}
	}
	if sum.Len() == 0 {
		return "0"
	}
	return sum.String()
}

func trim(p []*big.Rat) []*big.Rat {
	for len(p) > 0 && p[len(p)-1].Sign() == 0 {
		p = p[:len(p)-1]
	}
	return p
}

// cleared multiplies p by the least common denominator of its coefficients.
func cleared(p []*big.Rat) []*big.Int {
	common := big.NewInt(1)
	for _, c := range p {
		shared := new(big.Int).GCD(nil, nil, common, c.Denom())
		common.Mul(common, shared.Quo(c.Denom(), shared))
	}
	whole := make([]*big.Int, len(p))
	for i, c := range p {
		whole[i] = new(big.Int).Mul(c.Num(), common)
		whole[i].Quo(whole[i], c.Denom())
	}
	return whole
}

// convolve returns the coefficient of x^n in the product of p and q, which must have more than n.
func convolve(p, q []*big.Int, n int) *big.Int {
	var sum, product big.Int
	for i, c := range p[:min(len(p), n+1)] {
		sum.Add(&sum, product.Mul(c, q[n-i]))
	}
	return &sum
}
