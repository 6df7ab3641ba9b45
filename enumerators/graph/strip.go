package graph

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/tourbench/tourbench/enumerators/internal/transfer"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// A Strip is the boards of one height and every length, with a question about each.
type Strip struct {
	Rows    int
	Kind    tour.StripKind
	Moves   Moves
	Partial bool
}

// Query returns the question about one length.
func (s Strip) Query(cols int) (Query, error) {
	q, err := s.Moves.On(s.Kind.Board(s.Rows, cols))
	q.Partial = s.Partial
	if s.Kind == tour.AnyStart {
		q.Start = Anywhere
	}
	return q, err
}

// A Transfer is a strip's transfer matrix, from which its counts follow by additions alone. See enumerators/internal/transfer.
type Transfer struct {
	strip    Strip
	matrix   *transfer.Matrix
	shortest int // of the lengths that it counts
}

// ErrWideStrip is wrapped when a strip has no transfer matrix that fits, though its short boards may be counted one by one.
var ErrWideStrip = errors.New("the strip is too wide for one sweep")

// ShortestTransfer is the length up to which a transfer matrix is no help.
func (s Strip) ShortestTransfer() int {
	head, tail := s.ends()
	return head + tail
}

// ends returns the columns before the middle and after it. From the middle, neither a border
// nor an end may be in sight within two moves, since the sweep prunes by the edges that its frontier has left.
func (s Strip) ends() (head, tail int) {
	piece, _ := s.Moves.Piece.withLeaps() // Query refuses one that is unknown
	reach := 1
	for _, leap := range piece.Leaps {
		reach = max(reach, leap[0], -leap[0], leap[1], -leap[1])
	}
	head, tail = reach, 2*reach
	if s.Kind == tour.NearEnd { // its second end must have been met too
		head++
	}
	if s.Moves.WrapCols {
		tail += reach
	}
	return head, tail
}

// Transfer lists the states of the strip. It uses the memory limit of o.
func (s Strip) Transfer(ctx context.Context, o tour.Options) (*Transfer, error) {
	head, tail := s.ends()
	q, err := s.Query(head + 1 + tail)
	if err != nil {
		return nil, err
	}
	t := &Transfer{strip: s, shortest: head + tail}
	if hasOneEnd := !q.Closed && q.Start == q.End && q.Start != Anywhere; hasOneEnd {
		return t, nil
	}
	matrix, err := transfer.New(ctx, transfer.Strip{Problem: q.byColumn().problem(), Head: head * s.Rows, Column: s.Rows}, o.Memory)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w: %w", ErrWideStrip, err)
	}
	t.matrix = matrix
	return t, err
}

// byColumn numbers the cells of a board's query column by column.
func (q Query) byColumn() Query {
	numbers := make([]int, q.Vertices+1)
	for i, v := range q.Orders[0] {
		numbers[v] = i + 1
	}
	turned := Query{Graph: Graph{Vertices: q.Vertices}, Start: numbers[q.Start], End: numbers[q.End], Closed: q.Closed, Partial: q.Partial}
	for _, edge := range q.Edges {
		turned.Edges = append(turned.Edges, [2]int{numbers[edge[0]], numbers[edge[1]]})
	}
	return turned
}

// States bounds the order of a linear recurrence that the counts satisfy from the first on.
func (t *Transfer) States() int {
	const singles = 2 // the paths of one vertex are a line in the length
	if t.matrix == nil {
		return singles
	}
	return t.matrix.States() + t.shortest + singles
}

// Additions is the number that each further term takes.
func (t *Transfer) Additions() int {
	if t.matrix == nil {
		return 0
	}
	return t.matrix.Moves()
}

// Counts returns those of the lengths from 1 to terms. It uses the threads and the progress of o.
func (t *Transfer) Counts(ctx context.Context, terms int, o tour.Options) (counts []*big.Int, err error) {
	s := t.strip
	for cols := 1; cols <= terms && (cols < t.shortest || t.matrix == nil); cols++ {
		q, err := s.Query(min(cols, t.shortest))
		if err != nil {
			return nil, err
		}
		result, err := Fastest(q).Count(ctx, q, tour.Options{Threads: o.Threads, Memory: o.Memory})
		if err != nil {
			return nil, err
		}
		counts = append(counts, result.Tours)
	}
	if len(counts) == terms {
		return counts, nil
	}
	swept, err := t.matrix.Counts(ctx, terms-len(counts), o.Progress)
	for _, count := range swept {
		singles := 0
		switch s.Kind {
		case tour.AnyStart:
			count.Lsh(count, 1) // for the directions
			singles = s.Rows * (len(counts) + 1)
		case tour.GreekKey:
			singles = 1
		}
		if s.Partial {
			count.Add(count, big.NewInt(int64(singles)))
		}
		counts = append(counts, count)
	}
	return counts, err
}
