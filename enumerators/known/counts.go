package known

import (
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/tour"
)

// A Count is the published number of tours of a board.
type Count struct {
	Board  tour.Board
	Tours  *big.Int
	Source string
}

// stripEntries are the entries for strips of 3 to 8 rows.
var stripEntries = []string{"A046994", "A046995", "A145156", "A160240", "A160241", "A374307"}

// StripRows returns the height of the strips that an entry counts, or 0 if it is no such entry.
func StripRows(id string) int {
	if i := slices.Index(stripEntries, id); i >= 0 {
		return i + 3
	}
	return 0
}

// Antidiagonal returns the n-th size, from 1, in the order 1x1, 1x2, 2x1, 1x3, 2x2, 3x1, ...
func Antidiagonal(n int) (rows, cols int) {
	length := 1
	for ; n > length; length++ {
		n -= length
	}
	return n, length + 1 - n
}

// Counts returns every published count. A board may come from several sources.
func Counts() []Count {
	var counts []Count
	add := func(id string, board func(n int) tour.Board) {
		s, _ := Lookup(id)
		for i, tours := range s.Terms {
			counts = append(counts, Count{board(s.First + i), tours, id})
		}
	}
	ending := func(rows, cols, endCol int) tour.Board {
		return tour.Board{Rows: rows, Cols: cols, End: tour.Cell{Row: rows, Col: endCol}}
	}
	add("A145157", func(n int) tour.Board { return tour.Board{Rows: n, Cols: n} })
	for _, id := range stripEntries {
		add(id, func(n int) tour.Board { return tour.Board{Rows: StripRows(id), Cols: n} })
	}
	add("A378938", func(n int) tour.Board {
		rows, cols := Antidiagonal(n)
		return tour.Board{Rows: rows, Cols: cols}
	})
	add("A000532", func(n int) tour.Board { return ending(n, n, 1) })
	add("A001184", func(n int) tour.Board { return ending(2*n+1, 2*n+1, 2*n+1) })
	add("A271592", func(n int) tour.Board {
		rows, cols := Antidiagonal(n)
		return ending(rows, cols, 1)
	})
	add("A333580", func(n int) tour.Board {
		rows, cols := Antidiagonal(n)
		return ending(rows, cols, cols)
	})
	add("A003763", func(n int) tour.Board { return tour.Board{Rows: 2 * n, Cols: 2 * n, Closed: true} })
	add("A321172", func(n int) tour.Board {
		position, rest := Antidiagonal(n - 1)
		return tour.Board{Rows: position + rest, Cols: position + 1, Closed: true}
	})
	// For even n, the count is 2·(A363577 + A000532 - A384173).
	return append(counts, Count{tour.Board{Rows: 16, Cols: 16}, number("12087131046770920699174554455287130030"), "A363577, A000532 and A384173"})
}

// Tours returns the published count of b or of its transpose, if there is one.
func Tours(b tour.Board) (Count, bool) {
	name, transposed := b.String(), b.Transpose().String()
	for _, c := range Counts() {
		if c.Board.Rows*c.Board.Cols == b.Rows*b.Cols && (c.Board.String() == name || c.Board.String() == transposed) {
			c.Board = b
			return c, true
		}
	}
	return Count{}, false
}
