package main

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/tourbench/tourbench/enumerators/recurrence"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/lazy"
)

// A farTerm is one term of a recurrence that is asked for.
type farTerm struct {
	n       int64
	modulus *big.Int // or nil
}

// parseFarTerm returns nil if none is.
func parseFarTerm(term, modulus string) (*farTerm, error) {
	if term == "" && modulus != "" {
		return nil, errors.New("--mod needs --term")
	}
	if term == "" {
		return nil, nil
	}
	n := parseLarge(term)
	if n == nil || n.CmpAbs(big.NewInt(1e18)) > 0 {
		return nil, fmt.Errorf("--term %q is not a whole number up to 10^18", term)
	}
	far := &farTerm{n: n.Int64()}
	if modulus == "" {
		return far, nil
	}
	far.modulus = parseLarge(modulus)
	if m := far.modulus; m == nil || m.Cmp(big.NewInt(2)) < 0 || m.Cmp(new(big.Int).SetUint64(1<<63)) > 0 {
		return nil, fmt.Errorf("--mod %q is not a whole number from 2 to 2^63", modulus)
	}
	return far, nil
}

var power = lazy.Regexp(`^(\d{1,19})([e^])(\d{1,2})$`)

// parseLarge reads 1000000, 10^6 or 1e6. It returns nil for anything else.
func parseLarge(text string) *big.Int {
	match := power().FindStringSubmatch(text)
	if match == nil {
		n, _ := new(big.Int).SetString(text, 10)
		return n
	}
	base, exponent := parseLarge(match[1]), parseLarge(match[3])
	if match[2] == "^" {
		return base.Exp(base, exponent, nil)
	}
	return base.Mul(base, exponent.Exp(big.NewInt(10), new(big.Int).Set(exponent), nil))
}

func (f *farTerm) print(ctx context.Context, r recurrence.Recurrence, asJSON bool) error {
	value, err := r.Term(ctx, f.n, f.modulus)
	if err != nil {
		return err
	}
	if !r.Proved {
		console.Note(fmt.Sprintf("the recurrence is only fitted, and was checked on %d further terms", r.Further))
	}
	return printTerm(value.String(), r.Proved, asJSON)
}

func printTerm(value string, isProved, asJSON bool) error {
	if !asJSON {
		console.Println(value)
		return nil
	}
	return console.PrintJSON(struct {
		Term   string `json:"term"`
		Proved bool   `json:"proved"`
	}{value, isProved})
}
