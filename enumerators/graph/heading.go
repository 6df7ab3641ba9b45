package graph

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/internal/lazy"
)

// This file decides whether the first row of an edge list is an edge, a heading, or the size of the graph.

func (t *table) readFirstRow() error {
	first, rest := t.rows[0], t.rows[1:]
	ends, namesEnds := findEnds(first.cells)
	switch {
	case len(first.cells) < 2 || len(rest) == 0 && !namesEnds:
		return nil
	case namesEnds:
		t.heading, t.ends, t.rows = first.cells, ends, rest
		t.allowForRowNames()
		return t.checkHeading(first)
	case strings.EqualFold(first.cells[0].text+" "+first.cells[1].text, "id label"):
		return onLine(first.line, "%w", doubt{errors.New("this is a table of nodes: export the table of edges")})
	case first.cells[0].text == "" && len(first.cells) == 3: // pandas gives its index no heading
		t.heading, t.ends, t.rows = first.cells, [2]int{1, 2}, rest
	case isHeadingOfWeights(first, rest[0]):
		t.heading, t.rows = first.cells, rest
	case isMatrix(t.rows):
		return onLine(first.line, "%w", doubt{errors.New("this looks like an adjacency matrix: write two names a line, one line for each edge")})
	default:
		return t.readSize(first, rest)
	}
	return nil
}

// endHeadings are the pairs of words that name the two ends. Each may have "node", "vertex" or "id" before or after it.
var (
	endHeadings = [][2]string{{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"start", "end"}, {"origin", "destination"}, {"1", "2"}}
	endAffixes  = lazy.Regexp(`node|vertex|id|name|[_ .]`)
)

// findEnds returns the columns that a heading names as the ends of an edge.
func findEnds(heading []cell) (columns [2]int, found bool) {
	column := func(word string) int {
		return slices.IndexFunc(heading, func(c cell) bool {
			return !isNumber(c.text) && endAffixes().ReplaceAllString(strings.ToLower(c.text), "") == word
		})
	}
	for _, words := range endHeadings {
		columns = [2]int{column(words[0]), column(words[1])}
		if min(columns[0], columns[1]) >= 0 {
			return columns, true
		}
	}
	return columns, false
}

func (t *table) namesItsEnds() bool {
	_, found := findEnds(t.heading)
	return found || t.ends[0] > 0
}

// allowForRowNames moves the columns along if every row starts with its own number, which has no heading.
func (t *table) allowForRowNames() {
	for i, r := range t.rows {
		isCounted := len(r.cells) > 0 && (r.cells[0].text == strconv.Itoa(i) || r.cells[0].text == strconv.Itoa(i+1))
		if len(r.cells) != len(t.heading)+1 || !isCounted {
			return
		}
	}
	t.heading = slices.Insert(slices.Clone(t.heading), 0, cell{})
	t.ends = [2]int{t.ends[0] + 1, t.ends[1] + 1}
}

// checkHeading doubts a heading whose words come again below it.
func (t *table) checkHeading(heading row) error {
	for _, r := range t.rows {
		for _, column := range t.ends {
			isRepeated := column < len(r.cells) && (r.cells[column].text == t.heading[t.ends[0]].text || r.cells[column].text == t.heading[t.ends[1]].text)
			if isRepeated {
				const settle = "delete a repeated heading, or if line %d is an edge, put a heading with other words above it, such as \"src dst\""
				return onLine(r.line, "%w", doubt{fmt.Errorf("%q is both in the heading and a name: "+settle, r.cells[column].text, heading.line)})
			}
		}
	}
	return nil
}

// isHeadingOfWeights is true of three words above two names and a number.
func isHeadingOfWeights(first, second row) bool {
	isWords := !slices.ContainsFunc(first.cells, func(c cell) bool { return isNumber(c.text) })
	return len(first.cells) == 3 && isWords && len(second.cells) == 3 && isNumber(second.cells[2].text)
}

func isMatrix(rows []row) bool {
	isNoBit := func(c cell) bool { return c.text != "0" && c.text != "1" }
	return len(rows) > 2 && !slices.ContainsFunc(rows, func(r row) bool {
		return len(r.cells) != len(rows) || slices.ContainsFunc(r.cells, isNoBit)
	})
}

// readSize takes a first row for the numbers of vertices and edges, as contests write them, if the rest bears that out
// and it would be out of place as an edge.
func (t *table) readSize(first row, rest []row) error {
	vertices, verticesErr := strconv.Atoi(first.cells[0].text)
	edges, edgesErr := strconv.Atoi(first.cells[1].text)
	lowest, isNumbered := numberedFrom(rest, vertices)
	areTwoNumbers := len(first.cells) == 2 && verticesErr == nil && edgesErr == nil
	if !areTwoNumbers || !isNumbered || vertices > MaxVertices {
		return nil
	}
	couldBeEdge := edges <= vertices+lowest && edges != vertices && len(rest[0].cells) == 2
	couldBeSize := len(rest) == edges
	switch {
	case couldBeEdge && !couldBeSize:
		return nil
	case couldBeSize && !couldBeEdge:
		t.rows = rest
		for v := range vertices {
			t.vertex(strconv.Itoa(lowest + v))
		}
		return nil
	}
	const settle = "if it is an edge, put the heading \"source target\" above it; if not, start it with \"# \", " +
		"or write the file as DIMACS, which keeps a vertex that has no edge"
	return onLine(first.line, "%w", doubt{fmt.Errorf("%q may be an edge, or the numbers of vertices and edges, of which %d follow: "+settle, first.text, len(rest))})
}

// numberedFrom reports whether some edges are among so many vertices, numbered from 1 or from 0.
func numberedFrom(rows []row, vertices int) (lowest int, ok bool) {
	lowest, highest := 1, 0
	for _, r := range rows {
		for _, c := range r.cells[:min(2, len(r.cells))] {
			number, err := strconv.Atoi(c.text)
			if err != nil || number < 0 || strconv.Itoa(number) != c.text {
				return 0, false
			}
			lowest, highest = min(lowest, number), max(highest, number)
		}
	}
	return lowest, highest < lowest+vertices
}

// checkFirstEdge doubts a first row of words that meets no other edge, since it may be a heading or a title.
func (t *table) checkFirstEdge() error {
	if len(t.heading) > 0 || len(t.Edges) < 2 || t.Edges[0] != [2]int{1, 2} {
		return nil
	}
	meetsAnother := slices.ContainsFunc(t.Edges[1:], func(edge [2]int) bool { return edge[0] <= 2 })
	areNumbers := isNumber(t.Names[0]) && isNumber(t.Names[1])
	if meetsAnother || areNumbers {
		return nil
	}
	const settle = "start a heading with \"# \", or put the heading \"source target\" above an edge"
	return onLine(t.rows[0].line, "%w", doubt{fmt.Errorf("%.40q may be a heading or an edge: "+settle, t.rows[0].text)})
}
