package recurrence

import (
	"context"
	"fmt"
	"math/big"
	"strings"
)

// A FirstOrder is the recurrence a(n+1) = B·a(n) + C·D^n, with a(1) = P.
type FirstOrder struct{ B, C, D, P *big.Rat }

// A ClosedForm is a sum of Powers.
type ClosedForm []Power

// A Power is Coefficient · Base^(n-1), times n-1 if it is Linear. Here 0^0 is 1.
type Power struct {
	Coefficient, Base *big.Rat
	Linear            bool
}

// Solve returns a(n) for every n from 1. It divides only by D-B, and not when they are equal,
// so B = D and B = 0 need no care.
func (f FirstOrder) Solve() ClosedForm {
	if f.B.Cmp(f.D) == 0 {
		return ClosedForm{{f.P, f.B, false}, {f.C, f.B, true}}
	}
	driven := new(big.Rat).Mul(f.C, f.D)
	driven.Quo(driven, new(big.Rat).Sub(f.D, f.B))
	return ClosedForm{{new(big.Rat).Sub(f.P, driven), f.B, false}, {driven, f.D, false}}
}

// Write states the recurrence for a sequence with the given name.
func (f FirstOrder) Write(name string) string {
	parts := []string{name + "(n)", writeBase(f.D) + "^n"}
	return fmt.Sprintf(
		"%s(1) = %s, %[1]s(n+1) = %[3]s",
		name,
		f.P.RatString(),
		writeSum([]*big.Rat{f.B, f.C}, func(i int) string { return parts[i] }),
	)
}

// At evaluates the form for an n from 1.
func (c ClosedForm) At(n int) *big.Rat {
	sum, exponent := new(big.Rat), big.NewInt(int64(n-1))
	for _, p := range c {
		term := new(big.Rat).SetFrac(new(big.Int).Exp(p.Base.Num(), exponent, nil), new(big.Int).Exp(p.Base.Denom(), exponent, nil))
		if p.Linear {
			term.Mul(term, new(big.Rat).SetInt(exponent))
		}
		sum.Add(sum, term.Mul(term, p.Coefficient))
	}
	return sum
}

func (c ClosedForm) String() string {
	var coefficients []*big.Rat
	for _, p := range c {
		coefficients = append(coefficients, p.Coefficient)
	}
	return writeSum(coefficients, func(i int) string {
		if c[i].Linear {
			return "(n-1)*" + writeBase(c[i].Base) + "^(n-1)"
		}
		return writeBase(c[i].Base) + "^(n-1)"
	})
}

func writeBase(base *big.Rat) string {
	if text := base.RatString(); strings.ContainsAny(text, "-/") {
		return "(" + text + ")"
	}
	return base.RatString()
}

// Alternate looks for a first-order recurrence in every other term: a(from), a(from+2), and so on.
// It reports false if there is none with rational B and D, or if from is before First.
func (r Recurrence) Alternate(from int) (FirstOrder, bool) {
	// Every other term has a recurrence no longer than r, so twice that many terms settle it.
	const longest = 16
	if len(r.Initial) > longest || from < r.First || from > r.From+longest {
		return FirstOrder{}, false
	}
	var terms, alternate []*big.Rat
	for n := r.First; len(alternate) < 2*longest+minFurther; n++ {
		term := new(big.Rat)
		if n < r.From {
			term.SetInt(r.Initial[n-r.First])
		}
		for i := 0; n >= r.From && i < r.Order(); i++ {
			term.Add(term, new(big.Rat).Mul(r.Coefficients[i], terms[len(terms)-1-i]))
		}
		terms = append(terms, term)
		if n >= from && (n-from)%2 == 0 {
			alternate = append(alternate, term)
		}
	}
	half, err := Find(context.Background(), cleared(alternate), 1)
	if err != nil || half.Order() != 2 || half.From != 3 {
		return FirstOrder{}, false
	}
	// B and D are the roots of x² - c1·x - c2.
	c1, c2 := half.Coefficients[0], half.Coefficients[1]
	discriminant := new(big.Rat).Mul(c1, c1)
	if discriminant.Add(discriminant, new(big.Rat).Mul(c2, big.NewRat(4, 1))).Sign() < 0 {
		return FirstOrder{}, false
	}
	root := new(big.Rat).SetFrac(new(big.Int).Sqrt(discriminant.Num()), new(big.Int).Sqrt(discriminant.Denom()))
	if new(big.Rat).Mul(root, root).Cmp(discriminant) != 0 {
		return FirstOrder{}, false
	}
	f := FirstOrder{B: new(big.Rat), C: new(big.Rat), D: new(big.Rat), P: alternate[0]}
	f.B.Add(c1, root).Mul(f.B, big.NewRat(1, 2))
	f.D.Sub(c1, f.B)
	f.C.Mul(f.B, f.P).Sub(alternate[1], f.C).Quo(f.C, f.D)
	return f, true
}
