package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/recurrence"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
)

// stripFlags choose the tours of a strip, for sequence and recurrence.
type stripFlags struct {
	rows         console.Count
	closed       bool
	piece, start string
	end          *console.Choice
}

func (f *stripFlags) register(cmd *cobra.Command) {
	cmd.Flags().Var(&f.rows, "rows", "the tours of a strip with so many rows")
	cmd.Flags().BoolVar(&f.closed, "closed", false, "undirected cycles")
	cmd.Flags().StringVar(&f.piece, "piece", "", pieceUsage)
	cmd.Flags().StringVar(&f.start, "start", "", "`any` for the sum over every start (default 1,1)")
	f.end = console.ChoiceFlag(cmd, "end", "near is the last cell of the first column, and far the opposite corner", "any", "near", "far")
}

// A strip is the boards of one height, with a question about each.
type strip struct {
	rows  int
	kind  tour.StripKind
	moves graph.Moves
}

// strip returns a strip with no rows if none was asked for.
func (f *stripFlags) strip() (s strip, err error) {
	s.rows = int(f.rows)
	if s.moves.Piece, err = graph.ParsePiece(cmp.Or(f.piece, "wazir")); err != nil {
		return s, err
	}
	if f.start != "" && f.start != "any" && f.start != "1,1" {
		return s, fmt.Errorf("--start %q: a strip starts on 1,1 or on any", f.start)
	}
	asked := 0
	for kind, isAsked := range map[tour.StripKind]bool{
		tour.ClosedStrip: f.closed, tour.NearEnd: f.end.Value == "near", tour.FarEnd: f.end.Value == "far", tour.AnyStart: f.start == "any",
	} {
		if isAsked {
			s.kind = kind
			asked++
		}
	}
	switch {
	case asked > 1:
		return s, errors.New("give only one of --closed, --end and --start any")
	case s.rows == 0 && (asked > 0 || f.piece != ""):
		return s, errors.New("--closed, --end, --start and --piece describe a strip, so they need --rows")
	}
	return s, nil
}

func (s strip) question(cols int) question {
	return question{board: s.kind.Board(s.rows, cols), moves: s.moves, anyStart: s.kind == tour.AnyStart}
}

// counts returns the first terms. The wazir's take one sweep, and those of another piece one each.
func (s strip) counts(ctx context.Context, terms int, o tour.Options) ([]*big.Int, error) {
	if s.moves.ArePlain() {
		return s.kind.Counts(ctx, s.rows, terms, o)
	}
	counts, _, err := countEach(ctx, 1, terms, s.question, o)
	return counts, err
}

// recurrence is proved for the wazir. For another piece it is fitted, to ever more terms unless their number is given.
func (s strip) recurrence(ctx context.Context, terms int, o tour.Options) (recurrence.Recurrence, error) {
	if s.moves.ArePlain() {
		return recurrence.ForStrip(ctx, s.kind, s.rows, terms, o)
	}
	const (
		firstTry   = 32
		convincing = 16  // further terms that the recurrence must predict
		mostWork   = 2e8 // updates in one try; the next would take at least four times as many
	)
	var counts []*big.Int
	for wanted := cmp.Or(terms, firstTry); ; wanted *= 2 {
		more, work, err := countEach(ctx, len(counts)+1, wanted-len(counts), s.question, o)
		if err != nil {
			return recurrence.Recurrence{}, err
		}
		counts = append(counts, more...)
		r, err := recurrence.Find(ctx, counts, 1)
		_, tooFew := errors.AsType[*recurrence.TooFewError](err)
		isSettled := !tooFew && (err != nil || r.Further >= convincing)
		if isSettled || terms != 0 || work > mostWork {
			return r, err
		}
	}
}

// mostCounts bounds a sequence whose terms are counted one by one.
const mostCounts = 20_000

// countEach counts so many questions, from the first on. The widest goes first, so that one beyond the limits is refused at once.
func countEach(ctx context.Context, first, terms int, ask func(n int) question, o tour.Options) (_ []*big.Int, work uint64, _ error) {
	if terms > mostCounts {
		return nil, 0, fmt.Errorf("at most %d terms can be counted one by one: ask for fewer", mostCounts)
	}
	order := make([]int, terms)
	for i := range order {
		order[i] = terms - 1 - i
	}
	width := func(i int) int {
		b := ask(first + i).board
		return min(b.Rows, b.Cols)
	}
	slices.SortStableFunc(order, func(i, j int) int { return width(j) - width(i) })
	counts := make([]*big.Int, terms)
	for done, i := range order {
		c := counter{options: o}
		if isStrip := width(terms/2) == width(terms-1); isStrip {
			c = c.part(done, terms)
		}
		counted, err := c.count(ctx, ask(first+i))
		if err != nil {
			return nil, 0, err
		}
		counts[i], work = counted.Tours, work+counted.Work
	}
	return counts, work, nil
}
