// Package solve answers any question about tours, by one table of strategies. It serves this module's commands,
// and is not promised to other programs.
package solve

import (
	"math/big"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// A Question is the tours of a piece on a board, or those of a graph.
type Question struct {
	Board tour.Board
	Moves graph.Moves
	// Graph, if it is set, stands for the board and the moves. It has its own ends.
	Graph *graph.Query

	// AnyStart sums over every start.
	AnyStart bool
	// Partial lets cells stay empty.
	Partial bool
	// MaxLength, if it is set, is the most edges of a tour.
	MaxLength *int
	// ByLength asks for a count for each length.
	ByLength bool
}

// An Answer is a count, with the strategy that made it.
type Answer struct {
	tour.Result
	By tour.Info
	// ByLength is there if it was asked for. It ends with the last count that is not 0.
	ByLength []*big.Int
}

// Add adds the count and the work of another.
func (a *Answer) Add(other Answer) {
	sum := new(big.Int).Set(other.Tours)
	if a.Tours != nil {
		sum.Add(sum, a.Tours)
	}
	a.Tours, a.Work, a.By = sum, a.Work+other.Work, other.By
}

// IsGrid reports whether it is about the wazir on a flat board.
func (q Question) IsGrid() bool { return q.Graph == nil && q.Moves.ArePlain() }

// Query returns the question as one about a graph, less its lengths.
func (q Question) Query() (graph.Query, error) {
	if q.Graph != nil {
		return *q.Graph, nil
	}
	query, err := q.Moves.On(q.Board)
	query.Partial = q.Partial
	if q.AnyStart {
		query.Start = graph.Anywhere
	}
	return query, err
}

// wholeLength is the edges of a tour through every vertex.
func (q Question) wholeLength() int {
	vertices := len(FreeCells(q.Board))
	if q.Graph != nil {
		vertices = q.Graph.Vertices
	}
	if q.Board.Closed || q.Graph != nil && q.Graph.Closed {
		return vertices
	}
	return vertices - 1
}

func (q Question) excludesWholeTours() bool {
	return q.MaxLength != nil && *q.MaxLength < q.wholeLength()
}

// needsLengths reports whether only a strategy that knows lengths can answer. Tours through every vertex all have one length.
func (q Question) needsLengths() bool { return q.Partial && (q.ByLength || q.excludesWholeTours()) }

// isThroughStart reports whether it asks only for the cycles through one cell of a board.
func (q Question) isThroughStart() bool {
	return q.Partial && q.Board.Closed && !q.AnyStart && q.Board.Start != tour.Cell{}
}

// FreeCells lists the cells that are not holes, row by row.
func FreeCells(b tour.Board) (free []tour.Cell) {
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
