// Package solve answers any question about tours, by one table of strategies. It serves this module's commands,
// and is not promised to other programs.
package solve

import (
	"math/big"
	"sync"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/internal/lengths"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/memory"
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
	// MaxLength, if it is set, is the most edges of a tour. It must not be negative.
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

// posed is a question with its options, and the forms of it that several strategies need, each made once.
type posed struct {
	Question
	tour.Options
	vertices func() int
	query    func() (graph.Query, error)
	lengths  func() (lengths.Problem, error)
	// account is shared by the strategies that run side by side.
	account *memory.Account
}

func pose(q Question, o tour.Options) *posed {
	p := &posed{Question: q, Options: o, query: sync.OnceValues(q.Query), account: &memory.Account{Limit: o.Memory}}
	p.lengths = sync.OnceValues(p.lengthProblem)
	p.vertices = sync.OnceValue(func() int {
		if q.Graph != nil {
			return q.Graph.Vertices
		}
		return len(FreeCells(q.Board))
	})
	return p
}

// wholeLength is the edges of a tour through every vertex.
func (q *posed) wholeLength() int {
	if q.Board.Closed || q.Graph != nil && q.Graph.Closed {
		return q.vertices()
	}
	return q.vertices() - 1
}

func (q *posed) excludesWholeTours() bool {
	return q.MaxLength != nil && *q.MaxLength < q.wholeLength()
}

// needsLengths reports whether only a strategy that knows lengths can answer. Tours through every vertex all have one length.
func (q *posed) needsLengths() bool { return q.Partial && (q.ByLength || q.excludesWholeTours()) }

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
