package graph

import (
	"errors"
	"strconv"
	"strings"
)

// A builder collects what a reader finds.
type builder struct {
	File
	numbers map[string]int
	arcs    map[[2]int32]bool // each edge, in the directions in which it was written

	twoWay     int    // edges that were written in both directions
	directedBy string // what says that the graph is directed
}

func newBuilder() *builder {
	return &builder{File: File{MaxLength: NoLimit}, numbers: map[string]int{}, arcs: map[[2]int32]bool{}}
}

// vertex returns the number of a name, which may be new.
func (b *builder) vertex(name string) int {
	if number, isKnown := b.numbers[name]; isKnown {
		return number
	}
	b.Vertices++
	b.numbers[name] = b.Vertices
	b.Names = append(b.Names, strings.Clone(name))
	return b.Vertices
}

func (b *builder) addEdge(line, from, to int) error {
	if b.Vertices > MaxVertices {
		return onLine(line, "%w", errTooLarge)
	}
	forth, back := [2]int32{int32(from), int32(to)}, [2]int32{int32(to), int32(from)}
	switch {
	case from == to, b.arcs[forth]: // no tour can use a loop, and a repeated edge counts once
	case b.arcs[back]:
		b.twoWay++
	case len(b.Edges) == MaxEdges:
		return onLine(line, "%w", errTooLarge)
	default:
		b.Edges = append(b.Edges, [2]int{min(from, to), max(from, to)})
	}
	b.arcs[forth] = true
	return nil
}

// addNumbered adds an edge between two of the stated vertices.
func (b *builder) addNumbered(line int, from, to string) error {
	first, _ := strconv.Atoi(from) // what is no number is 0
	second, _ := strconv.Atoi(to)
	if min(first, second) < 1 || max(first, second) > b.Vertices {
		return onLine(line, "%.40q does not join two of the vertices 1 to %d", from+" "+to, b.Vertices)
	}
	return b.addEdge(line, first, second)
}

func (b *builder) finish() (File, error) {
	switch {
	case b.Vertices == 0:
		return File{}, errors.New("there is no graph: write two names a line, one line for each edge")
	case b.Vertices > MaxVertices:
		return File{}, errTooLarge
	}
	if b.twoWay < len(b.Edges) {
		b.DirectedBy = b.directedBy
	}
	return b.File, nil
}
