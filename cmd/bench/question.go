package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
)

// A question is the tours that a command is asked about: those of a piece on a board, or those of a graph file.
type question struct {
	board    tour.Board
	moves    graph.Moves
	anyStart bool
	partial  bool

	file     string       // of a graph
	fromFile *graph.Query // nil for a board
}

// isPlainGrid reports whether package tour can answer it.
func (q question) isPlainGrid() bool { return q.fromFile == nil && q.moves.ArePlain() && !q.partial }

func (q question) isClosed() bool { return q.board.Closed }

func (q question) query() (graph.Query, error) {
	if q.fromFile != nil {
		return *q.fromFile, nil
	}
	query, err := q.moves.On(q.board)
	query.Partial = q.partial
	if q.anyStart {
		query.Start = graph.Anywhere
	}
	return query, err
}

// noun names one of its tours, as in "closed knight's tour".
func (q question) noun() string {
	noun := "tour"
	if q.partial {
		noun = "self-avoiding walk"
	}
	if q.fromFile == nil {
		noun = q.moves.Piece.Name + "'s " + noun
	}
	if q.isClosed() {
		return "closed " + noun
	}
	return "open " + noun
}

// place names its board or its graph.
func (q question) place() string {
	size := fmt.Sprintf("%dx%d", q.board.Rows, q.board.Cols)
	switch {
	case q.fromFile != nil:
		return filepath.Base(q.file)
	case q.moves.WrapRows && q.moves.WrapCols:
		return "the " + size + " torus"
	case q.moves.WrapRows || q.moves.WrapCols:
		return "the " + size + " cylinder"
	}
	return size
}

// questionFlags change the board that an argument names, or name a graph in its place.
type questionFlags struct {
	start, end, piece, graph string
	closed                   bool
	wrap, visit              *console.Choice
}

func (f *questionFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.start, "start", "", "start on the cell `ROW,COL`, counted from 1, on a vertex, or on any (default the first)")
	cmd.Flags().StringVar(&f.end, "end", "", "end on the cell `ROW,COL`, or on a vertex (default anywhere)")
	cmd.Flags().BoolVar(&f.closed, "closed", false, "undirected cycles")
	cmd.Flags().StringVar(&f.piece, "piece", "", pieceUsage)
	cmd.Flags().StringVar(&f.graph, "graph", "", "in place of a board, the graph in `FILE`: an edge list, .col, .dimacs or .g6")
	f.wrap = console.ChoiceFlag(cmd, "wrap", "join the last column or row to the first", "none", "cols", "rows", "both")
	f.visit = console.ChoiceFlag(cmd, "visit", "every cell, or any number of them", "all", "any")
}

const pieceUsage = "the `PIECE`: wazir, king, knight, or A,B for a leaper (default wazir)"

func (f *questionFlags) question(cmd *cobra.Command, args []string) (question, error) {
	q := question{anyStart: f.start == "any", partial: f.visit.Value == "any"}
	switch {
	case (len(args) == 1) == (f.graph != ""):
		return q, fmt.Errorf("%s takes one board, such as 7x7, or --graph FILE; see %s --help", cmd.Name(), cmd.CommandPath())
	case f.graph != "":
		return f.aboutGraph(q)
	}
	return f.aboutBoard(q, args[0])
}

func (f *questionFlags) aboutBoard(q question, argument string) (_ question, err error) {
	if q.board, err = tour.OpenBoard(argument); err != nil {
		return q, err
	}
	if q.moves.Piece, err = graph.ParsePiece(cmp.Or(f.piece, "wazir")); err != nil {
		return q, err
	}
	q.moves.WrapRows = f.wrap.Value == "rows" || f.wrap.Value == "both"
	q.moves.WrapCols = f.wrap.Value == "cols" || f.wrap.Value == "both"
	q.board.Closed = f.closed
	if f.end != "" && f.end != "any" {
		if q.board.End, err = parseCell("--end", f.end); err != nil {
			return q, err
		}
	}
	switch {
	case q.anyStart: // a board is valid only if its start is free
		q.board.Start = tour.Cell{}
		if free := freeCells(q.board); len(free) > 0 {
			q.board.Start = free[0]
		}
	case f.start != "":
		if q.board.Start, err = parseCell("--start", f.start); err != nil {
			return q, err
		}
	}
	return q, q.board.Validate()
}

func (f *questionFlags) aboutGraph(q question) (question, error) {
	if f.piece != "" || f.wrap.Value != "none" {
		return q, errors.New("--piece and --wrap make a graph from a board, so they do not go with --graph")
	}
	g, warnings, err := graph.Open(f.graph)
	if err != nil {
		return q, err
	}
	for _, warning := range warnings {
		console.Note(warning)
	}
	query := graph.Query{Graph: g, Closed: f.closed, Partial: q.partial}
	if f.start == "" && !f.closed {
		query.Start = min(1, g.Vertices)
	} else if query.Start, err = findVertex(g, "--start", f.start); err != nil {
		return q, err
	}
	if query.End, err = findVertex(g, "--end", f.end); err != nil {
		return q, err
	}
	q.file, q.fromFile, q.board.Closed = f.graph, &query, f.closed
	return q, query.Validate()
}

func findVertex(g graph.Graph, flag, name string) (int, error) {
	if name == "" || name == "any" {
		return graph.Anywhere, nil
	}
	for vertex := 1; vertex <= g.Vertices; vertex++ {
		if g.Name(vertex) == name {
			return vertex, nil
		}
	}
	return 0, fmt.Errorf("%s %q is not a vertex of the graph", flag, name)
}

// freeCells lists the cells that are not holes, row by row.
func freeCells(b tour.Board) (free []tour.Cell) {
	isHole := map[tour.Cell]bool{}
	for _, hole := range b.Holes {
		isHole[hole] = true
	}
	for i := range b.Rows * b.Cols {
		if cell := (tour.Cell{Row: i/b.Cols + 1, Col: i%b.Cols + 1}); !isHole[cell] {
			free = append(free, cell)
		}
	}
	return free
}
