package known

import (
	"math/big"
	"slices"
	"sync"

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

// Counts returns every published count of a [tour.Board]. A board may come from several sources.
func Counts() []Count {
	var counts []Count
	for _, f := range Families() {
		isOfBoards := f.Moves.ArePlain() && !f.AnyStart && !f.Partial
		for i := 0; isOfBoards && i < len(f.Terms); i++ {
			counts = append(counts, Count{f.Board(f.First + i), f.Terms[i], f.ID})
		}
	}
	// For even n, the count is 2·(A363577 + A000532 - A384173).
	derived := number("12087131046770920699174554455287130030")
	return append(counts, Count{tour.Board{Rows: 16, Cols: 16}, derived, "A363577, A000532 and A384173"})
}

var parsedCounts = sync.OnceValue(Counts)

// Tours returns the published count of b or of its transpose, if there is one.
func Tours(b tour.Board) (Count, bool) {
	name, transposed := b.String(), b.Transpose().String()
	for _, c := range parsedCounts() {
		if c.Board.Rows*c.Board.Cols == b.Rows*b.Cols && (c.Board.String() == name || c.Board.String() == transposed) {
			c.Board, c.Tours = b, new(big.Int).Set(c.Tours)
			return c, true
		}
	}
	return Count{}, false
}
