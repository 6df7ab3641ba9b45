package main

import (
	"cmp"
	"fmt"
	"iter"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
)

// A question is the tours that a command is asked about: those of a piece on a board, or those of a graph file.
type question struct {
	board     tour.Board
	moves     graph.Moves
	anyStart  bool
	partial   bool
	maxLength *int // if there is one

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
	closed, undirected       bool
	wrap, visit              *console.Choice
	maxLength                console.Whole
	memoryLimit              uint64 // for reading
}

func (f *questionFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.start, "start", "", "start on the cell `ROW,COL`, counted from 1, on a vertex, or on any (default the first)")
	cmd.Flags().StringVar(&f.end, "end", "", "end on the cell `ROW,COL`, or on a vertex (default anywhere)")
	cmd.Flags().BoolVar(&f.closed, "closed", false, "undirected cycles")
	cmd.Flags().StringVar(&f.piece, "piece", "", pieceUsage)
	cmd.Flags().StringVar(&f.graph, "graph", "", "in place of a board, the graph in `FILE`: an edge list, DIMACS, HCP, DOT, GraphML, Matrix Market or graph6")
	cmd.Flags().BoolVar(&f.undirected, "undirected", false, "ignore the directions of a graph file's edges")
	cmd.Flags().Var(&f.maxLength, "max-length", "only the tours of at most `L` edges")
	f.wrap, f.visit = wrapFlag(cmd), visitFlag(cmd)
}

func wrapFlag(cmd *cobra.Command) *console.Choice {
	return console.ChoiceFlag(cmd, "wrap", "join the last column or row to the first", "none", "cols", "rows", "both")
}

func wraps(flag *console.Choice) (rows, cols bool) {
	return flag.Value == "rows" || flag.Value == "both", flag.Value == "cols" || flag.Value == "both"
}

func visitFlag(cmd *cobra.Command) *console.Choice {
	return console.ChoiceFlag(cmd, "visit", "every cell, or any number of them", "all", "any")
}

const pieceUsage = "the `PIECE`: wazir, king, knight, or A,B for a leaper (default wazir)"

// questions yields one for a board, and one for each graph of a file. An error, if there is one, comes last.
func (f *questionFlags) questions(cmd *cobra.Command, args []string) iter.Seq2[question, error] {
	return func(yield func(question, error) bool) {
		q := question{anyStart: f.start == "any", partial: f.visit.Value == "any"}
		if cmd.Flags().Changed("max-length") {
			q.maxLength = new(int(min(f.maxLength, maxInt32)))
		}
		switch {
		case (len(args) == 1) == (f.graph != ""):
			yield(q, fmt.Errorf("%s takes one board, such as 7x7, or --graph FILE; see %s --help", cmd.Name(), cmd.CommandPath()))
		case f.graph != "":
			f.aboutGraphs(q, yield)
		default:
			yield(f.aboutBoard(q, args[0]))
		}
	}
}

// question is for a command that takes only one.
func (f *questionFlags) question(cmd *cobra.Command, args []string) (question, error) {
	var all []question
	for q, err := range f.questions(cmd, args) {
		if err != nil {
			return q, err
		}
		if all = append(all, q); len(all) > 1 {
			return q, fmt.Errorf("%s has a second graph, and %s takes one: give each its own file", f.graph, cmd.Name())
		}
	}
	return all[0], nil
}

func (f *questionFlags) aboutBoard(q question, argument string) (_ question, err error) {
	if q.board, err = tour.OpenBoard(argument); err != nil {
		return q, err
	}
	if q.moves.Piece, err = graph.ParsePiece(cmp.Or(f.piece, "wazir")); err != nil {
		return q, err
	}
	q.moves.WrapRows, q.moves.WrapCols = wraps(f.wrap)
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
	if q.partial && slices.Contains(q.board.Holes, q.board.Start) { // a cycle through every cell would not care
		return q, fmt.Errorf("the start %d,%d is a hole", q.board.Start.Row, q.board.Start.Col)
	}
	return q, q.board.Validate()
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
