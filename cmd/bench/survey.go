package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/cmd/bench/internal/survey"
	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/internal/console"
)

// maxStarts bounds the memory of a survey's summary.
const maxStarts = 100_000_000

func surveyCommand() *cobra.Command {
	var flags ruleFlags
	cmd := &cobra.Command{
		Use:     "survey [NUMBER] --starts A..B",
		Short:   "Walk from every start in a range",
		Long:    "Walk from every start in a range. Text is a summary, CSV has a line a start, and JSON has both.",
		Example: "  bench survey --starts 1..1000\n  bench survey --starts 1..1000 --piece rook --format csv",
		Args:    console.Args(0, 1, "at most one number in the OEIS"),
	}
	flags.register(cmd)
	starts := cmd.Flags().String("starts", "", "the range `A..B` of starts")
	format := console.ChoiceFlag(cmd, "format", "a summary, or every start", "text", "csv", "json")
	threads := threadsFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		rule, err := flags.rule(cmd, args)
		if err != nil {
			return err
		}
		first, last, ok := parsePair(*starts, "..")
		if !ok || last < first || last-first >= maxStarts {
			return fmt.Errorf("--starts %q is not a range of at most 10^8 starts: write one such as 1..1000", *starts)
		}
		rule.Start = first
		if rule, err = rule.Normal(); err != nil {
			return err
		}
		tally := survey.New(rule, last, cmp.Or(int(flags.terms), rule.DefaultTerms()))
		options := prepareWalk("surveying", int(flags.terms))
		for o, err := range queen.Survey(cmd.Context(), rule, last, int(*threads), options) {
			if err == nil {
				tally.Add(o)
				err = printOutcome(o, format.Value, o.Start == first)
			}
			if err != nil {
				return err
			}
		}
		switch summary := tally.Summary(); format.Value {
		case "text":
			console.Print(summary.String())
		case "json":
			console.Print(`],"summary":`)
			err = console.PrintJSON(summary)
			console.Println("}")
		}
		return err
	}
	return cmd
}

// printOutcome streams the starts, so that a long survey needs no memory for them.
func printOutcome(o queen.Outcome, format string, first bool) error {
	switch {
	case format == "text":
		return nil
	case format == "csv" && first:
		console.Println("start,terms,last,trapped")
	case format == "json" && first:
		console.Println(`{"walks":[`)
	case format == "json":
		console.Print(",")
	}
	if format == "json" {
		return console.PrintJSON(o)
	}
	return console.Stream(fmt.Sprintf("%d,%d,%d,%t", o.Start, o.Terms, o.Last, o.Trapped))
}
