package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/picture"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/human"
)

// sheetTours is how many tours a picture has when no number is asked for.
const sheetTours = 48

type toursFlags struct {
	questionFlags
	limit, sample console.Count
	seed          console.Whole
	image         string
}

func toursCommand() *cobra.Command {
	var f toursFlags
	cmd := &cobra.Command{
		Use:   "tours (BOARD | --graph FILE)",
		Short: "List, sample or draw the tours of a board or a graph",
		Long:  "Print tours as cell numbers, counted from 1 row by row, or as names of vertices: all of them, or a uniform sample.",
		Example: "  bench tours 3x3\n  bench tours 12x12 --sample 12 --seed 7 --image tours.svg\n" +
			"  bench tours 8x8 --piece knight --closed --limit 6 --image knight.svg",
		Args: console.Args(0, 1, "one board, such as 7x7"),
		RunE: f.run,
	}
	f.register(cmd)
	cmd.Flags().Var(&f.limit, "limit", "stop after so many tours")
	cmd.Flags().Var(&f.sample, "sample", "draw so many tours, exactly uniformly")
	f.seed = 1
	cmd.Flags().Var(&f.seed, "seed", "the seed `S` of the sample")
	cmd.Flags().StringVar(&f.image, "image", "", "also draw the tours in `FILE`, an .svg or a .png")
	return cmd
}

func (f *toursFlags) run(cmd *cobra.Command, args []string) error {
	q, err := f.question(cmd, args)
	if err != nil {
		return err
	}
	if f.sample == 0 && cmd.Flags().Changed("seed") {
		return errors.New("--seed needs --sample")
	}
	if f.sample > 0 {
		f.limit = min(cmp.Or(f.limit, f.sample), f.sample)
	}
	if f.sample > 0 && q.MaxLength != nil {
		return errors.New("--sample takes no greatest length")
	}
	tours := watched(q, f.tours(cmd.Context(), q))
	if f.image == "" {
		_, err := printTours(q, tours, int(f.limit), false)
		return err
	}
	if f.limit > picture.MaxTours {
		return fmt.Errorf("a picture holds at most %d tours: ask for fewer", picture.MaxTours)
	}
	if err := picture.CheckName(f.image); err != nil {
		return err
	}
	sheet, err := printTours(q, tours, int(cmp.Or(f.limit, sheetTours)), true)
	if err != nil || len(sheet) == 0 {
		return cmp.Or(err, fmt.Errorf("there is nothing to draw: %w", tour.ErrNoTours))
	}
	if f.limit == 0 && len(sheet) == sheetTours {
		console.Note(fmt.Sprintf("drew the first %d tours; --limit or --sample sets another number", sheetTours))
	}
	return f.draw(q, sheet)
}

// tours yields the numbers of cells for a board, and those of vertices for a graph file.
func (f *toursFlags) tours(ctx context.Context, q question) iter.Seq2[tour.Tour, error] {
	if q.isPlainGrid() && q.MaxLength == nil && (!q.AnyStart || q.isClosed()) {
		if f.sample > 0 {
			return tour.Sample(ctx, q.Board, int(f.sample), uint64(f.seed))
		}
		return tour.All(ctx, q.Board)
	}
	return func(yield func(tour.Tour, error) bool) {
		query, err := q.Query()
		if err != nil {
			yield(nil, err)
			return
		}
		paths := graph.AllWithin(ctx, query, *cmp.Or(q.MaxLength, new(graph.NoLimit)))
		if f.sample > 0 {
			paths = graph.Sample(ctx, query, int(f.sample), uint64(f.seed))
		}
		for path, err := range paths {
			for i := 0; q.Graph == nil && i < len(path); i++ {
				path[i], _ = strconv.Atoi(query.Name(path[i])) // a cell is named by its number
			}
			if !yield(tour.Tour(path), err) {
				return
			}
		}
	}
}

// watched speaks up while no tour has come, and if none ever does.
func watched(q question, tours iter.Seq2[tour.Tour, error]) iter.Seq2[tour.Tour, error] {
	return func(yield func(tour.Tour, error) bool) {
		silence := watchSilence("looking for a tour", "bench count may show that there is none, and on a narrow graph --sample never stalls")
		defer silence.stop()
		found := false
		for t, err := range tours {
			silence.stop()
			if found = true; !yield(t, err) {
				return
			}
		}
		if !found && !q.noteObstacle() {
			console.Note("there is no tour")
		}
	}
}

func (f *toursFlags) draw(q question, sheet []tour.Tour) error {
	how := "in order"
	if f.sample > 0 {
		how = fmt.Sprint("drawn uniformly with seed ", uint64(f.seed))
	}
	title := fmt.Sprintf("%s of %s, %s", human.Plural(len(sheet), q.noun()), q.place(), how)
	layout := picture.OnBoard(q.Board, q.Moves)
	if q.Graph != nil {
		layout = picture.OnCircle(q.Graph.Graph)
	}
	return picture.Tours(f.image, title, layout, q.isClosed(), sheet)
}

// printTours prints up to limit tours, or all if that is 0. If they are to be kept, a closed pipe does not stop it.
func printTours(q question, tours iter.Seq2[tour.Tour, error], limit int, keep bool) (kept []tour.Tour, _ error) {
	printed := 0
	for t, err := range tours {
		if err != nil {
			return nil, err
		}
		err = console.Stream(q.spell(t))
		printed++
		if isPowerOfTwo := printed&(printed-1) == 0; isPowerOfTwo { // the first few may be far apart in time
			err = console.Flush()
		}
		if keep {
			kept = append(kept, slices.Clone(t))
		} else if err != nil {
			return nil, err
		}
		if printed == limit {
			break
		}
	}
	return kept, nil
}

func (q question) spell(t tour.Tour) string {
	if q.Graph == nil {
		return t.String()
	}
	names := make([]string, len(t))
	for i, vertex := range t {
		names[i] = human.Printable(q.Graph.Name(vertex))
		if strings.ContainsAny(names[i], ` "`) {
			names[i] = strconv.Quote(names[i])
		}
	}
	return strings.Join(names, " ")
}
