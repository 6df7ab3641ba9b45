package main

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/tourbench/tourbench/enumerators/recurrence"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/lazy"
)

// decimal leaves out the octal numbers and the huge exponents that big.Rat would read too.
var decimal = lazy.Regexp(`^[-+]?(0|[1-9]\d{0,99})(\.\d{1,100}|/[1-9]\d{0,99})?$`)

func parseFirstOrder(text string) (recurrence.FirstOrder, error) {
	var values []*big.Rat
	for word := range strings.SplitSeq(text, ",") {
		if word = strings.TrimSpace(word); decimal().MatchString(word) {
			value, _ := new(big.Rat).SetString(word) // the pattern lets only numbers through
			values = append(values, value)
		}
	}
	if len(values) != 4 || strings.Count(text, ",") != 3 {
		return recurrence.FirstOrder{}, fmt.Errorf("--first-order %q is not B,C,D,P: write four numbers or fractions, such as 4,3,2,8", text)
	}
	return recurrence.FirstOrder{B: values[0], C: values[1], D: values[2], P: values[3]}, nil
}

// solveFirstOrder prints the closed form, or else one term.
func solveFirstOrder(ctx context.Context, text string, far *farTerm, asJSON bool) error {
	f, err := parseFirstOrder(text)
	if err != nil {
		return err
	}
	if far != nil {
		return printFirstOrderTerm(ctx, f, far, asJSON)
	}
	const shown = 8
	form, terms := f.Solve(), []string{}
	for n := range shown {
		terms = append(terms, form.At(n+1).RatString())
	}
	report := struct {
		Recurrence string   `json:"recurrence"`
		ClosedForm string   `json:"closed_form"`
		Terms      []string `json:"terms"`
	}{f.Write("a"), "a(n) = " + form.String(), terms}
	if asJSON {
		return console.PrintJSON(report)
	}
	rows := [][]string{{"recurrence", report.Recurrence}, {"closed form", report.ClosedForm}, {"terms", strings.Join(terms, ", ") + ", ..."}}
	console.Print(human.Table{Rows: rows}.Text(""))
	return nil
}

func printFirstOrderTerm(ctx context.Context, f recurrence.FirstOrder, far *farTerm, asJSON bool) error {
	if far.n < 1 {
		return errors.New("the terms of --first-order start from a(1)")
	}
	bits := max(f.B.Num().BitLen(), f.B.Denom().BitLen(), f.D.Num().BitLen(), f.D.Denom().BitLen())
	const mostBits = 1 << 20 // beyond which reducing the fractions takes long
	if far.modulus == nil && far.n <= mostBits/int64(bits) {
		return printTerm(f.Solve().At(int(far.n)).RatString(), true, asJSON)
	}
	// Its order as a linear recurrence is at most 2, so a few terms prove that.
	const enough = 10
	var terms []*big.Int
	for n := range enough {
		term := f.Solve().At(n + 1)
		if !term.IsInt() || !f.B.IsInt() || !f.D.IsInt() {
			return errors.New("a term so far out, or one with --mod, needs a recurrence in whole numbers")
		}
		terms = append(terms, term.Num())
	}
	r, err := recurrence.Find(ctx, terms, 1)
	if err != nil {
		return err
	}
	r.Proved = true
	return far.print(ctx, r, asJSON)
}
