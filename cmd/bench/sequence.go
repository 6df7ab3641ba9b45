package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/enumerators/solve"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/human"
)

func sequenceCommand() *cobra.Command {
	var flags stripFlags
	var terms console.Count
	cmd := &cobra.Command{
		Use:     "sequence (NUMBER | --rows M)",
		Short:   "Compute a sequence as an OEIS b-file",
		Long:    "Compute a b-file: that of a strip of any height, or one of these.\n\n" + listEntries(),
		Example: "  bench sequence A046995 --terms 500\n  bench sequence --rows 9 --terms 40\n  bench sequence --rows 3 --piece knight --closed",
		Args:    console.Args(0, 1, "one number in the OEIS, or --rows"),
	}
	flags.register(cmd)
	cmd.Flags().Var(&terms, "terms", "how many terms (default the published ones that take up to about a minute, or 30)")
	threads := threadsFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := flags.strip()
		if err != nil {
			return err
		}
		if (len(args) == 1) == (s.Rows > 0) {
			return errors.New("sequence takes either a number in the OEIS, such as A046995, or --rows")
		}
		options := tour.Options{Threads: int(*threads), Progress: console.Progress("counting")}
		var values []*big.Int
		first := 1
		if s.Rows > 0 {
			values, err = s.counts(cmd.Context(), cmp.Or(int(terms), defaultTerms), options)
		} else {
			values, first, err = computeEntry(cmd.Context(), strings.ToUpper(args[0]), int(terms), options)
		}
		if err != nil {
			return err
		}
		return printBFile(values, first)
	}
	return cmd
}

const defaultTerms = 30

func listEntries() string {
	var t human.Table
	for _, f := range known.Families() {
		t.Add(f.ID, f.Description)
	}
	for _, id := range slices.Sorted(maps.Keys(spiralEntries)) {
		t.Add(id, spiralEntries[id].description)
	}
	return t.Text("  ") + "\nIt also takes the walks of bench walk, and A331027, the record steps of A330979."
}

// computeEntry computes so many terms of an OEIS entry, or the usual number for 0. It returns the index of the first too.
func computeEntry(ctx context.Context, id string, terms int, o tour.Options) (_ []*big.Int, first int, _ error) {
	f, ok := known.FamilyOf(id)
	if entry, isOfSpiral := spiralEntries[id]; isOfSpiral {
		values, err := entry.compute(ctx, cmp.Or(terms, entry.usual))
		return values, entry.first, err
	}
	if !ok {
		values, err := computeWalkEntry(ctx, id, terms)
		return values, 1, err
	}
	if rows := known.StripRows(id); rows > 0 {
		_, published, _ := known.BFileSHA256(id)
		counts, err := tour.Strip(ctx, rows, cmp.Or(terms, published, f.Reach), o)
		return counts, 1, err
	}
	if s, stride, ok := stripOf(f); ok {
		counts, err := s.counts(ctx, stride*(f.First+cmp.Or(terms, f.Reach)-1), o)
		var own []*big.Int
		for n := f.First; err == nil && stride*n <= len(counts); n++ {
			own = append(own, f.Term(n, counts[stride*n-1]))
		}
		return own, f.First, err
	}
	ask := func(n int) question {
		return question{Question: solve.Question{Board: f.Board(n), Moves: f.Moves, AnyStart: f.AnyStart, Partial: f.Partial}}
	}
	counts, _, err := countEach(ctx, f.First, cmp.Or(terms, f.Reach), ask, o)
	for i, count := range counts {
		counts[i] = f.Term(f.First+i, count)
	}
	return counts, f.First, err
}

// stripOf reports whether a family is every so many boards of a strip, closed or from any start.
func stripOf(f known.Family) (s strip, stride int, ok bool) {
	first, second := f.Board(1), f.Board(2)
	s.Strip = graph.Strip{Rows: first.Rows, Kind: tour.AnyStart, Moves: f.Moves, Partial: f.Partial}
	if first.Closed {
		s.Kind = tour.ClosedStrip
	}
	isStrip := first.Rows > 2 && second.Rows == first.Rows && f.Board(3).Rows == first.Rows && second.Cols == 2*first.Cols
	return s, first.Cols, isStrip && f.First >= 1 && (first.Closed || f.AnyStart)
}

func computeWalkEntry(ctx context.Context, id string, terms int) (values []*big.Int, _ error) {
	const recordSteps, recordsWithin = "A331027", 10_000_000
	rule, limit := queen.Rule{Piece: queen.Free}, recordsWithin
	if id != recordSteps {
		published, err := publishedWalk(id)
		if err != nil {
			return nil, fmt.Errorf("%q is not a sequence that can be computed here: bench sequence --help lists them", id)
		}
		rule, limit = published.Rule, terms
	}
	w, err := queen.Fastest().Walk(ctx, rule, prepareWalk("walking", limit))
	if err != nil {
		return nil, err
	}
	numbers := w.Terms
	if id == recordSteps {
		numbers = nil
		for _, step := range w.Summary().RecordSteps {
			numbers = append(numbers, step.SquaredDistance)
		}
	}
	if terms > len(numbers) {
		console.Note(fmt.Sprintf("%s gives only %d terms", id, len(numbers)))
	}
	for _, number := range numbers[:min(cmp.Or(terms, len(numbers)), len(numbers))] {
		values = append(values, big.NewInt(number))
	}
	return values, nil
}

func printBFile(values []*big.Int, first int) error {
	const mostDigits = 1000 // that the OEIS takes in a term of a b-file
	warned := false
	for i, value := range values {
		digits := value.String()
		if len(digits) > mostDigits && !warned {
			console.Note(fmt.Sprintf("a(%d) has more than %d digits, which is too long for a b-file of the OEIS", first+i, mostDigits))
			warned = true
		}
		if err := console.Stream(fmt.Sprint(first+i, " ", digits)); err != nil {
			return err
		}
	}
	return nil
}
