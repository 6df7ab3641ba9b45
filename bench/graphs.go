package bench

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/enumerators/verify"
)

// Graphs is the problem of counting the tours of a graph, with the built-in strategies and any others.
// Its cases are named by a piece and a size, as knight-5x5 and king-4x4-closed are.
func Graphs(others ...graph.Strategy) Problem[graph.Query, *big.Int] {
	p := Problem[graph.Query, *big.Int]{
		Name: "graph", Unit: "recursion", Equal: sameCount, Picture: knightPicture(),
		About: "Change the moves, and the same question can be asked of any graph. " +
			"Here a knight starts in a corner, and must land on every cell once.",
		Heading: "Tours of any graph", Key: "graph", Counts: "tours", Find: findGraph, Plan: graphPlan,
	}
	for _, s := range slices.Concat(graph.Strategies(), others) {
		p.Variants = append(p.Variants, graphVariant(s))
	}
	p.Cases = p.quickCases()
	return p
}

func graphVariant(s graph.Strategy) Variant[graph.Query, *big.Int] {
	info := s.Info()
	v := Variant[graph.Query, *big.Int]{
		Name: info.Name, Idea: info.Idea, Improves: info.Improves, Tree: string(info.Tree), Threads: info.Threads,
		Supports: s.Supports, Inputs: info.Boards,
		Verify: func(ctx context.Context, _ Options, effort verify.Effort) verify.Report {
			return verify.Graphs(ctx, watchedGraphs{s}, effort)
		},
		Solve: func(ctx context.Context, q graph.Query, o Options) (*big.Int, uint64, error) {
			result, err := s.Count(ctx, q, tour.Options{Threads: o.Threads})
			return result.Tours, result.Work, err
		},
	}
	if info.Tree == tour.Frontier {
		v.Unit = info.Tree.Unit()
	}
	return v
}

// A watchedGraphs tells whoever limits the time of a call when each begins.
type watchedGraphs struct{ graph.Strategy }

func (s watchedGraphs) Count(ctx context.Context, q graph.Query, o tour.Options) (tour.Result, error) {
	problem.BeatOf(ctx)()
	return s.Strategy.Count(ctx, q, o)
}

func findGraph(text string) (c Case[graph.Query, *big.Int], err error) {
	rest, closed := strings.CutSuffix(text, "-closed")
	pieceName, size, _ := strings.Cut(rest, "-")
	piece, pieceErr := graph.ParsePiece(pieceName)
	b, sizeErr := tour.ParseSize(size)
	if pieceErr != nil || sizeErr != nil {
		return c, fmt.Errorf("%q is not a graph to measure: write a piece and a size, as in knight-5x5 or king-4x4-closed", text)
	}
	b.Closed = closed
	c.Name = text
	if c.Input, err = (graph.Moves{Piece: piece}).On(b); err != nil {
		return c, err
	}
	if tours, source := publishedTours(piece, b); tours != nil {
		c.Want, c.Source = &tours, source
	}
	return c, nil
}

// publishedTours returns the published count of a piece's tours of a whole board, or nil.
func publishedTours(piece graph.Piece, b tour.Board) (*big.Int, string) {
	byStart, source := known.KnightsByStart(b.Rows)
	if piece.Name == "knight" && !b.Closed && len(byStart) == b.Rows*b.Cols {
		return big.NewInt(byStart[0]), source
	}
	for _, f := range known.Families() {
		isComparable := f.Moves.Piece.Name == piece.Name && !f.Moves.WrapRows && !f.AnyStart && !f.Partial && b.Rows*b.Cols > 1
		for i := 0; isComparable && i < len(f.Terms); i++ {
			if listed := f.Board(f.First + i).String(); listed == b.String() || listed == b.Transpose().String() {
				return f.Terms[i], f.ID
			}
		}
	}
	return nil, ""
}

func knightPicture() *Picture {
	const side = 5
	p := &Picture{Caption: "One of the knight's 304 tours from a corner of 5x5", Rows: side, Cols: side, Dots: [][2]int{{0, 0}}}
	for _, cell := range []int{1, 8, 5, 14, 25, 18, 21, 12, 3, 10, 19, 22, 11, 2, 9, 20, 23, 16, 7, 4, 15, 24, 13, 6, 17} {
		p.Line = append(p.Line, [2]int{(cell - 1) % side, (cell - 1) / side})
	}
	return p
}
