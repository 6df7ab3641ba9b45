package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/recurrence"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/textfile"
)

func recurrenceCommand() *cobra.Command {
	var flags stripFlags
	var terms console.Count
	cmd := &cobra.Command{
		Use:     "recurrence (--rows M | FILE | --first-order B,C,D,P)",
		Short:   "Derive the minimal linear recurrence of a strip, or of your own terms",
		Long:    "Derive a recurrence, its generating function and its growth. FILE is a b-file or a list of terms; - is standard input.",
		Example: "  bench recurrence --rows 4\n  echo 1 1 2 3 5 8 13 21 | bench recurrence -\n  bench recurrence --first-order 4,3,2,8",
		Args:    console.Args(0, 1, "one file, or --rows"),
	}
	flags.register(cmd)
	cmd.Flags().Var(&terms, "terms", "use only so many terms (default enough for a proof, or the whole file)")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	term := cmd.Flags().String("term", "", "print only the term a(`N`), for N up to 10^18")
	modulus := cmd.Flags().String("mod", "", "print that term modulo `M`, from 2 to 2^63")
	firstOrder := cmd.Flags().String("first-order", "", "solve a(n+1) = B*a(n) + C*D^n with a(1) = P, given as `B,C,D,P`")
	threads := threadsFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := flags.strip()
		if err != nil {
			return err
		}
		far, err := parseFarTerm(*term, *modulus)
		if err != nil {
			return err
		}
		var r recurrence.Recurrence
		switch {
		case cmd.Flags().Changed("first-order") && len(args)+s.Rows+int(terms) > 0:
			err = errors.New("--first-order takes no file, no --rows and no --terms")
		case cmd.Flags().Changed("first-order"):
			return solveFirstOrder(cmd.Context(), *firstOrder, far, *asJSON)
		case (len(args) == 1) == (s.Rows > 0):
			err = errors.New("recurrence takes either a file of terms or --rows")
		case s.Rows > 0:
			r, err = s.recurrence(cmd.Context(), int(terms), tour.Options{Threads: int(*threads), Progress: console.Progress("counting")})
		default:
			r, err = fitFile(cmd.Context(), args[0], int(terms))
		}
		if err != nil {
			return err
		}
		if far != nil {
			return far.print(cmd.Context(), r, *asJSON)
		}
		report, err := newRecurrenceReport(cmd.Context(), r)
		if err != nil {
			return err
		}
		if *asJSON {
			return console.PrintJSON(report)
		}
		console.Print(report.table().Text(""))
		return nil
	}
	return cmd
}

func fitFile(ctx context.Context, argument string, most int) (recurrence.Recurrence, error) {
	input, name, err := textfile.Open(argument)
	if err != nil {
		return recurrence.Recurrence{}, err
	}
	defer func() { _ = input.Close() }()
	terms, first, err := recurrence.ReadTerms(input)
	if err != nil {
		return recurrence.Recurrence{}, fmt.Errorf("%s: %w", name, err)
	}
	return recurrence.BestFit(ctx, terms[:min(cmp.Or(most, len(terms)), len(terms))], first)
}

// A recurrenceReport is the JSON form of a recurrence.
type recurrenceReport struct {
	Order              int          `json:"order"`
	Coefficients       []string     `json:"coefficients"`
	First              int          `json:"first"`
	From               int          `json:"holds_from"`
	Initial            []string     `json:"initial"`
	Status             string       `json:"status"`
	Terms              int          `json:"terms"`
	Further            int          `json:"further_terms"`
	States             int          `json:"states,omitempty"`
	GrowthRate         json.Number  `json:"growth_rate"`
	GrowthPower        int          `json:"growth_power"`
	GeneratingFunction string       `json:"generating_function"`
	Halves             []halfReport `json:"halves,omitempty"`

	formula string
	rate    *big.Float
}

// A halfReport is the first-order recurrence of the terms with odd, or with even, indices.
type halfReport struct {
	Name       string `json:"name"`
	Definition string `json:"definition"`
	Recurrence string `json:"recurrence"`
	ClosedForm string `json:"closed_form"`
}

func newRecurrenceReport(ctx context.Context, r recurrence.Recurrence) (recurrenceReport, error) {
	growth, err := r.Growth(ctx)
	rate := big.NewFloat(growth.Rate)
	if isOutOfRange := growth.Rate > 1e300 || growth.Rate < 1e-300; err == nil && isOutOfRange {
		rate, err = r.Rate(ctx)
	}
	report := recurrenceReport{
		Order: r.Order(), Coefficients: []string{}, First: r.First, From: r.From, Initial: []string{},
		Status: "fitted", Terms: r.Terms, Further: r.Further, States: r.States,
		GrowthPower: growth.Power, GeneratingFunction: r.GeneratingFunction(), formula: r.String(),
	}
	report.rate, report.GrowthRate = rate, json.Number(rate.Text('g', 12))
	if r.Proved {
		report.Status = "proved"
	}
	for _, c := range r.Coefficients {
		report.Coefficients = append(report.Coefficients, c.RatString())
	}
	for _, term := range r.Initial {
		report.Initial = append(report.Initial, term.String())
	}
	// The thread starts its odd and even lengths from 3 and 4.
	for i, name := range []string{"odd", "even"} {
		if half, ok := r.Alternate(3 + i); ok && r.Order() > 2 {
			letter := strings.ToUpper(name[:1])
			report.Halves = append(report.Halves, halfReport{
				Name: name, Definition: fmt.Sprintf("%s(n) = a(2n+%d)", letter, 1+i),
				Recurrence: half.Write(letter), ClosedForm: letter + "(n) = " + half.Solve().String(),
			})
		}
	}
	return report, err
}

func (r recurrenceReport) table() human.Table {
	status := fmt.Sprintf("fitted to %d terms, and checked on %d further terms", r.Terms-r.Further, r.Further)
	const convincing = 3
	if r.Further < convincing {
		const weak = "only a best fit: %d terms fix it, and just %s check it, which is too few to trust"
		status = fmt.Sprintf(weak, r.Terms-r.Further, human.Plural(r.Further, "further term"))
	}
	if r.Status == "proved" {
		const proof = "proved: it holds for %d terms in a row, and the transfer matrix has at most %d states"
		status = fmt.Sprintf(proof, r.Terms-len(r.Initial), r.States)
	}
	growth := r.GrowthRate.String()
	if r.GrowthPower > 0 {
		power := strings.TrimSuffix(fmt.Sprint("n^", r.GrowthPower), "^1")
		growth += fmt.Sprintf(", a repeated root: the terms grow as %s*%.6g^n", power, r.rate)
	}
	t := human.Table{Rows: [][]string{
		{"order", fmt.Sprint(r.Order)},
		{"holds from", fmt.Sprint("n = ", r.From)},
		{"status", status},
		{"growth rate", growth},
		{"recurrence", r.formula},
		{"generating function", r.GeneratingFunction},
	}}
	for _, half := range r.Halves {
		t.Add(half.Name+" terms", half.Definition+": "+half.Recurrence)
		t.Add("  closed form", half.ClosedForm)
	}
	return t
}
