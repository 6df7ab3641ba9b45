package verify

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// Tours runs the suite on a strategy that counts tours.
func Tours(ctx context.Context, s tour.Strategy, effort Effort) Report {
	effort = min(max(effort, Quick), Long)
	suite := tourSuite{Report: Report{Strategy: s.Info().Name}, strategy: s, info: s.Info()}
	published := slices.DeleteFunc(known.Counts(), func(c known.Count) bool { return !affordable(suite.info.Tree, c.Board, effort) })
	slices.SortStableFunc(published, func(a, b known.Count) int { return a.Board.Rows*a.Board.Cols - b.Board.Rows*b.Board.Cols })
	seen := map[string]bool{}
	for _, c := range slices.Concat(published, traps()) {
		for _, b := range []tour.Board{c.Board, c.Board.Transpose()} {
			if !seen[b.String()] {
				seen[b.String()] = true
				suite.expect(ctx, b, tour.Options{}, tour.Result{Tours: c.Tours}, c.Source)
			}
		}
	}
	for _, size := range treeSizes {
		if size.tree == suite.info.Tree && size.recursions <= [...]uint64{2e6, 35e6, 2e8}[effort] {
			c, _ := known.Tours(tour.Board{Rows: size.rows, Cols: size.cols})
			suite.expectOnThreads(ctx, c.Board, tour.Result{Tours: c.Tours, Work: size.recursions}, c.Source)
		}
	}
	for _, c := range randomCases[effort]() {
		suite.expectOnThreads(ctx, c.board, tour.Result{Tours: c.tours, Work: c.recursions[suite.info.Tree]}, "naive")
		suite.expect(ctx, c.board.Transpose(), tour.Options{}, tour.Result{Tours: c.tours}, "naive on the transpose")
	}
	return suite.finish(ctx)
}

type tourSuite struct {
	Report
	strategy tour.Strategy
	info     tour.Info
}

func (s *tourSuite) expectOnThreads(ctx context.Context, b tour.Board, want tour.Result, source string) {
	s.expect(ctx, b, tour.Options{}, want, source)
	if s.info.Threads && want.Work < 2e6 {
		s.expect(ctx, b, tour.Options{Threads: 3}, want, source+"; on 3 threads")
	}
}

// expect checks a count, and the recursions if both sides have them.
func (s *tourSuite) expect(ctx context.Context, b tour.Board, o tour.Options, want tour.Result, source string) {
	s.check(ctx, b.String(), func() error {
		refusal := s.strategy.Supports(b)
		if _, typed := errors.AsType[*tour.UnsupportedError](refusal); refusal != nil && !typed {
			return fmt.Errorf("a valid board must be refused with an *UnsupportedError, not with: %w", refusal)
		}
		got, err := s.strategy.Count(ctx, b, o)
		switch {
		case refusal != nil && err == nil:
			return errors.New("it does not support this board, yet Count gives no error")
		case refusal != nil:
			return errRefused
		case err != nil:
			return err
		case got.Tours == nil || got.Tours.Cmp(want.Tours) != 0:
			return fmt.Errorf("%v tours, want %v (%s)", got.Tours, want.Tours, source)
		case got.Work != 0 && want.Work != 0 && got.Work != want.Work:
			return fmt.Errorf("%d recursions, but the %s tree has %d", got.Work, s.info.Tree, want.Work)
		}
		return nil
	})
}

// affordable reports whether a published count is small enough. A tree of a strategy's own is taken to be the full one.
func affordable(tree tour.Tree, b tour.Board, effort Effort) bool {
	cells := b.Rows * b.Cols
	switch tree {
	case tour.Frontier:
		return min(b.Rows, b.Cols) <= [...]int{6, 10, 13}[effort]
	case tour.Lookahead:
		return cells <= [...]int{36, 45, 56}[effort]
	case tour.Split:
		return cells <= [...]int{30, 40, 49}[effort]
	default:
		return cells <= [...]int{21, 25, 32}[effort]
	}
}

// traps are the boards on which a careless split rule loses tours.
func traps() []known.Count {
	trap := func(b tour.Board, tours int64, why string) known.Count {
		return known.Count{Board: b, Tours: big.NewInt(tours), Source: why}
	}
	const fixedEnd = "a fixed end must count as free until it is reached"
	return []known.Count{
		trap(tour.Board{Rows: 3, Cols: 3, Start: tour.Cell{Row: 2, Col: 2}}, 8, "the split rule is unsound from an inner start"),
		trap(tour.Board{Rows: 5, Cols: 5, Holes: []tour.Cell{{Row: 3, Col: 3}}}, 104, "the split rule is unsound with holes"),
		trap(tour.Board{Rows: 5, Cols: 5, End: tour.Cell{Row: 3, Col: 3}}, 48, fixedEnd),
		trap(tour.Board{Rows: 5, Cols: 5, End: tour.Cell{Row: 4, Col: 4}}, 104, fixedEnd),
		trap(tour.Board{Rows: 1, Cols: 2, Closed: true}, 0, "a closed tour needs four cells"),
	}
}

// treeSizes holds the nodes in each tree. The two for 10x4 with the rule are those of the
// thread; the others were computed for this project.
var treeSizes = []struct {
	tree       tour.Tree
	rows, cols int
	recursions uint64
}{
	{tour.Full, 5, 5, 153_745}, {tour.Full, 6, 6, 31_811_177}, {tour.Full, 10, 4, 100_815_798},
	{tour.Womack, 5, 5, 79_041}, {tour.Womack, 6, 6, 9_459_677}, {tour.Womack, 10, 4, 20_329_568},
	{tour.Split, 5, 5, 13_253}, {tour.Split, 6, 6, 818_185}, {tour.Split, 10, 4, 1_078_928}, {tour.Split, 7, 7, 131_573_309},
	{tour.Lookahead, 6, 6, 245_101}, {tour.Lookahead, 7, 7, 17_455_903},
}
