package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/picture"
	"github.com/tourbench/tourbench/enumerators/solve"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/human"
)

// An endTable holds the tours that end on each free cell or vertex.
type endTable struct {
	question
	total solve.Answer
	tours []*big.Int // for a board, one a cell, and nil for a hole
}

func countByEnd(ctx context.Context, c solve.Request, q question) (endTable, error) {
	table := endTable{question: q}
	hasEnd := q.Board.End != tour.Cell{} || q.Graph != nil && q.Graph.End != graph.Anywhere
	switch {
	case q.isClosed() || hasEnd:
		return table, errors.New("--by-end counts for every end, so it takes no --closed and no fixed end")
	case c.Checkpoint != "":
		return table, errors.New("--by-end takes no --checkpoint: count each end with --end and a folder of its own")
	case q.Graph != nil:
		return table, table.fillVertices(ctx, c)
	}
	return table, table.fillCells(ctx, c)
}

func (t *endTable) fillVertices(ctx context.Context, c solve.Request) error {
	q, query := t.question, *t.Graph
	q.Graph = &query
	for query.End = 1; query.End <= query.Vertices; query.End++ {
		one, err := partOf(c, query.End-1, query.Vertices).Count(ctx, q.Question)
		if err != nil {
			return err
		}
		t.total.Add(one)
		t.tours = append(t.tours, one.Tours)
	}
	return nil
}

// fillCells counts once for each end that no symmetry of the question maps to an earlier one.
func (t *endTable) fillCells(ctx context.Context, c solve.Request) error {
	q, ends, mirrors := t.question, solve.FreeCells(t.Board), t.symmetries()
	t.tours = make([]*big.Int, q.Board.Rows*q.Board.Cols)
	at := func(cell tour.Cell) **big.Int { return &t.tours[(cell.Row-1)*q.Board.Cols+cell.Col-1] }
	for i, end := range ends {
		one := solve.Answer{Result: tour.Result{Tours: *at(end)}, By: t.total.By}
		if one.Tours == nil {
			q.Board.End = end
			var err error
			if one, err = partOf(c, i, len(ends)).Count(ctx, q.Question); err != nil {
				return err
			}
		}
		t.total.Add(one)
		for _, mirror := range mirrors {
			*at(mirror(end)) = one.Tours
		}
	}
	return nil
}

// symmetries lists the reflections and turns that keep the board, its moves and its start, the identity included.
func (q question) symmetries() (mirrors []func(tour.Cell) tour.Cell) {
	b := q.Board
	start := cmp.Or(b.Start, tour.Cell{Row: 1, Col: 1})
	isHole := map[tour.Cell]bool{}
	for _, hole := range b.Holes {
		isHole[hole] = true
	}
	const flipRows, flipCols, transpose = 1, 2, 4
	for which := range 8 {
		if which&transpose != 0 && (b.Rows != b.Cols || q.Moves.WrapRows != q.Moves.WrapCols) {
			break
		}
		mirror := func(c tour.Cell) tour.Cell {
			if which&flipRows != 0 {
				c.Row = b.Rows + 1 - c.Row
			}
			if which&flipCols != 0 {
				c.Col = b.Cols + 1 - c.Col
			}
			if which&transpose != 0 {
				c.Row, c.Col = c.Col, c.Row
			}
			return c
		}
		movesAHole := slices.ContainsFunc(b.Holes, func(hole tour.Cell) bool { return !isHole[mirror(hole)] })
		if !movesAHole && (q.AnyStart || mirror(start) == start) {
			mirrors = append(mirrors, mirror)
		}
	}
	return mirrors
}

// rows are the counts as text, with # for a hole. A graph has a row for each vertex: its name and its count.
func (t endTable) rows() (rows [][]string) {
	texts := make([]string, len(t.tours))
	for i, tours := range t.tours {
		texts[i] = "#"
		if tours != nil {
			texts[i] = tours.String()
		}
	}
	if t.Graph == nil {
		return slices.Collect(slices.Chunk(texts, t.Board.Cols))
	}
	for i, text := range texts {
		rows = append(rows, []string{t.Graph.Name(i + 1), text})
	}
	return rows
}

func (t endTable) text() string {
	return human.Table{Rows: t.rows(), Align: strings.Repeat("r", max(2, t.Board.Cols))}.Text("")
}

func (t endTable) draw(file string) error {
	title := fmt.Sprintf("Where the %ss of %s end", t.noun(), t.place())
	start := cmp.Or(t.Board.Start, tour.Cell{Row: 1, Col: 1})
	if t.AnyStart {
		title, start = title+", from any start", tour.Cell{}
	}
	return picture.Ends(file, title, t.Board.Cols, start, t.tours)
}
