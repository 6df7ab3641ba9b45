package graph

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tourbench/tourbench/internal/lazy"
)

var graphMLSignature = lazy.Regexp(`(?s)\A\s*<.*<graphml\b|\A\s*<graphml\b`)

type graphMLGraph struct {
	EdgeDefault string `xml:"edgedefault,attr"`
	Nodes       []struct {
		ID     string     `xml:"id,attr"`
		Graphs []struct{} `xml:"graph"`
	} `xml:"node"`
	Edges []struct {
		Source   string `xml:"source,attr"`
		Target   string `xml:"target,attr"`
		Directed *bool  `xml:"directed,attr"`
	} `xml:"edge"`
	Hyperedges []struct{} `xml:"hyperedge"`
}

func readGraphML(text string) (File, error) {
	var document struct {
		XMLName xml.Name       `xml:"graphml"`
		Graphs  []graphMLGraph `xml:"graph"`
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	if err := decoder.Decode(&document); err != nil {
		return File{}, fmt.Errorf("it is not GraphML: %w", err)
	}
	if len(document.Graphs) != 1 {
		return File{}, fmt.Errorf("it has %d graphs: give each its own file", len(document.Graphs))
	}
	return document.Graphs[0].read()
}

func (g graphMLGraph) read() (File, error) {
	if len(g.Hyperedges) > 0 {
		return File{}, errors.New("it has hyperedges, and only edges with two ends can be read")
	}
	b := newBuilder()
	for _, node := range g.Nodes {
		if len(node.Graphs) > 0 {
			return File{}, fmt.Errorf("the node %q holds a graph of its own: ungroup it", node.ID)
		}
		b.vertex(node.ID)
	}
	for _, edge := range g.Edges {
		from, to := b.numbers[edge.Source], b.numbers[edge.Target]
		if from == 0 || to == 0 {
			return File{}, fmt.Errorf("the edge from %q to %q does not join two of its nodes", edge.Source, edge.Target)
		}
		isDirected := g.EdgeDefault == "directed"
		if edge.Directed != nil {
			isDirected = *edge.Directed
		}
		if isDirected {
			b.directedBy = "its edges are declared so"
		}
		if b.addEdge(0, from, to) != nil {
			return File{}, errTooLarge
		}
	}
	return b.finish()
}
