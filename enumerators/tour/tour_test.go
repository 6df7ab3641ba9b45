package tour_test

import (
	"context"
	"errors"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedProperties()
	os.Exit(m.Run())
}

func size(rows, cols int) tour.Board { return tour.Board{Rows: rows, Cols: cols} }

func count(t rapid.TB, name string, b tour.Board, o tour.Options) tour.Result {
	t.Helper()
	result, err := tour.Named(name).Count(context.Background(), b, o)
	if err != nil {
		t.Fatalf("%s on %v: %v", name, b, err)
	}
	return result
}

// boards draws boards that the colours do not rule out, most of the time.
func boards(maxRows, maxCols int) *rapid.Generator[tour.Board] {
	return rapid.Custom(func(t *rapid.T) tour.Board {
		b := size(maxRows-rapid.IntRange(0, maxRows-1).Draw(t, "rows"), maxCols-rapid.IntRange(0, maxCols-1).Draw(t, "cols"))
		cell := rapid.Custom(func(t *rapid.T) tour.Cell {
			return tour.Cell{Row: rapid.IntRange(1, b.Rows).Draw(t, "row"), Col: rapid.IntRange(1, b.Cols).Draw(t, "col")}
		})
		for _, hole := range rapid.SliceOfN(cell, 0, 2).Draw(t, "dominoes") {
			b.Holes = append(b.Holes, hole, tour.Cell{Row: hole.Row, Col: max(1, hole.Col-1)})
		}
		b.Start = cell.Draw(t, "start")
		switch rapid.IntRange(0, 2).Draw(t, "ending") {
		case 1:
			b.End = cell.Draw(t, "end")
		case 2:
			b.Closed = true
		}
		if b.Validate() != nil {
			t.Skip("the start or the end is a hole")
		}
		return b
	})
}

func TestSweepsAgreeBeyondTheReachOfSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := boards(24, 7).Draw(t, "board")
		plain, tuned := count(t, "frontier-map", b, tour.Options{}), count(t, "frontier", b, tour.Options{Threads: 2, Confirm: true})
		if plain.Tours.Cmp(tuned.Tours) != 0 {
			t.Fatalf("%v: frontier-map gives %v and frontier %v", b, plain.Tours, tuned.Tours)
		}
	})
}

func TestLongStripsAreExactEitherWayRound(t *testing.T) {
	// From the thread: the tours of 3 x (2n+1) are 2^(n-2)·(11·2^n - 6). These are far beyond a float64.
	const n = 1500
	want := new(big.Int).Lsh(big.NewInt(11), n)
	want.Sub(want, big.NewInt(6)).Lsh(want, n-2)
	for _, name := range []string{"frontier", "frontier-map"} {
		wide, tall := count(t, name, size(3, 2*n+1), tour.Options{}), count(t, name, size(2*n+1, 3), tour.Options{})
		if wide.Tours.Cmp(want) != 0 || tall.Tours.Cmp(want) != 0 || wide.Work != tall.Work {
			t.Errorf("%s is wrong, or does %d updates one way and %d the other", name, wide.Work, tall.Work)
		}
	}
}

func TestFullWords(t *testing.T) {
	for _, b := range []tour.Board{size(1, 64), size(64, 1), size(2, 32), size(32, 2)} {
		for _, name := range []string{"pruned", "batch-go", "batch", "lookahead"} {
			want := map[int]int64{1: 1, 2: 32}[min(b.Rows, b.Cols)]
			if got := count(t, name, b, tour.Options{}); got.Tours.Int64() != want {
				t.Errorf("%s on %v: %v, want %d", name, b, got.Tours, want)
			}
		}
	}
}

func TestRefusalsNameAStrategyThatWorks(t *testing.T) {
	for _, b := range []tour.Board{{Rows: 3, Cols: 3, Start: tour.Cell{Row: 2, Col: 2}}, size(2, 40), size(2, 6000)} {
		_, err := tour.Named("batch").Count(t.Context(), b, tour.Options{})
		refusal, ok := errors.AsType[*tour.UnsupportedError](err)
		if !ok {
			t.Fatalf("%v: got %v", b, err)
		}
		count(t, refusal.Try, b, tour.Options{})
	}
}

