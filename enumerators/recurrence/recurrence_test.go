package recurrence_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/big"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tourbench/tourbench/enumerators/recurrence"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedProperties()
	os.Exit(m.Run())
}

func fit(text string) (recurrence.Recurrence, error) {
	terms, first, err := recurrence.ReadTerms(strings.NewReader(text))
	if err != nil {
		return recurrence.Recurrence{}, err
	}
	return recurrence.Find(context.Background(), terms, first)
}

func TestPublishedOrders(t *testing.T) {
	for i, order := range []int{3, 8, 13, 37, 71, 203} {
		if testing.Short() && order > 50 {
			break
		}
		r, err := recurrence.ForRows(t.Context(), 3+i, 0, tour.Options{Threads: 2})
		if err != nil || r.Order() != order || r.From != order+2 || !r.Proved || r.Terms-len(r.Initial) < r.States {
			t.Errorf("%d rows: order %d from %d, proved %t, %v", 3+i, r.Order(), r.From, r.Proved, err)
		}
	}
}

func TestTooFewTermsForAProofIsAFit(t *testing.T) {
	r, err := recurrence.ForRows(t.Context(), 5, 40, tour.Options{})
	if err != nil || r.Order() != 13 || r.Proved || r.Further != 12 {
		t.Errorf("order %d, proved %t, %d further, %v", r.Order(), r.Proved, r.Further, err)
	}
}

func TestGrowthIsTheRatioOfLateTerms(t *testing.T) {
	for rows := 3; rows <= 6; rows++ {
		r, err := recurrence.ForRows(t.Context(), rows, 0, tour.Options{})
		terms, stripErr := tour.Strip(t.Context(), rows, 900, tour.Options{})
		growth, growthErr := r.Growth(t.Context())
		if err := errors.Join(err, stripErr, growthErr); err != nil {
			t.Fatal(err)
		}
		// Two steps, because minus the rate can be a root too.
		ratio, _ := new(big.Rat).SetFrac(terms[899], terms[897]).Float64()
		if want := math.Sqrt(ratio); math.Abs(growth.Rate/want-1) > 1e-9 || growth.Power != 0 {
			t.Errorf("%d rows: %+v, want the rate %v", rows, growth, want)
		}
	}
}

func TestFind(t *testing.T) {
	for _, test := range []struct {
		terms, formula, function string
		from                     int
		growth                   recurrence.Growth
	}{
		{"1 1 2 3 5 8 13", "a(n) = a(n-1) + a(n-2)", "(x) / (1 - x - x^2)", 3, recurrence.Growth{Rate: math.Phi}},
		{"0 0\n1 1\n2 4\n3 9\n4 16\n5 25\n6 36\n7 49\n8 64", "a(n) = 3*a(n-1) - 3*a(n-2) + a(n-3)", "(x + x^2) / (1 - 3*x + 3*x^2 - x^3)", 3, recurrence.Growth{Rate: 1, Power: 2}},
		{"81 54 36 24 16", "a(n) = 2/3*a(n-1)", "(81*x) / (1 - 2/3*x)", 2, recurrence.Growth{Rate: 2.0 / 3}},
		{"1 0 -4 0 16 0 -64", "a(n) = -4*a(n-2)", "(x) / (1 + 4*x^2)", 3, recurrence.Growth{Rate: 2}},
		{"7 0 0 0 0", "a(n) = 0", "(7*x) / (1)", 2, recurrence.Growth{}},
		{"0 0 0", "a(n) = 0", "(0) / (1)", 1, recurrence.Growth{}},
		// These are all 0 modulo the first prime.
		{strings.Repeat("9223372036854775783 ", 5), "a(n) = a(n-1)", "(9223372036854775783*x) / (1 - x)", 2, recurrence.Growth{Rate: 1}},
	} {
		r, err := fit(test.terms)
		growth, growthErr := r.Growth(t.Context())
		if errors.Join(err, growthErr) != nil || r.String() != test.formula || r.GeneratingFunction() != test.function || r.From != test.from || r.Proved ||
			math.Abs(growth.Rate-test.growth.Rate) > 1e-11 ||
			growth.Power != test.growth.Power {
			t.Errorf("%q: %v from %d, %s, %+v, %v", test.terms, r, r.From, r.GeneratingFunction(), growth, err)
		}
	}
}

