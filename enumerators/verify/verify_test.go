package verify_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/enumerators/verify"
)

func effort() verify.Effort {
	if testing.Short() {
		return verify.Quick
	}
	return verify.Standard
}

func TestEveryStrategyPasses(t *testing.T) {
	check := func(t *testing.T, report verify.Report) {
		if err := report.Err(); err != nil || report.Passed == 0 {
			t.Errorf("%d checks passed: %v", report.Passed, err)
		}
	}
	for _, s := range tour.Strategies() {
		t.Run(s.Info().Name, func(t *testing.T) {
			t.Parallel()
			check(t, verify.Tours(t.Context(), s, effort()))
		})
	}
	for _, s := range queen.Strategies() {
		t.Run(s.Info().Name, func(t *testing.T) {
			t.Parallel()
			check(t, verify.Walks(t.Context(), s, effort()))
		})
	}
}

// A faulty strategy is bytegrid with another Count.
type faulty struct {
	tour.Strategy
	count func(b tour.Board, right tour.Result) tour.Result
}

func (f faulty) Count(ctx context.Context, b tour.Board, o tour.Options) (tour.Result, error) {
	right, err := f.Strategy.Count(ctx, b, o)
	return f.count(b, right), err
}

// splitAnywhere applies the split rule to every open board, as a first attempt would.
func splitAnywhere(b tour.Board, endOccupied bool) tour.Result {
	free := map[tour.Cell]bool{}
	for i := range b.Rows * b.Cols {
		free[tour.Cell{Row: i/b.Cols + 1, Col: i%b.Cols + 1}] = true
	}
	for _, hole := range b.Holes {
		delete(free, hole)
	}
	looksFree := func(row, col int) bool {
		c := tour.Cell{Row: row, Col: col}
		return free[c] && (!endOccupied || c != b.End)
	}
	var visit func(at tour.Cell) int64
	visit = func(at tour.Cell) (tours int64) {
		delete(free, at)
		defer func() { free[at] = true }()
		if len(free) == 0 && (b.End == tour.Cell{} || b.End == at) {
			return 1
		}
		for _, d := range []tour.Cell{{Row: 1}, {Row: -1}, {Col: 1}, {Col: -1}} {
			r, c := at.Row+d.Row, at.Col+d.Col
			splits := !looksFree(r+d.Row, c+d.Col) && looksFree(r+d.Col, c+d.Row) && looksFree(r-d.Col, c-d.Row)
			if free[tour.Cell{Row: r, Col: c}] && !splits {
				tours += visit(tour.Cell{Row: r, Col: c})
			}
		}
		return tours
	}
	return tour.Result{Tours: big.NewInt(visit(tour.Cell{Row: max(1, b.Start.Row), Col: max(1, b.Start.Col)}))}
}

func TestFaultsAreCaught(t *testing.T) {
	unsound := func(endOccupied bool) func(tour.Board, tour.Result) tour.Result {
		return func(b tour.Board, right tour.Result) tour.Result {
			if b.Closed || endOccupied && tour.Named("pruned").Supports(b) != nil {
				return right
			}
			return splitAnywhere(b, endOccupied)
		}
	}
	for name, test := range map[string]struct {
		count func(tour.Board, tour.Result) tour.Result
		want  []string
	}{
		"off by one": {func(_ tour.Board, r tour.Result) tour.Result {
			return tour.Result{Tours: r.Tours.Add(r.Tours, big.NewInt(1))}
		}, []string{"1x1: 2 tours, want 1 (A145157)"}},
		"one recursion short": {func(_ tour.Board, r tour.Result) tour.Result {
			return tour.Result{Tours: r.Tours, Work: r.Work - 1}
		}, []string{"153744 recursions, but the full tree has 153745"}},
		"split rule on any board": {unsound(false), []string{"3x3 start 2,2: 0 tours, want 8", "5x5 holes 3,3: 52 tours, want 104"}},
		"fixed end occupied":      {unsound(true), []string{"5x5 end 3,3: 30 tours, want 48", "5x5 end 4,4: 100 tours, want 104"}},
		"no count":                {func(tour.Board, tour.Result) tour.Result { return tour.Result{} }, []string{"<nil> tours"}},
		"panic":                   {func(tour.Board, tour.Result) tour.Result { panic("oops") }, []string{"panic: oops"}},
	} {
		err := verify.Tours(t.Context(), faulty{tour.Named("bytegrid"), test.count}, verify.Quick).Err()
		for _, want := range test.want {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", name, err, want)
			}
		}
	}
}

type refusesAll struct{ tour.Strategy }

func (refusesAll) Supports(b tour.Board) error { return &tour.UnsupportedError{Board: b} }

func (s refusesAll) Count(_ context.Context, b tour.Board, _ tour.Options) (tour.Result, error) {
	return tour.Result{}, s.Supports(b)
}

func TestCheckingNothingIsNoPass(t *testing.T) {
	if verify.Tours(t.Context(), refusesAll{tour.Named("naive")}, verify.Quick).Err() == nil {
		t.Error("a strategy that refuses everything passed")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := verify.Tours(ctx, tour.Named("pruned"), verify.Quick).Err(); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled suite gave %v", err)
	}
}

// falseTrap declares a trap after 500 terms, as a search with a cut-off might.
type falseTrap struct{ queen.Strategy }

func (s falseTrap) Walk(ctx context.Context, r queen.Rule, o queen.Options) (queen.Walk, error) {
	w, err := s.Strategy.Walk(ctx, r, o)
	if len(w.Terms) > 500 {
		w.Terms, w.Trapped = w.Terms[:500], true
	}
	return w, err
}

func TestFalseTrapIsCaught(t *testing.T) {
	err := verify.Walks(t.Context(), falseTrap{queen.Fastest()}, verify.Quick).Err()
	if err == nil || !strings.Contains(err.Error(), "A336402: 500 terms (trapped: true), want 519") {
		t.Errorf("got %v", err)
	}
}

// shortSighted takes any move of over 60 squares for a trap.
type shortSighted struct{ queen.Strategy }

func (s shortSighted) Walk(ctx context.Context, r queen.Rule, o queen.Options) (queen.Walk, error) {
	w, err := s.Strategy.Walk(ctx, r, o)
	for i := 1; i < len(w.Terms) && r == (queen.Rule{Start: r.Start}); i++ {
		from, to := queen.Locate(w.Terms[i-1]), queen.Locate(w.Terms[i])
		if max(from.X-to.X, to.X-from.X, from.Y-to.Y, to.Y-from.Y) > 60 {
			w.Terms, w.Trapped = w.Terms[:i], true
		}
	}
	return w, err
}

func TestAWalkerThatLooksOnlySoFarIsCaught(t *testing.T) {
	err := verify.Walks(t.Context(), shortSighted{queen.Fastest()}, verify.Quick).Err()
	if err == nil || !strings.Contains(err.Error(), "from 1040877: 1646 terms (trapped: true)") {
		t.Errorf("got %v", err)
	}
}

func ExampleTours() {
	report := verify.Tours(context.Background(), tour.Named("pruned"), verify.Quick)
	fmt.Println(report.Strategy, report.Err())
	// Output: pruned <nil>
}
