package graph

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// An edgeList is the records of a file, and which of their cells are the two names.
type edgeList struct {
	*builder
	records []record
	columns [2]int
	heading *record
}

var (
	saysDirected = regexp.MustCompile(`(?i)^#.*\bdirected\b`)
	wrappedList  = regexp.MustCompile(`\A\s*\[\s*[(\[][^\n]*,[ \t]*\n`)
)

func readEdgeList(text string) (File, error) {
	l := edgeList{builder: newBuilder(), columns: [2]int{0, 1}}
	if wrappedList.MatchString(text) { // as Sage and pprint show a long one
		text = strings.ReplaceAll(text, "\n", " ")
	}
	for number, line := range lines(text) {
		records, err := cutLine(number, line)
		if err != nil {
			return File{}, onLine(number, "%w", err)
		}
		if len(l.records) == 0 && len(records) == 0 && saysDirected.MatchString(line) {
			l.directedBy = fmt.Sprintf("line %d says so", number)
		}
		l.records = append(l.records, records...)
	}
	if len(l.records) > 0 {
		if err := l.readStart(); err != nil {
			return File{}, err
		}
	}
	for _, r := range l.records {
		if err := l.add(r); err != nil {
			return File{}, err
		}
	}
	if err := l.checkFirstEdge(); err != nil {
		return File{}, err
	}
	return l.finish()
}

// readStart takes off a first line that is no edge.
func (l *edgeList) readStart() error {
	first := l.records[0]
	switch {
	case strings.EqualFold(strings.Join(first.cells[:min(2, len(first.cells))], " "), "id label"):
		return onLine(first.line, "this is a table of nodes: export the table of edges")
	case l.findColumns(first):
		l.heading, l.records = &first, l.records[1:]
		l.warn("line %d is taken for a heading", first.line)
	case l.isSizeLine(first):
		l.records = l.records[1:]
	case len(first.cells) > 2 && len(first.cells) == len(l.records) && !slices.ContainsFunc(l.records, hasMoreThanBits):
		return onLine(first.line, "this looks like an adjacency matrix: write two names a line, one line for each edge")
	}
	return nil
}

func hasMoreThanBits(r record) bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool { return cell != "0" && cell != "1" })
}

var endHeadings = regexp.MustCompile(`(?i)^(source target|from to|src dst|start end|(node|vertex)_?1 (node|vertex)_?2)$`)

// findColumns reports whether a record is a heading, and notes where the names are under it.
func (l *edgeList) findColumns(heading record) bool {
	const mostColumns = 100 // since every pair is tried
	cells, rest := heading.cells, l.records[1:]
	for from := range cells {
		for to := from + 1; to < min(len(cells), mostColumns); to++ {
			if !endHeadings.MatchString(cells[from]+" "+cells[to]) && !endHeadings.MatchString(cells[to]+" "+cells[from]) {
				continue
			}
			l.columns = [2]int{from, to}
			if isIndexed := len(rest) > 0 && len(rest[0].cells) == len(cells)+1 && hasIndex(rest); isIndexed {
				l.columns = [2]int{from + 1, to + 1}
			}
			return true
		}
	}
	switch {
	case len(cells) < 3 || len(rest) == 0:
		return false
	case cells[0] == "": // pandas gives its index no heading
		l.columns = [2]int{1, 2}
		return true
	}
	return !slices.ContainsFunc(cells, isNumber) && len(rest[0].cells) > 2 && isNumber(rest[0].cells[2])
}

func hasIndex(records []record) bool {
	for i, r := range records {
		if len(r.cells) == 0 || r.cells[0] != strconv.Itoa(i) {
			return false
		}
	}
	return true
}

// isSizeLine reports whether a record gives the numbers of vertices and edges, as contests write them. If so it names
// the vertices. Where it could be an edge as well, it is one, with a warning.
func (l *edgeList) isSizeLine(first record) bool {
	if len(first.cells) != 2 || first.attributes {
		return false
	}
	vertices, verticesErr := strconv.Atoi(first.cells[0])
	edges, edgesErr := strconv.Atoi(first.cells[1])
	rest := l.records[1:]
	lowest, isNumbered := numberedFrom(rest, vertices)
	if verticesErr != nil || edgesErr != nil || !isNumbered || vertices > MaxVertices {
		return false
	}
	couldBeEdge := edges <= vertices+lowest && edges != vertices && len(rest[0].cells) == 2
	switch {
	case len(rest) == edges && !couldBeEdge:
		l.warn("line %d is taken for the numbers of vertices and edges", first.line)
		for v := range vertices {
			l.vertex(strconv.Itoa(lowest + v))
		}
		return true
	case len(rest) == edges || edges > vertices+1:
		l.warn("line %d is read as an edge, but may be the numbers of vertices and edges, of which %d follow; if so, start it with #", first.line, len(rest))
	}
	return false
}