func TestNoiseIsNotFitted(t *testing.T) {
	for _, terms := range []string{"5", "1 4 17 52 160 469 1337 3750 10347 28249", "2 3 5 7 11 13 17 19 23 29 31 37 41 43 47 53"} {
		if r, err := fit(terms); !errors.As(err, new(*recurrence.TooFewError)) {
			t.Errorf("%q: %v, %v", terms, r, err)
		}
	}
}

func TestFindRecoversRandomRecurrences(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		coefficients := rapid.SliceOfN(rapid.Int64(), 1, 6).Draw(t, "coefficients")
		var terms []*big.Int
		for n := range 40 {
			term := new(big.Int)
			if n < len(coefficients) {
				term.SetInt64(rapid.Int64Range(-9, 9).Draw(t, "initial"))
			}
			for i := 0; n >= len(coefficients) && i < len(coefficients); i++ {
				term.Add(term, new(big.Int).Mul(big.NewInt(coefficients[i]), terms[n-1-i]))
			}
			terms = append(terms, term)
		}
		r, err := recurrence.Find(context.Background(), terms[:20], 0)
		if err != nil || r.From > len(coefficients) {
			t.Fatalf("%v from %d, %v", r, r.From, err)
		}
		predicted := new(big.Rat)
		for i, c := range r.Coefficients {
			predicted.Add(predicted, new(big.Rat).Mul(c, new(big.Rat).SetInt(terms[38-i])))
		}
		if predicted.Cmp(new(big.Rat).SetInt(terms[39])) != 0 {
			t.Fatalf("%v does not predict an unseen term", r)
		}
	})
}

func TestFirstOrderInEveryCase(t *testing.T) {
	values := []*big.Rat{big.NewRat(-2, 1), new(big.Rat), big.NewRat(1, 2), big.NewRat(1, 1), big.NewRat(4, 1)}
	for i := range 5 * 5 * 5 * 5 {
		f := recurrence.FirstOrder{B: values[i%5], C: values[i/5%5], D: values[i/25%5], P: values[i/125]}
		term, power := new(big.Rat).Set(f.P), new(big.Rat).Set(f.D)
		for n := 1; n <= 6; n++ {
			if got := f.Solve().At(n); got.Cmp(term) != 0 {
				t.Fatalf("%s: %v gives a(%d) = %v, want %v", f.Write("a"), f.Solve(), n, got, term)
			}
			term.Mul(term, f.B).Add(term, new(big.Rat).Mul(f.C, power))
			power.Mul(power, f.D)
		}
	}
}

func ExampleForRows() {
	r, err := recurrence.ForRows(context.Background(), 3, 0, tour.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r, "from", r.From, "proved:", r.Proved)
	for i, name := range []string{"O", "E"} {
		half, _ := r.Alternate(3 + i)
		fmt.Println(half.Write(name), "gives", half.Solve())
	}
	// Output:
	// a(n) = 2*a(n-1) + 2*a(n-2) - 4*a(n-3) from 5 proved: true
	// O(1) = 8, O(n+1) = 4*O(n) + 3*2^n gives 11*4^(n-1) - 3*2^(n-1)
	// E(1) = 17, E(n+1) = 4*E(n) + 5*2^n gives 22*4^(n-1) - 5*2^(n-1)
}

// A proved recurrence must be the one that three times as many terms give.
func TestProofsHoldForEveryKindOfStrip(t *testing.T) {
	for _, kind := range []tour.StripKind{tour.ClosedStrip, tour.NearEnd, tour.FarEnd, tour.AnyStart} {
		for rows := 1; rows <= 5; rows++ {
			proved, err := recurrence.ForStrip(t.Context(), kind, rows, 0, tour.Options{})
			if err != nil || !proved.Proved {
				t.Fatalf("kind %d, %d rows: proved is %t, %v", kind, rows, proved.Proved, err)
			}
			longer, err := recurrence.ForStrip(t.Context(), kind, rows, 3*proved.Terms, tour.Options{})
			if err != nil || longer.GeneratingFunction() != proved.GeneratingFunction() {
				t.Errorf("kind %d, %d rows: %v, but from more terms %v (%v)", kind, rows, proved, longer, err)
			}
		}
	}
}
