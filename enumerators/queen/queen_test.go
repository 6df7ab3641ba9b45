package queen

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tourbench/tourbench/enumerators/internal/primes"
)

func walk(t *testing.T, s Strategy, r Rule, terms int) Walk {
	t.Helper()
	w, err := s.Walk(t.Context(), r, Options{Terms: terms})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestSpiral(t *testing.T) {
	if got := []Point{Locate(1), Locate(2), Locate(3), Locate(9)}; !slices.Equal(got, []Point{{0, 0}, {1, 0}, {1, 1}, {1, -1}}) {
		t.Errorf("squares 1, 2, 3 and 9 are at %v", got)
	}
	for _, first := range []int64{1, lastNumber(15_000_000) - 2000, maxStart - 2000} {
		for n := first; n < first+4000; n++ {
			if Locate(n).Number() != n || Locate(n).distance(Locate(n+1)) != 1 {
				t.Fatalf("square %d is at %v", n, Locate(n))
			}
		}
	}
}

func TestCandidates(t *testing.T) {
	for terms, want := range map[int][]int64{1: {2, 3, 5, 7, 19, 23, 61}, 3: {5, 11, 13, 29}, 38: {53, 173, 227}} {
		var got []int64
		for _, line := range walk(t, naive, Rule{}, terms).Lines() {
			if line.Candidate != 0 {
				got = append(got, line.Candidate)
			}
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("from a(%d): %v, want %v", terms, got, want)
		}
	}
}

func TestProofs(t *testing.T) {
	if reason := walk(t, bitboard, Rule{Piece: Rook, Pick: Lowest}, 0).Lines()[1].Reason; !strings.Contains(reason, "(4n+67)(n+13)") {
		t.Errorf("north of the end of A336447: %s", reason)
	}
	if reason := walk(t, bitboard, Rule{}, 1).Lines()[7].Reason; !strings.Contains(reason, "(2n+3)(2n+3)") {
		t.Errorf("south-east of 1: %s", reason)
	}
	adjacent := 0
	for _, line := range walk(t, bitboard, Rule{}, 0).Lines() {
		if line.Blocker == 0 {
			t.Errorf("at the end of A336402: %+v", line)
		}
		if line.Distance == 1 {
			adjacent++
		}
	}
	if adjacent != 1 {
		t.Errorf("%d neighbours of 1289 are visited, want 1", adjacent)
	}
}

// Every strategy relies on these two, so they are held against brute force.
func TestStretchesAndSkips(t *testing.T) {
	const horizon = 150
	for n := int64(1); n <= 2500; n++ {
		for _, d := range compass {
			r := ray{Locate(n), d}
			for at := int64(1); at < horizon; {
				s, possible := r.stretchAt(at), r.firstPossible(at)
				for i := range min(s.length, 20) {
					if r.at(at+i).Number() != s.a*i*i+s.b*i+s.c {
						t.Fatalf("from %d towards %v, square %d is not on %+v", n, d, at+i, s)
					}
				}
				for ; at < min(possible, horizon); at++ {
					if primes.Is(uint64(r.at(at).Number())) {
						t.Fatalf("from %d towards %v, the prime %d is skipped", n, d, r.at(at).Number())
					}
				}
				at += 1 + at/8
			}
		}
	}
}

func TestVisitedSquareBlocksInsideASkip(t *testing.T) {
	// South-east of 1 are the odd squares.
	w := &walker{ctx: t.Context(), Walk: Walk{Terms: []int64{2001 * 2001, 1}}}
	if got := w.skip(compass[7], 33); got != 1000 {
		t.Errorf("skipped to square %d, want 1000", got)
	}
	if got := w.skip(compass[7], 1001); got != 0 {
		t.Errorf("beyond the block, skipped to square %d, want the end", got)
	}
}

func TestFarStarts(t *testing.T) {
	for _, start := range []int64{1e9 + 7, 1e12, lastNumber(15_000_000), maxStart - 1, maxStart} {
		for i := range 8 {
			r := Rule{Piece: []Piece{Queen, Rook, Bishop, Free}[i%4], Pick: []Pick{Nearest, Lowest}[i/4], Start: start}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			want, got := walk(t, sieve, r, 40), walk(t, bitboard, r, 40)
			runtime.ReadMemStats(&after)
			if start < 1e10 {
				want = walk(t, naive, r, 40)
			}
			if !slices.Equal(got.Terms, want.Terms) || got.Trapped != want.Trapped || after.TotalAlloc-before.TotalAlloc > 4<<20 {
				t.Errorf("%v: %v in %d bytes, want %v", r, got.Terms, after.TotalAlloc-before.TotalAlloc, want.Terms)
			}
		}
	}
	if !walk(t, bitboard, Rule{Start: maxStart}, 40).Summary().FarFromCentre() || walk(t, bitboard, Rule{}, 1).Summary().FarFromCentre() {
		t.Error("the lowest unvisited prime is trivial for a far start, and only for that")
	}
}

func TestTheLowestUnvisitedPrimeIsFoundInAnyWindow(t *testing.T) {
	ascending := walk(t, bitboard, Rule{Piece: Free, Pick: Lowest}, 40_000)
	for _, omitted := range []int64{2, 127, 65_521, 65_537, 327_673, 327_689} {
		w := Walk{Terms: slices.DeleteFunc(slices.Clone(ascending.Terms), func(n int64) bool { return n == omitted })}
		if got := w.Summary().LowestUnvisited; got != omitted {
			t.Errorf("without %d, the lowest unvisited prime is %d", omitted, got)
		}
	}
}

func TestTwoIsFoundAtTheEndOfAnEvenDiagonal(t *testing.T) {
	for _, s := range exhibits() {
		if got := walk(t, s, Rule{Piece: Bishop, Start: 1e12}, 0); !slices.Equal(got.Terms, []int64{1e12, 2}) || !got.Trapped {
			t.Errorf("%s: %+v", s.Info().Name, got)
		}
	}
}

func TestTrapOnTheLastTermAllowed(t *testing.T) {
	if !walk(t, bitboard, Rule{}, 519).Trapped || walk(t, bitboard, Rule{}, 518).Trapped {
		t.Error("A336402 is trapped on its 519th term and not before")
	}
}

func TestSurveyMatchesSingleWalks(t *testing.T) {
	for _, r := range []Rule{{}, {Piece: Rook, Pick: Lowest}, {Piece: Free}, {Piece: Bishop, Target: Any}} {
		r.Start = 1
		for got, err := range Survey(t.Context(), r, 400, 3, Options{Terms: 200}) {
			want := walk(t, sieve, r, 200)
			if err != nil || got != (Outcome{r.Start, len(want.Terms), want.Terms[len(want.Terms)-1], want.Trapped}) {
				t.Fatalf("%v: %+v, %v", r, got, err)
			}
			r.Start++
		}
		if r.Start != 401 {
			t.Errorf("the survey stopped before %d", r.Start)
		}
	}
}

func TestBadRulesAndCancellation(t *testing.T) {
	for _, s := range exhibits() {
		for _, r := range []Rule{{Piece: "pawn"}, {Target: PreferPrime}, {Pick: "best"}, {Target: "odd"}, {Start: -1}, {Start: maxStart + 1}} {
			if _, err := s.Walk(t.Context(), r, Options{}); err == nil || s.Supports(r) == nil {
				t.Errorf("%s took %+v", s.Info().Name, r)
			}
		}
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		if _, err := s.Walk(ctx, Rule{Piece: Free}, Options{Terms: 3_000_000}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", s.Info().Name, err)
		}
		cancel()
	}
}

// exhibits are the strategies that are held to more than the suite. One that is added to the table need only pass that.
func exhibits() []Strategy {
	names := []string{"queen-naive", "queen-sieve", "queen-bitboard"}
	return slices.DeleteFunc(Strategies(), func(s Strategy) bool { return !slices.Contains(names, s.Info().Name) })
}
