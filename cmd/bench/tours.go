package main

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/cmd/bench/internal/picture"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/human"
)

// sheetTours is how many tours a picture has when no number is asked for.
const sheetTours = 48

func toursCommand() *cobra.Command {
	var flags boardFlags
	var limit, sample console.Count
	cmd := &cobra.Command{
		Use:     "tours BOARD",
		Short:   "List, sample or draw the tours of a board",
		Long:    "Print tours as cell numbers, counted from 1 row by row: all of them in order, or a uniform sample.",
		Example: "  bench tours 3x3\n  bench tours 12x12 --sample 12 --seed 7 --image tours.svg",
		Args:    console.Args(1, 1, "one board, such as 7x7"),
	}
	flags.register(cmd)
	cmd.Flags().Var(&limit, "limit", "stop after so many tours")
	cmd.Flags().Var(&sample, "sample", "draw so many tours, exactly uniformly")
	seed := cmd.Flags().Uint64("seed", 1, "the seed `S` of the sample")
	image := cmd.Flags().String("image", "", "also draw the tours in `FILE`, an .svg or a .png")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		b, err := flags.board(args[0])
		if err != nil {
			return err
		}
		if sample == 0 && cmd.Flags().Changed("seed") {
			return errors.New("--seed needs --sample")
		}
		tours, how := tour.All(cmd.Context(), b), "in order"
		if sample > 0 {
			tours, how = tour.Sample(cmd.Context(), b, int(sample), *seed), fmt.Sprint("drawn uniformly with seed ", *seed)
			limit = min(cmp.Or(limit, sample), sample)
		}
		if *image == "" {
			_, err := printTours(tours, int(limit), false)
			return err
		}
		if limit > picture.MaxTours {
			return fmt.Errorf("a picture holds at most %d tours: ask for fewer", picture.MaxTours)
		}
		if err := picture.CheckName(*image); err != nil {
			return err
		}
		sheet, err := printTours(tours, int(cmp.Or(limit, sheetTours)), true)
		if err != nil || len(sheet) == 0 {
			return cmp.Or(err, fmt.Errorf("there is nothing to draw: %w", tour.ErrNoTours))
		}
		if limit == 0 && len(sheet) == sheetTours {
			console.Note(fmt.Sprintf("drew the first %d tours; --limit or --sample sets another number", sheetTours))
		}
		return picture.Tours(*image, fmt.Sprintf("%s of %dx%d, %s", human.Plural(len(sheet), "tour"), b.Rows, b.Cols, how), b, sheet)
	}
	return cmd
}

// printTours prints up to limit tours, or all if that is 0. If they are to be kept, a closed pipe does not stop it.
func printTours(tours iter.Seq2[tour.Tour, error], limit int, keep bool) (kept []tour.Tour, _ error) {
	printed := 0
	for t, err := range tours {
		if err != nil {
			return nil, err
		}
		if err = console.Stream(t.String()); printed&(printed+1) == 0 { // the first few may be far apart in time
			err = console.Flush()
		}
		if keep {
			kept = append(kept, slices.Clone(t))
		} else if err != nil {
			return nil, err
		}
		if printed++; printed == limit {
			break
		}
	}
	return kept, nil
}
