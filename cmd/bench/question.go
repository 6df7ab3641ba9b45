package main

import (
	"cmp"
	"fmt"
	"iter"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/solve"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
)

// A question is the tours that a command is asked about: those of a piece on a board, or those of a graph file.
type question struct {
	solve.Question
	file string // of a graph
}

// isPlainGrid reports whether package tour can answer it.
func (q question) isPlainGrid() bool { return q.IsGrid() && !q.Partial }

func (q question) isClosed() bool { return q.Board.Closed }

// noun names one of its tours, as in "closed knight's tour".
func (q question) noun() string {
	noun := "tour"
	if q.Partial {
		noun = "self-avoiding walk"
	}
	if q.Graph == nil {
		noun = q.Moves.Piece.Name + "'s " + noun
	}
	if q.isClosed() {
		return "closed " + noun
	}
	return "open " + noun
}

// place names its board or its graph.
func (q question) place() string {
	size := fmt.Sprintf("%dx%d", q.Board.Rows, q.Board.Cols)
	switch {
	case q.Graph != nil:
		return filepath.Base(q.file)
	case q.Moves.WrapRows && q.Moves.WrapCols:
		return "the " + size + " torus"
	case q.Moves.WrapRows || q.Moves.WrapCols:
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
		q := question{Question: solve.Question{AnyStart: f.start == "any", Partial: f.visit.Value == "any"}}
		if cmd.Flags().Changed("max-length") {
			q.MaxLength = new(int(min(f.maxLength, maxInt32)))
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
	if q.Board, err = tour.OpenBoard(argument); err != nil {
		return q, err
	}
	if q.Moves.Piece, err = graph.ParsePiece(cmp.Or(f.piece, "wazir")); err != nil {
		return q, err
	}
	q.Moves.WrapRows, q.Moves.WrapCols = wraps(f.wrap)
	q.Board.Closed = f.closed
	if f.end != "" && f.end != "any" {
		if q.Board.End, err = parseCell("--end", f.end); err != nil {
			return q, err
		}
	}
	switch {
	case q.AnyStart: // a board is valid only if its start is free
		q.Board.Start = tour.Cell{}
		if free := solve.FreeCells(q.Board); len(free) > 0 {
			q.Board.Start = free[0]
		}
	case f.start != "":
		if q.Board.Start, err = parseCell("--start", f.start); err != nil {
			return q, err
		}
	}
	if q.Partial && slices.Contains(q.Board.Holes, q.Board.Start) { // a cycle through every cell would not care
		return q, fmt.Errorf("the start %d,%d is a hole", q.Board.Start.Row, q.Board.Start.Col)
	}
	return q, q.Board.Validate()
}
