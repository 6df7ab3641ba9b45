package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/enumerators/tour"
)

// A Piece is the leaps that it can make. The leap {A, B} is A cells along one axis and B along the other.
// One without leaps is known by its name, and the zero Piece is the wazir.
type Piece struct {
	Name  string
	Leaps [][2]int
}

// ParsePiece reads wazir, king, knight, or A,B for a leaper.
func ParsePiece(text string) (Piece, error) {
	name := strings.ToLower(strings.TrimSpace(text))
	named := map[string][][2]int{"wazir": {{0, 1}}, "king": {{0, 1}, {1, 1}}, "knight": {{1, 2}}}
	if leaps, ok := named[name]; ok {
		return Piece{name, leaps}, nil
	}
	first, second, _ := strings.Cut(name, ",")
	a, firstErr := strconv.ParseUint(strings.TrimSpace(first), 10, 30)
	b, secondErr := strconv.ParseUint(strings.TrimSpace(second), 10, 30)
	if firstErr != nil || secondErr != nil || a+b == 0 {
		return Piece{}, fmt.Errorf("%q is not a piece: write wazir, king, knight, or A,B for a leaper", text)
	}
	leaps := [][2]int{{int(min(a, b)), int(max(a, b))}}
	for name, known := range named {
		if slices.Equal(known, leaps) {
			return Piece{name, leaps}, nil
		}
	}
	return Piece{fmt.Sprintf("(%d,%d)-leaper", a, b), leaps}, nil
}

// withLeaps fills in a piece that has only a name. With no name either it is the wazir.
func (p Piece) withLeaps() (Piece, error) {
	if len(p.Leaps) > 0 {
		return p, nil
	}
	return ParsePiece(cmp.Or(p.Name, "wazir"))
}

// Moves say which cells of a board are joined. Nothing blocks a leap.
type Moves struct {
	Piece    Piece
	WrapRows bool // the last row is next to the first
	WrapCols bool
}

// On returns the query for the tours of a board. Its vertices are the free cells, row by row, named by
// their numbers as in a [tour.Tour]. A closed board gives a start only if it names one.
func (m Moves) On(b tour.Board) (Query, error) {
	err := b.Validate()
	if err == nil {
		m.Piece, err = m.Piece.withLeaps()
	}
	if err != nil {
		return Query{}, err
	}
	vertexOf := slices.Repeat([]int{1}, b.Rows*b.Cols)
	at := func(c tour.Cell) *int { return &vertexOf[(c.Row-1)*b.Cols+c.Col-1] }
	for _, hole := range b.Holes {
		*at(hole) = 0
	}
	q := Query{Closed: b.Closed}
	for cell, free := range vertexOf {
		if free == 1 {
			q.Vertices++
			vertexOf[cell], q.Names = q.Vertices, append(q.Names, strconv.Itoa(cell+1))
		}
	}
	if q.Vertices > MaxVertices {
		return Query{}, errTooLarge
	}
	var byColumn []int
	for i := range vertexOf {
		from := tour.Cell{Row: i%b.Rows + 1, Col: i/b.Rows + 1}
		if *at(from) == 0 {
			continue
		}
		byColumn = append(byColumn, *at(from))
		for _, to := range m.from(from, b) {
			if *at(to) > *at(from) {
				q.Edges = append(q.Edges, [2]int{*at(from), *at(to)})
			}
		}
	}
	q.Orders = [][]int{byColumn}
	if !b.Closed || b.Start != (tour.Cell{}) {
		q.Start = *at(cmp.Or(b.Start, tour.Cell{Row: 1, Col: 1}))
	}
	if b.End != (tour.Cell{}) {
		q.End = *at(b.End)
	}
	return q, q.Validate()
}

// from lists the cells of the board that one move reaches, holes included.
func (m Moves) from(c tour.Cell, b tour.Board) (cells []tour.Cell) {
	move := func(place, by, size int, wraps bool) int {
		if wraps {
			return (place-1+by%size+size)%size + 1
		}
		return place + by
	}
	for _, leap := range m.Piece.Leaps {
		long, short := leap[1], leap[0]
		for range 4 {
			long, short = short, -long // a quarter turn
			for _, d := range [][2]int{{long, short}, {short, long}} {
				to := tour.Cell{Row: move(c.Row, d[0], b.Rows, m.WrapRows), Col: move(c.Col, d[1], b.Cols, m.WrapCols)}
				isInside := to.Row >= 1 && to.Row <= b.Rows && to.Col >= 1 && to.Col <= b.Cols
				if isInside && !slices.Contains(cells, to) {
					cells = append(cells, to)
				}
			}
		}
	}
	return cells
}

// ArePlain reports whether these are the moves of package tour: the wazir's, with no wrapping.
func (m Moves) ArePlain() bool {
	piece, _ := m.Piece.withLeaps() // an unknown one has none
	return slices.Equal(piece.Leaps, [][2]int{{0, 1}}) && !m.WrapRows && !m.WrapCols
}