func TestMemoryIsRefusedWithTheAmount(t *testing.T) {
	for _, name := range []string{"frontier", "frontier-map"} {
		_, err := tour.Named(name).Count(t.Context(), size(18, 18), tour.Options{Memory: 64 << 20})
		if _, ok := errors.AsType[*tour.UnsupportedError](err); !ok || !strings.Contains(err.Error(), "iB of memory and may use 64 MiB") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestFastestSearchesAWideCorridor(t *testing.T) {
	ring := tour.Board{Rows: 40, Cols: 40}
	for i := range 38 * 38 {
		ring.Holes = append(ring.Holes, tour.Cell{Row: 2 + i/38, Col: 2 + i%38})
	}
	if got := count(t, tour.Fastest(ring).Info().Name, ring, tour.Options{}); got.Tours.Int64() != 2 {
		t.Errorf("a ring has %v tours, want 2", got.Tours)
	}
	if name := tour.Fastest(size(9, 9)).Info().Name; name != "frontier" {
		t.Errorf("the fastest for 9x9 is %s", name)
	}
}

// exhibits are the strategies that are held to more than the suite. One that is added to the table need only pass that.
func exhibits() []tour.Strategy {
	names := strings.Fields("naive bytegrid bitboard iterative womack pruned batch-go batch lookahead frontier-map frontier")
	return slices.DeleteFunc(tour.Strategies(), func(s tour.Strategy) bool { return !slices.Contains(names, s.Info().Name) })
}

func TestEveryExhibitStopsWhenCancelled(t *testing.T) {
	for _, s := range exhibits() {
		b := size(8, 8) // hours for most, so a strategy that does not poll fails by the test's time limit
		if s.Info().Tree == tour.Frontier {
			b = size(40, 13)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if _, err := s.Count(ctx, b, tour.Options{Threads: 2}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", s.Info().Name, err)
		}
		cancel()
	}
}

func allocationsPerRecursion(t *testing.T, name string, b tour.Board) float64 {
	t.Helper()
	var recursions uint64
	allocations := testing.AllocsPerRun(1, func() { recursions = count(t, name, b, tour.Options{}).Work })
	return allocations / float64(recursions)
}

func TestOnlyTheCopyingStrategiesAllocatePerRecursion(t *testing.T) {
	for _, s := range exhibits() {
		name := s.Info().Name
		copies := name == "naive" || name == "womack"
		searches := s.Info().Tree != tour.Frontier
		switch {
		case copies:
			rate := allocationsPerRecursion(t, name, size(4, 5))
			if rate < 1 {
				t.Errorf("%s: %.3g allocations a recursion, want at least 1", name, rate)
			}
		case searches:
			// The tree must dwarf the set-up, which varies: under the race detector, a pool drops buffers at random.
			rate := allocationsPerRecursion(t, name, size(5, 6))
			if rate > 0.01 {
				t.Errorf("%s: %.3g allocations a recursion, want at most 0.01", name, rate)
			}
		}
	}
}

func TestParametersChangeNoResult(t *testing.T) {
	for _, s := range exhibits() {
		for _, p := range s.Info().Params {
			want := count(t, s.Info().Name, size(5, 6), tour.Options{})
			for _, value := range p.Values {
				got := count(t, s.Info().Name, size(5, 6), tour.Options{Params: map[string]int{p.Name: value}})
				if got.Work != want.Work || got.Tours.Cmp(want.Tours) != 0 {
					t.Errorf("%s with %s=%d: %v, want %v", s.Info().Name, p.Name, value, got, want)
				}
			}
		}
		if _, err := s.Count(t.Context(), size(2, 2), tour.Options{Params: map[string]int{"nonsense": 1}}); err == nil {
			t.Errorf("%s took a parameter that it does not have", s.Info().Name)
		}
	}
}

func TestStripMatchesThePublishedTerms(t *testing.T) {
	for rows := 1; rows <= 9; rows++ {
		for _, terms := range []int{1, 2, 20} {
			counts, err := tour.Strip(t.Context(), rows, terms, tour.Options{Threads: 2})
			if err != nil || len(counts) != terms {
				t.Fatalf("%d rows: %d terms, %v", rows, len(counts), err)
			}
			for i, got := range counts {
				want, ok := known.Tours(size(rows, i+1))
				if !ok {
					want.Tours = count(t, "frontier", size(rows, i+1), tour.Options{}).Tours
				}
				if got.Cmp(want.Tours) != 0 {
					t.Errorf("%dx%d: %v, want %v", rows, i+1, got, want.Tours)
				}
			}
		}
	}
}
