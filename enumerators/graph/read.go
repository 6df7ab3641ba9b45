package graph

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/graph/encoding/graph6"

	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/textfile"
)

const maxFile = 64 << 20

// Read reads a graph. The name of the file gives its format: DIMACS for .col and .dimacs, graph6
// for .g6, and otherwise an edge list. Warnings name what was passed over, such as loops.
func Read(r io.Reader, name string) (g Graph, warnings []string, err error) {
	text, err := textfile.Read(r, maxFile)
	if err != nil {
		return Graph{}, nil, err
	}
	reader := &reader{numbers: map[string]int{}, seen: map[[2]int]bool{}}
	readLine := reader.edgeListLine
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case extension == ".g6":
		readLine = reader.graph6Line
	case extension == ".col" || extension == ".dimacs" || problemLine.MatchString(text):
		readLine = reader.dimacsLine
	}
	for line := range strings.Lines(text) {
		reader.line++
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if err := readLine(line); err != nil {
			return Graph{}, nil, fmt.Errorf("line %d: %w", reader.line, err)
		}
		if reader.Vertices > MaxVertices || len(reader.Edges) > MaxEdges {
			return Graph{}, nil, fmt.Errorf("line %d: %w", reader.line, errTooLarge)
		}
	}
	return reader.Graph, reader.warnings(), reader.finish()
}

type reader struct {
	Graph
	line      int
	numbers   map[string]int
	seen      map[[2]int]bool
	loops     []string // their lines
	heading   int      // its line
	firstLine int      // of an edge list's first edge
	// A DIMACS file states its edges, on a line.
	stated, statedOn, listed int
}

func (r *reader) addEdge(a, b int) {
	edge := [2]int{min(a, b), max(a, b)}
	switch {
	case a == b:
		r.loops = append(r.loops, strconv.Itoa(r.line))
	case !r.seen[edge]:
		r.seen[edge], r.Edges = true, append(r.Edges, edge)
	}
}

func (r *reader) warnings() (warnings []string) {
	if r.heading > 0 {
		warnings = append(warnings, fmt.Sprintf("line %d is taken for a heading", r.heading))
	}
	if r.firstEdgeStandsAlone() {
		const doubt = "line %d is an edge that meets no other; if it is a heading, start it with #"
		warnings = append(warnings, fmt.Sprintf(doubt, r.firstLine))
	}
	if len(r.loops) > 0 {
		warnings = append(warnings, human.Line("a loop is ignored, on line "+strings.Join(r.loops, ", ")))
	}
	return warnings
}

func (r *reader) finish() error {
	// Some DIMACS files list each edge in both directions, and count either the lines or the edges.
	isCutShort := r.listed < r.stated && 2*r.listed != r.stated
	switch {
	case r.Vertices == 0:
		return errors.New("there is no graph: write two names a line, one line for each edge")
	case isCutShort:
		return fmt.Errorf("line %d: it states %d edges, and the file has %d", r.statedOn, r.stated, r.listed)
	case r.startsWithWords():
		return fmt.Errorf("line %d: %q may be a heading or an edge: start a heading with #", r.firstLine, r.Names[0]+" "+r.Names[1])
	}
	return nil
}

// startsWithWords reports whether the first edge joins two words that meet no other edge, and all the other names are numbers.
func (r *reader) startsWithWords() bool {
	isWord := func(name string) bool { return strings.ContainsFunc(name, unicode.IsLetter) }
	return r.firstEdgeStandsAlone() && isWord(r.Names[0]) && isWord(r.Names[1]) && !slices.ContainsFunc(r.Names[2:], isWord)
}

func (r *reader) firstEdgeStandsAlone() bool {
	meetsIt := func(edge [2]int) bool { return edge[0] <= 2 }
	return len(r.Names) >= 3 && len(r.Edges) >= 2 && !slices.ContainsFunc(r.Edges[1:], meetsIt)
}

var (
	problemLine = regexp.MustCompile(`(?m)^p[ \t]+(edges?|col)[ \t]+\d+[ \t]+\d+\s*$`)
	heading     = regexp.MustCompile(`(?i)^(source target|from to|src dst|start end|(node|vertex)_?1 (node|vertex)_?2)$`)
	comment     = regexp.MustCompile(`(^|[\s,;])#.*`)
)

func (r *reader) edgeListLine(line string) (err error) {
	line = strings.TrimSuffix(comment.ReplaceAllString(line, ""), " {}") // which NetworkX writes for no attributes
	names, err := textfile.Cells(strings.TrimRight(line, ",; \t"))
	switch {
	case err != nil || len(names) == 0:
		return err
	case len(names) != 2 || slices.Contains(names, ""):
		return fmt.Errorf("%.40q is not an edge: write two names, with a space or a comma between", line)
	case r.Vertices == 0 && r.heading == 0 && heading.MatchString(strings.Join(names, " ")):
		r.heading = r.line
		return nil
	}
	r.firstLine = cmp.Or(r.firstLine, r.line)
	for _, name := range names {
		if r.numbers[name] == 0 {
			r.Vertices++
			r.numbers[name], r.Names = r.Vertices, append(r.Names, name)
		}
	}
	r.addEdge(r.numbers[names[0]], r.numbers[names[1]])
	return nil
}

func (r *reader) dimacsLine(line string) error {
	words := strings.Fields(line)
	if line[0] == 'c' || line[0] == '#' {
		return nil
	}
	if problemLine.MatchString(line) && r.statedOn == 0 {
		r.Vertices, _ = strconv.Atoi(words[2]) // one too large gives the largest int, which is then refused
		r.stated, _ = strconv.Atoi(words[3])
		r.statedOn = r.line
		return nil
	}
	if r.statedOn == 0 || len(words) != 3 || words[0] != "e" {
		return fmt.Errorf("%.40q is not DIMACS, which has one line \"p edge VERTICES EDGES\" and then lines \"e A B\"", line)
	}
	a, _ := strconv.Atoi(words[1])
	b, _ := strconv.Atoi(words[2])
	if min(a, b) < 1 || max(a, b) > r.Vertices {
		return fmt.Errorf("%.40q does not join two of the vertices 1 to %d", line, r.Vertices)
	}
	r.listed++
	r.addEdge(a, b)
	return nil
}

// graph6Line names the vertices from 0, as nauty does.
func (r *reader) graph6Line(line string) error {
	g := graph6.Graph(strings.TrimPrefix(line, ">>graph6<<"))
	switch {
	case g == "":
		return nil
	case r.Vertices > 0:
		return errors.New("a second graph: give each its own file")
	case !graph6.IsValid(g):
		return fmt.Errorf("%.40q is not graph6", line)
	}
	const mostVertices = 2000 // the library reads the whole text for each of them
	r.Vertices = g.Nodes().Len()
	if r.Vertices > mostVertices {
		return fmt.Errorf("graph6 is read up to %d vertices: write an edge list", mostVertices)
	}
	for v := range r.Vertices {
		r.Names = append(r.Names, strconv.Itoa(v))
		for neighbours := g.From(int64(v)); neighbours.Next(); {
			r.addEdge(v+1, int(neighbours.Node().ID())+1)
		}
	}
	return nil
}

// Open reads a graph file, or standard input for -. Its errors name the file.
func Open(argument string) (g Graph, warnings []string, err error) {
	input, name, err := textfile.Open(argument)
	if err != nil {
		return g, nil, err
	}
	defer func() { _ = input.Close() }()
	if g, warnings, err = Read(input, argument); err != nil {
		return Graph{}, nil, fmt.Errorf("%s: %w", name, err)
	}
	return g, warnings, nil
}
