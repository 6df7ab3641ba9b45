package solve_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/solve"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// drawQuestion draws one of any sort, on a board with sides up to some length.
func drawQuestion(random *rand.Rand, longestSide int) solve.Question {
	sometimes := func() bool { return random.IntN(3) == 0 }
	for {
		b := tour.Board{Rows: 1 + random.IntN(longestSide), Cols: 2 + random.IntN(longestSide-1), Closed: sometimes()}
		cell := func() tour.Cell { return tour.Cell{Row: 1 + random.IntN(b.Rows), Col: 1 + random.IntN(b.Cols)} }
		q := solve.Question{Partial: random.IntN(2) == 0, AnyStart: sometimes(), ByLength: sometimes()}
		if sometimes() {
			b.Holes = []tour.Cell{cell()}
		}
		if sometimes() {
			b.Start = cell()
		}
		if sometimes() && !b.Closed {
			b.End = cell()
		}
		if sometimes() {
			q.MaxLength = new(random.IntN(b.Rows*b.Cols + 1))
		}
		piece := "wazir"
		if sometimes() {
			piece = []string{"knight", "king"}[random.IntN(2)]
		}
		q.Moves.Piece, _ = graph.ParsePiece(piece) // all three are pieces
		q.Board, q.Moves.WrapCols = b, random.IntN(8) == 0
		if startsOnHole := len(b.Holes) > 0 && b.Holes[0] == b.Start; b.Validate() == nil && !startsOnHole {
			return q
		}
	}
}

func describe(q solve.Question) string {
	text := fmt.Sprintf("%v, %+v, any start %t, partial %t, by length %t", q.Board, q.Moves, q.AnyStart, q.Partial, q.ByLength)
	if q.MaxLength != nil {
		text += fmt.Sprint(", at most ", *q.MaxLength)
	}
	return text
}

// byListing counts the tours one by one, which no strategy of the table does.
func byListing(t *testing.T, q solve.Question) (total int64) {
	t.Helper()
	query, err := q.Query()
	if err != nil {
		t.Fatal(err)
	}
	limit := graph.NoLimit
	if q.MaxLength != nil {
		limit = *q.MaxLength
	}
	for _, err := range graph.AllWithin(t.Context(), query, limit) {
		if total++; err != nil {
			t.Fatal(err)
		}
	}
	return total
}

func TestEveryStrategyAnswersRightlyUnderItsOwnNameOrRefuses(t *testing.T) {
	random, answered := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for range 250 {
		q := drawQuestion(random, 4)
		if q.Moves.Piece.Name == "king" && q.Board.Rows*q.Board.Cols > 9 {
			continue
		}
		want := byListing(t, q)
		fastest, err := solve.Request{}.Count(t.Context(), q)
		if err != nil || fastest.Tours.Int64() != want {
			t.Fatalf("%s: %s gives %v, want %d (%v)", describe(q), fastest.By.Name, fastest.Tours, want, err)
		}
		for _, s := range solve.Strategies() {
			got, err := solve.Request{Strategy: s.Name}.Count(t.Context(), q)
			if err != nil {
				if !strings.Contains(err.Error(), "; try ") {
					t.Errorf("%s: the refusal names no other: %v", describe(q), err)
				}
				continue
			}
			answered[s.Name]++
			if got.Tours.Int64() != want || got.By.Name != s.Name || fmt.Sprint(got.ByLength) != fmt.Sprint(fastest.ByLength) {
				t.Errorf("%s: %s gives %+v, want %d in %v", describe(q), s.Name, got, want, fastest.ByLength)
			}
		}
	}
	for _, s := range solve.Strategies() {
		if answered[s.Name] < 10 {
			t.Errorf("%s answered only %d questions", s.Name, answered[s.Name])
		}
	}
}

// BenchmarkCliffs counts the questions on which the default takes over three times as long as another strategy, plus 50 ms.
// A question that takes the default over two seconds is given to the others for a third of that.
func BenchmarkCliffs(b *testing.B) {
	const questions, slack, longest = 400, 50 * time.Millisecond, 2 * time.Second
	timed := func(q solve.Question, name string, limit time.Duration) (time.Duration, error) {
		ctx, cancel := context.WithTimeout(b.Context(), limit)
		defer cancel()
		began := time.Now()
		_, err := solve.Request{Strategy: name, Options: tour.Options{Threads: 1}}.Count(ctx, q)
		return time.Since(began), err
	}
	for b.Loop() {
		random, cliffs := rand.New(rand.NewPCG(3, 4)), 0
		for range questions {
			q := drawQuestion(random, 8)
			usual, _ := timed(q, "", longest)
			for _, s := range solve.Strategies() {
				if usual <= slack {
					break
				}
				if took, err := timed(q, s.Name, (usual-slack)/3); err == nil && 3*took+slack < usual {
					b.Logf("%s: %v by default, and %v by %s", describe(q), usual, took, s.Name)
					cliffs++
					break
				}
			}
		}
		b.ReportMetric(float64(cliffs), "cliffs")
	}
}

func TestTheCheapestStrategyIsChosen(t *testing.T) {
	knight, _ := graph.ParsePiece("knight") // it is a piece
	ring := tour.Board{Rows: 40, Cols: 40}
	for row := 3; row <= 38; row++ {
		for col := 3; col <= 38; col++ {
			ring.Holes = append(ring.Holes, tour.Cell{Row: row, Col: col})
		}
	}
	for want, q := range map[string]solve.Question{
		"frontier":      {Board: tour.Board{Rows: 6, Cols: 6}, AnyStart: true},
		"frontier-map":  {Board: ring},
		"path-dense":    {Board: tour.Board{Rows: 6, Cols: 6}, Partial: true},
		"graph-subsets": {Board: tour.Board{Rows: 3, Cols: 4}, Moves: graph.Moves{Piece: knight}},
		"graph-sweep":   {Board: tour.Board{Rows: 5, Cols: 6, Closed: true}, Moves: graph.Moves{Piece: knight}},
		"length-walk":   {Board: tour.Board{Rows: 50, Cols: 50, Closed: true}, Partial: true, MaxLength: new(4)},
	} {
		if got, err := (solve.Request{}).Count(t.Context(), q); err != nil || got.By.Name != want {
			t.Errorf("%s was chosen in place of %s (%v)", got.By.Name, want, err)
		}
	}
}

func TestARefusalNeverAdvisesTheStrategyThatRefused(t *testing.T) {
	for _, partial := range []bool{false, true} {
		q := solve.Question{Board: tour.Board{Rows: 22, Cols: 22}, Partial: partial}
		_, err := solve.Request{Options: tour.Options{Memory: 1 << 20}}.Count(t.Context(), q)
		if err == nil || strings.Contains(err.Error(), "try frontier") || strings.Contains(err.Error(), "try path-dense") {
			t.Errorf("got %v", err)
		}
	}
}
