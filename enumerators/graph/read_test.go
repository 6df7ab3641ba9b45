package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// prism writes its nine edges, each in a format. It has three Hamiltonian cycles.
func prism(before, format, after string) string {
	text := before
	for i, edge := range [][2]int{{1, 2}, {2, 3}, {3, 1}, {4, 5}, {5, 6}, {6, 4}, {1, 4}, {2, 5}, {3, 6}} {
		text += strings.NewReplacer("@a", fmt.Sprint(edge[0]), "@b", fmt.Sprint(edge[1]), "@i", fmt.Sprint(i)).Replace(format)
	}
	return text + after
}

const hcpHeading = "NAME : prism\nTYPE : HCP\nDIMENSION : 6\nEDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n"

var prisms = []struct{ name, text, warning string }{
	{"plain.txt", prism("# a prism\n", "@a @b\n", "2 1\n3 2\n1 3\n5 4\n6 5\n4 6\n4 1\n5 2\n6 3\n"), ""},
	{"windows.csv", prism("\ufeff", "\"@a\",\"@b\"\r\n", "\r\n"), ""},
	{"contest.txt", prism("6 9\n", "@a @b\n", ""), "numbers of vertices and edges"},
	{"weighted-contest.txt", prism("6 9\n", "@a @b 7\n", ""), "numbers of vertices and edges"},
	{"networkx.txt", prism("", "@a @b {}\n", ""), ""},
	{"networkx-weights.txt", prism("", "@a @b {'weight': 3}\n", ""), "weights"},
	{"networkx-weighted.txt", prism("", "@a @b 0.5\n", ""), "weights"},
	{"networkx-tuples.txt", prism("", "(0, @a) (0, @b) {}\n", ""), ""},
	{"pandas.csv", prism("source,target\n", "@a,@b\n", ""), "heading"},
	{"pandas-index.csv", prism(",source,target,weight\n", "@i,@a,@b,1.5\n", ""), "weights"},
	{"gephi.csv", prism("Source,Target,Type,Id,Label,Weight\n", "@a,@b,Undirected,@i,,1\n", ""), "weights"},
	{"columns.csv", prism("Weight,Target,Id,Source\n", "1,@b,@i,@a\n", ""), "heading"},
	{"gephi-directed.csv", prism("Source,Target,Type\n", "@a,@b,Directed\n", ""), "looks directed"},
	{"flights.txt", prism("# Directed graph\n", "@a @b\n", ""), "looks directed"},
	{"one-way-back.txt", prism("", "@a @b\n", "2 1\n"), "looks directed"},
	{"sage.txt", prism("[", "(@a, @b, None), ", "]"), ""},
	{"sage-wrapped.txt", prism("[", "(@a, @b, None),\n ", "]"), ""},
	{"loop.txt", prism("", "@a @b\n", "3 3\n"), "loop"},
	{"prism.col", prism("c prism\np edge 6 9\n", "e @a @b\n", ""), ""},
	{"half.col", prism("p edge 6 18\n", "e @a @b\n", ""), "cut short"},
	{"prism.hcp", prism(hcpHeading, " @a  @b\n", "-1\nEOF\n"), ""},
	{"adjacency.hcp", strings.Replace(hcpHeading, "EDGE_LIST", "ADJ_LIST", 1) + "1 2 3 4 -1\n2 3 5 -1\n6 3 4 5 -1\n4 5 -1\n-1\n", ""},
	{"prism.dot", prism("strict graph prism {\n", "  \"@a\" -- @b [color=red];\n", "}\n"), ""},
	{"chains.dot", "graph { 1 -- 2 -- 3 -- 1 -- 4 -- 5 -- 6 -- 4; 2 -- {5}; 3 -- 6 }", ""},
	{"digraph.dot", prism("digraph {\n", "@a -> @b\n", "}"), "looks directed"},
	{"prism.g6", "E{Sw\n", ""},
	{"heading.g6", ">>graph6<<E{Sw\n", ""},
}

func TestEveryFormatGivesThePrism(t *testing.T) {
	for _, file := range prisms {
		for _, name := range []string{file.name, "-"} { // standard input has only the text to go by
			g, warnings, err := graph.Read(strings.NewReader(file.text), name)
			if err != nil || g.Vertices != 6 || len(g.Edges) != 9 {
				t.Errorf("%s as %s: %d vertices and %d edges, %v", file.name, name, g.Vertices, len(g.Edges), err)
				continue
			}
			if got := fastest(t, graph.Query{Graph: g, Closed: true}); got != "3" {
				t.Errorf("%s: %s cycles", file.name, got)
			}
			if said := strings.Join(warnings, "\n"); !strings.Contains(said, file.warning) || file.warning == "" && said != "" {
				t.Errorf("%s: the warnings are %q, want %q", file.name, said, file.warning)
			}
		}
	}
}