// numberedFrom reports whether some edges are among so many vertices, numbered from 1 or from 0.
func numberedFrom(records []record, vertices int) (lowest int, ok bool) {
	lowest, highest := 1, 0
	for _, r := range records {
		for _, cell := range r.cells[:min(2, len(r.cells))] {
			number, err := strconv.Atoi(cell)
			if err != nil || number < 0 || strconv.Itoa(number) != cell {
				return 0, false
			}
			lowest, highest = min(lowest, number), max(highest, number)
		}
	}
	return lowest, len(records) > 0 && highest < lowest+vertices
}

func (l *edgeList) add(r record) error {
	from, to := l.columns[0], l.columns[1]
	if len(r.cells) <= to || r.cells[from] == "" || r.cells[to] == "" || !l.explainsFurtherCells(r) {
		return onLine(r.line, "%.40q is not an edge: write two names, with a space or a comma between, and at most numbers after them",
			strings.Join(r.cells, " "))
	}
	for column, cell := range r.cells[to+1:] {
		if strings.EqualFold(cell, "directed") && l.heading != nil {
			l.directedBy = cmp.Or(l.directedBy, fmt.Sprintf("line %d says so", r.line))
		}
		r.attributes = r.attributes || l.heading == nil || column > 0 || !strings.HasSuffix(strings.ToLower(cell), "directed")
	}
	const index = 1 // which pandas puts first
	if r.attributes || to > from+1 || from > index {
		l.weightsOn = cmp.Or(l.weightsOn, r.line)
	}
	return l.addEdge(r.line, l.vertex(r.cells[from]), l.vertex(r.cells[to]))
}

// explainsFurtherCells keeps a list of each vertex's neighbours from passing for edges with weights.
func (l *edgeList) explainsFurtherCells(r record) bool {
	if l.heading != nil {
		const index = 1
		return len(r.cells) <= len(l.heading.cells)+min(index, l.columns[0])
	}
	hasOneWeight := len(r.cells) == 3 && isNumber(r.cells[2])
	return len(r.cells) == len(l.records[0].cells) && (len(r.cells) == 2 || hasOneWeight && !l.hasRowPerVertex())
}

// hasRowPerVertex is true of a cycle written as each vertex with its two neighbours, where the third column is no weight.
func (l *edgeList) hasRowPerVertex() bool {
	if len(l.Edges) > 0 { // the first record has been let through
		return false
	}
	neighbours := map[string][]string{}
	for _, r := range l.records {
		if len(r.cells) != 3 || neighbours[r.cells[0]] != nil {
			return false
		}
		neighbours[r.cells[0]] = r.cells[1:]
	}
	return !slices.ContainsFunc(l.records, func(r record) bool { return !slices.Contains(neighbours[r.cells[2]], r.cells[0]) })
}

// checkFirstEdge doubts a first edge that meets no other, since it may be a heading.
func (l *edgeList) checkFirstEdge() error {
	meetsIt := func(edge [2]int) bool { return edge[0] <= 2 }
	if len(l.Names) < 3 || len(l.Edges) < 2 || l.Edges[0] != [2]int{1, 2} || slices.ContainsFunc(l.Edges[1:], meetsIt) {
		return nil
	}
	isWord := func(name string) bool { return strings.ContainsFunc(name, unicode.IsLetter) }
	line := l.records[0].line
	if isWord(l.Names[0]) && isWord(l.Names[1]) && !slices.ContainsFunc(l.Names[2:], isWord) {
		return onLine(line, "%q may be a heading or an edge: start a heading with #", l.Names[0]+" "+l.Names[1])
	}
	l.warn("line %d is an edge that meets no other; if it is a heading, start it with #", line)
	return nil
}
