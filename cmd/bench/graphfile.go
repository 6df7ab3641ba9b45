package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/textfile"
)

func (f *questionFlags) aboutGraphs(q question, yield func(question, error) bool) {
	if f.piece != "" || f.wrap.Value != "none" {
		yield(q, errors.New("--piece and --wrap make a graph from a board, so they do not go with --graph"))
		return
	}
	input, name, err := textfile.Open(f.graph)
	if err != nil {
		yield(q, err)
		return
	}
	defer func() { _ = input.Close() }()
	for file, err := range graph.ReadAll(input, f.graph, f.memoryLimit) {
		if err != nil {
			yield(q, fmt.Errorf("%s: %w", name, err))
			return
		}
		if file.DirectedBy != "" && !f.undirected {
			const refusal = "%s: the graph looks directed, since %s, and only undirected tours are counted: pass --undirected to ignore the directions"
			yield(q, fmt.Errorf(refusal, name, file.DirectedBy))
			return
		}
		if own, err := f.aboutGraph(q, file); !yield(own, err) || err != nil {
			return
		}
	}
}

// aboutGraph joins the flags and what the file states. A flag wins.
func (f *questionFlags) aboutGraph(q question, file graph.File) (_ question, err error) {
	query := graph.Query{Graph: file.Graph, Closed: f.closed, Partial: q.Partial}
	switch {
	case !f.closed:
		query.Start, query.End = cmp.Or(file.Start, 1), file.End
	case file.Start != graph.Anywhere:
		console.Note("the ends that the file states are ignored, since a cycle has none")
	}
	if f.start != "" {
		if query.Start, err = findVertex(file.Graph, "--start", f.start); err != nil {
			return q, err
		}
	}
	if f.end != "" {
		if query.End, err = findVertex(file.Graph, "--end", f.end); err != nil {
			return q, err
		}
	}
	if q.MaxLength == nil && file.MaxLength != graph.NoLimit {
		q.MaxLength = &file.MaxLength
	}
	q.file, q.Graph, q.Board.Closed = f.graph, &query, f.closed
	return q, query.Validate()
}

// findVertex takes (0,1) for the name (0, 1), if there is no other.
func findVertex(g graph.Graph, flag, name string) (int, error) {
	if name == "any" {
		return graph.Anywhere, nil
	}
	withoutSpaces := func(text string) string { return strings.ReplaceAll(text, " ", "") }
	for _, spelling := range []func(string) string{strings.Clone, withoutSpaces} {
		for vertex := 1; vertex <= g.Vertices; vertex++ {
			if spelling(g.Name(vertex)) == spelling(name) {
				return vertex, nil
			}
		}
	}
	return 0, fmt.Errorf("%s %q is not a vertex of the graph", flag, name)
}

// noteObstacle says why a graph has no tour, if the reason is plain. It is often a slip in a name.
func (q question) noteObstacle() (noted bool) {
	if q.Graph == nil {
		return false
	}
	reason := q.Graph.Obstacle()
	if isTooShort := q.MaxLength != nil && !q.Partial && *q.MaxLength < q.Graph.Vertices-1; isTooShort {
		reason = fmt.Sprintf("%d edges cannot visit every vertex; --visit any counts the paths that need not", *q.MaxLength)
	}
	if reason != "" {
		console.Note("there is no tour: " + reason)
	}
	return reason != ""
}