func TestBadFilesGetTheirCause(t *testing.T) {
	for _, file := range []struct{ name, text, cause string }{
		{"empty.txt", "\n", "there is no graph"},
		{"three.txt", "a b\na b c\n", "line 2"},
		{"one.txt", "a b\nc\n", "line 2"},
		{"neighbours.txt", "1 2 4\n2 1 3\n3 2 4\n4 1 3\n", "line 1"},
		{"matrix.txt", "0 1 1\n1 0 1\n1 1 0\n", "adjacency matrix"},
		{"nodes.csv", "Id,Label\n1,a\n", "table of nodes"},
		{"title.txt", "My graph\n1 2\n2 3\n", "may be a heading"},
		{"beyond.col", "p edge 2 1\ne 1 3\n", "line 2"},
		{"cut.col", "p edge 4 5\ne 1 2\ne 2 3\n", "states 5 edges"},
		{"huge.col", "p edge 99999999999999999999 0\n", "at most"},
		{"cut.hcp", prism(hcpHeading, "@a @b\n", ""), "cut short"},
		{"cities.hcp", "TYPE : TSP\n", "line 1"},
		{"cut.dot", "graph { a -- b", "not DOT"},
		{"cut.g6", "E{S\n", "line 1"},
		{"two.g6", "C~\nC~\n", "second graph"},
	} {
		if _, _, err := graph.Read(strings.NewReader(file.text), file.name); err == nil || !strings.Contains(err.Error(), file.cause) {
			t.Errorf("%s: got %v, want %q", file.name, err, file.cause)
		}
	}
}

// The first line of each could be the numbers of vertices and edges, and is an edge.
func TestAFirstEdgeIsNotTakenForTheSize(t *testing.T) {
	for text, edges := range map[string]int{"3 2\n1 2\n1 3\n": 3, "4 3\n1 2\n2 3\n1 4\n": 4, "1 2\n2 3\n3 4\n": 3} {
		if g, _, err := graph.Read(strings.NewReader(text), "-"); err != nil || len(g.Edges) != edges {
			t.Errorf("%q: %v, %v", text, g.Edges, err)
		}
	}
}

func TestManyGraphsComeOneByOne(t *testing.T) {
	var counts []string
	for file, err := range graph.ReadAll(strings.NewReader("C~\nDhc\n:Da@_Q_QN\n"), "-", 0) {
		if err != nil {
			t.Fatal(err)
		}
		counts = append(counts, fastest(t, graph.Query{Graph: file.Graph, Closed: true}))
	}
	if got := strings.Join(counts, " "); got != "3 1 12" {
		t.Errorf("K4, C5 and K5 have %s cycles", got)
	}
}

func TestReadingKeepsToTheMemory(t *testing.T) {
	for _, err := range graph.ReadAll(strings.NewReader(strings.Repeat("1 2\n", 100_000)), "-", 4<<20) {
		if err == nil || !strings.Contains(err.Error(), "4 MiB") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAPieceIsKnownByItsName(t *testing.T) {
	for name, want := range map[string]string{"": "824", "knight": "304"} {
		q, err := graph.Moves{Piece: graph.Piece{Name: name}}.On(tour.Board{Rows: 5, Cols: 5})
		if err != nil || fastest(t, q) != want {
			t.Errorf("%q: %v, want %s tours", name, err, want)
		}
	}
	if _, err := (graph.Moves{Piece: graph.Piece{Name: "camel"}}).On(tour.Board{Rows: 5, Cols: 5}); err == nil {
		t.Error("an unknown piece was let through")
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range prisms {
		f.Add(file.text, file.name)
	}
	f.Add(":Da@_Q_QN\n", "-")
	f.Fuzz(func(t *testing.T, text, name string) {
		graphs := 0
		for file, err := range graph.ReadAll(strings.NewReader(text), name, 0) {
			graphs++
			q := graph.Query{Graph: file.Graph, Start: file.Start, End: file.End}
			if err == nil && (q.Validate() != nil || q.Vertices == 0) {
				t.Errorf("%q gave %+v: %v", text, q, q.Validate())
			}
		}
		if graphs == 0 {
			t.Errorf("%q gave neither a graph nor an error", text)
		}
	})
}
