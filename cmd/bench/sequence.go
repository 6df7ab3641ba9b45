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

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
)

func sequenceCommand() *cobra.Command {
	var rows, terms console.Count
	cmd := &cobra.Command{
		Use:   "sequence (NUMBER | --rows M)",
		Short: "Compute a sequence of counts as an OEIS b-file",
		Long: "Compute a b-file: A046994, A046995, A145156, A160240, A160241 or A374307 (3 to 8 rows),\n" +
			"A145157 (squares), A378938 (all sizes, by antidiagonals), or a strip of any height.",
		Example: "  bench sequence A046995 --terms 500\n  bench sequence --rows 9 --terms 40",
		Args:    console.Args(0, 1, "one number in the OEIS, or --rows"),
	}
	cmd.Flags().Var(&rows, "rows", "the tours of a strip with so many rows")
	cmd.Flags().Var(&terms, "terms", "how many terms (default as many as are published, or 30)")
	threads := threadsFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if (len(args) == 1) == (rows > 0) {
			return errors.New("sequence takes either a number in the OEIS, such as A046995, or --rows")
		}
		id := strings.ToUpper(strings.Join(args, ""))
		options := tour.Options{Threads: int(*threads), Progress: console.Progress("counting")}
		n := cmp.Or(int(terms), publishedTerms(id))
		var counts []*big.Int
		var err error
		switch height := cmp.Or(int(rows), known.StripRows(id)); {
		case height > 0:
			counts, err = tour.Strip(cmd.Context(), height, n, options)
		case id == "A145157":
			counts, err = countEach(cmd.Context(), n, func(n int) (int, int) { return n, n }, options)
		case id == "A378938":
			counts, err = countEach(cmd.Context(), n, known.Antidiagonal, options)
		default:
			err = fmt.Errorf("%q is not a sequence of tours: bench sequence --help lists them, and bench walk has the walks", args[0])
		}
		for i := 0; i < len(counts) && err == nil; i++ {
			err = console.Stream(fmt.Sprint(i+1, " ", counts[i]))
		}
		return err
	}
	return cmd
}

func publishedTerms(id string) int {
	if _, terms, ok := known.BFileSHA256(id); ok {
		return terms
	}
	if listed, ok := known.Lookup(id); ok {
		return len(listed.Terms)
	}
	return 30
}

// countEach counts the boards size(1) to size(terms), with one sweep for all those of a width.
// The widest goes first, so that a board too large for the memory is refused at once.
func countEach(ctx context.Context, terms int, size func(n int) (rows, cols int), o tour.Options) ([]*big.Int, error) {
	const mostTerms = 2000 // far beyond any memory
	byWidth := map[int][]int{}
	for n := 1; n <= min(terms, mostTerms); n++ {
		rows, cols := size(n)
		byWidth[min(rows, cols)] = append(byWidth[min(rows, cols)], n)
	}
	counts := make([]*big.Int, min(terms, mostTerms))
	for _, width := range slices.Backward(slices.Sorted(maps.Keys(byWidth))) {
		length := func(n int) int {
			rows, cols := size(n)
			return max(rows, cols)
		}
		wanted := byWidth[width]
		strip, err := tour.Strip(ctx, width, length(wanted[len(wanted)-1]), o)
		if err != nil {
			return nil, err
		}
		for _, n := range wanted {
			counts[n-1] = strip[length(n)-1]
		}
	}
	return counts, nil
}
