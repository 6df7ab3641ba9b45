package known

import (
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// A Family is an OEIS entry that counts tours, with the question behind each of its terms.
type Family struct {
	Sequence
	Board      func(n int) tour.Board
	Moves      graph.Moves
	AnyStart   bool
	Partial    bool // the paths need not visit every cell
	Undirected bool // a path and its reverse count once
	Reach      int  // how many of the listed terms take no more than about a minute
}

// Query returns the n-th question as one about a graph.
func (f Family) Query(n int) (graph.Query, error) {
	q, err := f.Moves.On(f.Board(n))
	q.Partial = f.Partial
	if f.AnyStart {
		q.Start = graph.Anywhere
	}
	return q, err
}

// Term turns the count of the n-th question into the entry's term. A single cell is one tour, though it is no cycle.
func (f Family) Term(n int, tours *big.Int) *big.Int {
	switch b := f.Board(n); {
	case b.Rows*b.Cols == 1 && !f.Partial:
		return big.NewInt(1)
	case f.Undirected:
		return new(big.Int).Rsh(tours, 1)
	}
	return tours
}

// FamilyOf returns the family with a number, such as A001230.
func FamilyOf(id string) (Family, bool) {
	families := Families()
	at := slices.IndexFunc(families, func(f Family) bool { return f.ID == id })
	if at < 0 {
		return Family{}, false
	}
	return families[at], true
}

// Families returns every entry that counts tours: first those of the plain grid from 1,1.
func Families() []Family {
	var families []Family
	add := func(id, piece string, f Family) {
		f.Sequence, _ = Lookup(id)
		f.Moves.Piece, _ = graph.ParsePiece(piece)
		if f.Reach == 0 {
			f.Reach = len(f.Terms)
		}
		families = append(families, f)
	}
	square := func(n int) (rows, cols int) { return n, n }
	oddSquare := func(n int) (rows, cols int) { return 2*n + 1, 2*n + 1 }
	evenSquare := func(n int) (rows, cols int) { return 2 * n, 2 * n }
	strip := func(height, step int) func(int) (int, int) {
		return func(n int) (rows, cols int) { return height, step * n }
	}
	triangle := func(n int) (rows, cols int) {
		position, rest := Antidiagonal(n - 1)
		return position + rest, position + 1
	}
	boards := func(kind tour.StripKind, size func(n int) (rows, cols int)) func(int) tour.Board {
		return func(n int) tour.Board { return kind.Board(size(n)) }
	}
	const open, closed, near, far = tour.GreekKey, tour.ClosedStrip, tour.NearEnd, tour.FarEnd

	add("A145157", "wazir", Family{Board: boards(open, square)})
	for _, id := range stripEntries {
		add(id, "wazir", Family{Board: boards(open, strip(StripRows(id), 1))})
	}
	add("A378938", "wazir", Family{Board: boards(open, Antidiagonal)})
	add("A000532", "wazir", Family{Board: boards(near, square)})
	add("A001184", "wazir", Family{Board: boards(far, oddSquare)})
	add("A271592", "wazir", Family{Board: boards(near, Antidiagonal)})
	add("A333580", "wazir", Family{Board: boards(far, Antidiagonal)})
	add("A003763", "wazir", Family{Board: boards(closed, evenSquare)})
	add("A321172", "wazir", Family{Board: boards(closed, triangle)})

	add("A096969", "wazir", Family{Board: boards(open, square), AnyStart: true})
	add("A120443", "wazir", Family{Board: boards(open, square), AnyStart: true, Undirected: true})
	add("A007764", "wazir", Family{Board: boards(far, square), Partial: true})
	add("A140517", "wazir", Family{Board: boards(closed, func(n int) (int, int) { return square(n + 1) }), Partial: true})
	add("A222199", "wazir", Family{Board: boards(closed, square), Moves: graph.Moves{WrapRows: true, WrapCols: true}, Reach: 6})
	add("A001230", "knight", Family{Board: boards(closed, evenSquare), Reach: 3})
	add("A070030", "knight", Family{Board: boards(closed, strip(3, 2))})
	add("A175881", "knight", Family{Board: boards(closed, strip(6, 1))})
	add("A165134", "knight", Family{Board: boards(open, square), AnyStart: true, Reach: 6})
	add("A169696", "knight", Family{Board: boards(open, strip(3, 1)), AnyStart: true, Undirected: true})
	add("A306281", "knight", Family{Board: boards(open, strip(6, 1)), AnyStart: true, Undirected: true, Reach: 8})
	add("A140519", "king", Family{Board: boards(closed, square), Reach: 10})
	add("A158651", "king", Family{Board: boards(open, square), AnyStart: true, Reach: 9})
	return families
}

// KnightsByStart returns the knight's tours of 5x5 or 6x6 from each cell, row by row, and their source.
// Those of 5x5 are Gheorghe Coserea's.
func KnightsByStart(side int) (tours []int64, source string) {
	switch side {
	case 5:
		return []int64{
			304, 0, 56, 0, 304,
			0, 56, 0, 56, 0,
			56, 0, 64, 0, 56,
			0, 56, 0, 56, 0,
			304, 0, 56, 0, 304,
		}, "A165134"
	case 6:
		return []int64{
			524486, 289050, 115837, 115837, 289050, 524486,
			289050, 173402, 49578, 49578, 173402, 289050,
			115837, 49578, 52662, 52662, 49578, 115837,
			115837, 49578, 52662, 52662, 49578, 115837,
			289050, 173402, 49578, 49578, 173402, 289050,
			524486, 289050, 115837, 115837, 289050, 524486,
		}, "github.com/justind123/KnightsTour"
	}
	return nil, ""
}
