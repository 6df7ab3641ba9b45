package graph

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/lazy"
)

var dotSignature = lazy.Regexp(`(?is)\A(\s+|//[^\n]*|#[^\n]*|/\*.*?\*/)*(strict\s+)?(di)?graph(\s+("[^"]*"|\w+))?\s*\{`)

type dotReader struct {
	*builder
	err error
}

func readDOT(text string) (File, error) {
	// The parser wants UTF-8, and a name is its bytes. So each byte passes through it as one character.
	text, err := charmap.ISO8859_1.NewDecoder().String(text)
	if err != nil {
		return File{}, err
	}
	file, err := dot.ParseString(text + "\n")
	switch {
	case err != nil:
		return File{}, errors.New("it is not DOT: " + human.Line(err.Error()))
	case len(file.Graphs) != 1:
		return File{}, fmt.Errorf("it has %d graphs: give each its own file", len(file.Graphs))
	}
	r := dotReader{builder: newBuilder()}
	if file.Graphs[0].Directed {
		r.directedBy = "it is a digraph"
	}
	r.statements(file.Graphs[0].Stmts)
	if r.err != nil {
		return File{}, errTooLarge
	}
	for i, name := range r.Names {
		if r.Names[i], err = charmap.ISO8859_1.NewEncoder().String(name); err != nil {
			return File{}, err
		}
	}
	return r.finish()
}

// statements returns the vertices that they name, since a subgraph can be the end of an edge.
func (r *dotReader) statements(all []ast.Stmt) (named []int) {
	for _, statement := range all {
		switch s := statement.(type) {
		case *ast.NodeStmt:
			named = append(named, r.ends(s.Node)...)
		case *ast.Subgraph:
			named = append(named, r.ends(s)...)
		case *ast.EdgeStmt:
			from := r.ends(s.From)
			named = append(named, from...)
			for edge := s.To; edge != nil; edge = edge.To {
				to := r.ends(edge.Vertex)
				r.join(from, to)
				named, from = append(named, to...), to
			}
		}
	}
	return named
}

func (r *dotReader) ends(v ast.Vertex) []int {
	if subgraph, ok := v.(*ast.Subgraph); ok {
		return r.statements(subgraph.Stmts)
	}
	node, _ := v.(*ast.Node) // the only other kind
	name := node.ID
	if len(name) >= 2 && name[0] == '"' {
		name = strings.ReplaceAll(name[1:len(name)-1], `\"`, `"`)
	}
	return []int{r.vertex(name)}
}

func (r *dotReader) join(from, to []int) {
	for _, a := range from {
		for _, b := range to {
			if r.err == nil {
				r.err = r.addEdge(0, a, b)
			}
		}
	}
}
