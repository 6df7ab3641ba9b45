// Package graph counts, lists and samples the paths and cycles of any simple graph.
//
// A [Graph] comes from a board and a piece, by [Moves.On], or from a file, by [ReadAll]. A [Query] says
// which of its tours are wanted, and a [Strategy] counts them.
package graph

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
)

// The size of the largest graph.
const (
	MaxVertices = 100_000
	MaxEdges    = 1_000_000
)

// A Graph is simple and undirected. Its vertices are numbered from 1.
type Graph struct {
	Vertices int
	Edges    [][2]int // a repeated edge counts once, and a loop not at all
	Names    []string // one a vertex, or nil to use the numbers
	// Orders are lists of all the vertices that a sweep should try besides its own, such as a board's columns.
	Orders [][]int
}

// Name returns the name of a vertex.
func (g Graph) Name(vertex int) string {
	if g.Names == nil {
		return strconv.Itoa(vertex)
	}
	return g.Names[vertex-1]
}

// Anywhere is a Start or an End that is not fixed.
const Anywhere = 0

// A Query states which tours to count. A path has a direction, and a single vertex is one.
type Query struct {
	Graph
	Start, End int
	// Closed counts undirected cycles, which need three vertices. If there is a Start, they pass through it.
	Closed bool
	// Partial counts self-avoiding paths or cycles, which need not visit every vertex.
	Partial bool
}

var errTooLarge = fmt.Errorf("a graph has at most %d vertices and %d edges", MaxVertices, MaxEdges)

// Validate reports what is wrong with q, if anything.
func (q Query) Validate() error {
	isVertex := func(v int) bool { return v >= 1 && v <= q.Vertices }
	switch {
	case q.Vertices < 0 || q.Vertices > MaxVertices || len(q.Edges) > MaxEdges:
		return errTooLarge
	case q.Names != nil && len(q.Names) != q.Vertices:
		return fmt.Errorf("there are %d names for %d vertices", len(q.Names), q.Vertices)
	case q.Start != Anywhere && !isVertex(q.Start), q.End != Anywhere && !isVertex(q.End):
		return fmt.Errorf("the start and the end must be among the %d vertices", q.Vertices)
	case q.Closed && q.End != Anywhere:
		return errors.New("a closed tour has no fixed end: give one or the other")
	}
	for _, edge := range q.Edges {
		if !isVertex(edge[0]) || !isVertex(edge[1]) {
			return fmt.Errorf("the edge %v is not between two of the %d vertices", edge, q.Vertices)
		}
	}
	for _, order := range q.Orders {
		distinct := slices.Compact(slices.Sorted(slices.Values(order)))
		isWhole := len(order) == q.Vertices && len(distinct) == q.Vertices
		if !isWhole || slices.ContainsFunc(order, func(v int) bool { return !isVertex(v) }) {
			return errors.New("an order must list each vertex once")
		}
	}
	return nil
}

// problem is the valid query, with vertices from 0 and a sorted list of neighbours for each.
func (q Query) problem() graphsweep.Problem {
	neighbours := graphsweep.NeighboursOf(q.Vertices, q.Edges)
	return graphsweep.Problem{Neighbours: neighbours, Start: q.Start - 1, End: q.End - 1, Closed: q.Closed, Partial: q.Partial}
}
