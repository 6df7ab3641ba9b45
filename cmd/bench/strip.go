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
	"github.com/tourbench/tourbench/enumerators/solve"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
)

// stripFlags choose the tours of a strip, for sequence and recurrence.
type stripFlags struct {
	rows             console.Count
	closed           bool
	piece, start     string
	end, wrap, visit *console.Choice
}

func (f *stripFlags) register(cmd *cobra.Command) {
	cmd.Flags().Var(&f.rows, "rows", "the tours of a strip with so many rows")
	cmd.Flags().BoolVar(&f.closed, "closed", false, "undirected cycles")
	cmd.Flags().StringVar(&f.piece, "piece", "", pieceUsage)
	cmd.Flags().StringVar(&f.start, "start", "", "`any` for the sum over every start (default 1,1)")
	f.end = console.ChoiceFlag(cmd, "end", "near is the last cell of the first column, and far the opposite corner", "any", "near", "far")
	f.wrap, f.visit = wrapFlag(cmd), visitFlag(cmd)
}

// A strip is the boards of one height, with a question about each.
type strip struct{ graph.Strip }

// strip returns a strip with no rows if none was asked for.
func (f *stripFlags) strip() (s strip, err error) {
	s.Rows = int(f.rows)
	if s.Moves.Piece, err = graph.ParsePiece(cmp.Or(f.piece, "wazir")); err != nil {
		return s, err
	}
	s.Moves.WrapRows, s.Moves.WrapCols = wraps(f.wrap)
	s.Partial = f.visit.Value == "any"
	if f.start != "" && f.start != "any" && f.start != "1,1" {
		return s, fmt.Errorf("--start %q: a strip starts on 1,1 or on any", f.start)
	}
	asked := 0
	for kind, isAsked := range map[tour.StripKind]bool{
		tour.ClosedStrip: f.closed, tour.NearEnd: f.end.Value == "near", tour.FarEnd: f.end.Value == "far", tour.AnyStart: f.start == "any",
	} {
		if isAsked {
			s.Kind = kind
			asked++
		}
	}
	switch {
	case asked > 1:
		return s, errors.New("give only one of --closed, --end and --start any")
	case s.Rows == 0 && (asked > 0 || f.piece != "" || !s.isPlainGrid()):
		return s, errors.New("--closed, --end, --start, --piece, --wrap and --visit describe a strip, so they need --rows")
	}
	return s, nil
}

func (s strip) isPlainGrid() bool { return s.Moves.ArePlain() && !s.Partial }

func (s strip) question(cols int) question {
	return question{Question: solve.Question{
		Board:    s.Kind.Board(s.Rows, cols),
		Moves:    s.Moves,
		AnyStart: s.Kind == tour.AnyStart,
		Partial:  s.Partial,
	}}
}

// counts returns the first terms. They take one sweep, unless the boards are too short or too high for that to pay.
func (s strip) counts(ctx context.Context, terms int, o tour.Options) ([]*big.Int, error) {
	if s.isPlainGrid() {
		return s.Kind.Counts(ctx, s.Rows, terms, o)
	}
	if terms > mostCounts {
		return nil, fmt.Errorf("at most %d terms of such a strip can be counted: ask for fewer", mostCounts)
	}
	const denseRows = 10 // from which a dense sweep for each term is quicker than listing the states
	prefersDenseSweeps := s.Moves.ArePlain() && s.Rows >= denseRows
	if terms > max(s.Rows, s.ShortestTransfer())+2 && !prefersDenseSweeps {
		transfer, err := s.Transfer(ctx, o)
		if err == nil {
			return transfer.Counts(ctx, terms, o)
		}
		if !errors.Is(err, graph.ErrWideStrip) {
			return nil, err
		}
	}
	counts, _, err := countEach(ctx, 1, terms, s.question, o)
	return counts, err
}

// recurrence is proved if the strip has few enough states.
func (s strip) recurrence(ctx context.Context, terms int, o tour.Options) (recurrence.Recurrence, error) {
	if s.isPlainGrid() {
		return recurrence.ForStrip(ctx, s.Kind, s.Rows, terms, o)
	}
	const mostRows = 12
	if s.Moves.ArePlain() && s.Rows > mostRows {
		return recurrence.Recurrence{}, fmt.Errorf("the recurrence of %d rows is out of reach: the limit is %d", s.Rows, mostRows)
	}
	transfer, err := s.Transfer(ctx, o)
	switch {
	case errors.Is(err, graph.ErrWideStrip):
		return s.fitted(ctx, terms, o)
	case err != nil:
		return recurrence.Recurrence{}, err
	}
	return recurrence.ForTransfer(ctx, transfer, terms, o)
}

// fitted counts the boards one by one, ever more of them unless their number is given.
func (s strip) fitted(ctx context.Context, terms int, o tour.Options) (recurrence.Recurrence, error) {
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
		b := ask(first + i).Board
		return min(b.Rows, b.Cols)
	}
	slices.SortStableFunc(order, func(i, j int) int { return width(j) - width(i) })
	counts := make([]*big.Int, terms)
	for done, i := range order {
		c := solve.Request{Options: o}
		if isStrip := width(terms/2) == width(terms-1); isStrip {
			c = partOf(c, done, terms)
		}
		counted, err := c.Count(ctx, ask(first+i).Question)
		if err != nil {
			return nil, 0, err
		}
		counts[i], work = counted.Tours, work+counted.Work
	}
	return counts, work, nil
}
