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

const graphML = `<graphml><graph edgedefault="undirected"><node id="1"/><node id="2"/><node id="3"/><node id="4"/><node id="5"/><node id="6"/>`

// cyrillic names the vertices in Windows-1251, in which no name is valid UTF-8.
var cyrillic = strings.NewReplacer("1", "\xe0\xe0", "2", "\xe0\xe1", "3", "\xe0\xe2", "4", "\xe0\xe3", "5", "\xe0\xe4", "6", "\xe0\xe5")

var prisms = []struct {
	name, text string
	isDirected bool
}{
	{"plain.txt", prism("# a prism\n", "@a @b\n", "2 1\n3 2\n1 3\n5 4\n6 5\n4 6\n4 1\n5 2\n6 3\n"), false},
	{"percent.txt", prism("% undirected\n", "@a @b # an edge\n", ""), false},
	{"windows.csv", prism("\ufeff", "\"@a\",\"@b\"\r\n", ",\r\n"), false},
	{"cyrillic.csv", cyrillic.Replace(prism("", "@a,@b\r\n", "")), false},
	{"cities.csv", prism("", "St. Paul @a,St. Paul @b\n", ""), false},
	{"cities.tsv", prism("", "Paul, @a\tPaul, @b\n", ""), false},
	{"hashtags.csv", prism("source,target\n", "\"#@a\",#@b\n", ""), false},
	{"semicolons.csv", prism("von;nach;km\n", "v@a;v@b;1,5\n", ""), false},
	{"coordinates.txt", prism("", "0,@a 0,@b\n", ""), false},
	{"braces.txt", prism("", "{@a,@b}\n", ""), false},
	{"mathematica.txt", prism("{{1, 2}", ", {@a, @b}", "}"), false},
	{"numpy.txt", prism("[", "[@a @b]\n ", "]"), false},
	{"dashes.txt", prism("", "@a -- @b\n", ""), false},
	{"contest.txt", prism("6 9\n", "@a @b\n", ""), false},
	{"weighted-contest.txt", prism("6 9\n", "@a @b 7\n", ""), false},
	{"networkx.txt", prism("", "@a @b {}\n", ""), false},
	{"networkx-weights.txt", prism("", "@a @b {'weight': 3}\n", ""), false},
	{"networkx-weighted.txt", prism("", "@a @b 0.5\n", ""), false},
	{"networkx-tuples.txt", prism("", "(0, @a) (0, @b) {}\n", ""), false},
	{"pandas.csv", prism("source,target\n", "@a,@b\n", ""), false},
	{"pandas-index.csv", prism(",source,target,weight\n", "@i,@a,@b,1.5\n", ""), false},
	{"pandas-printed.txt", prism("source target\n", "@i @a @b\n", ""), false},
	{"gephi.csv", prism("Source,Target,Type,Id,Label,Weight\n", "@a,@b,Undirected,@i,,1\n", ""), false},
	{"columns.csv", prism("Weight,Target,Id,Source\n", "1,@b,@i,@a\n", ""), false},
	{"numbered.csv", prism("edge_id,from_node,to_node\n", "10@i,@a,@b\n", ""), false},
	{"sage.txt", prism("[", "(@a, @b, None), ", "]"), false},
	{"sage-wrapped.txt", prism("[", "('@a', '@b', None),\n ", "]"), false},
	{"loop.txt", prism("", "@a @b\n", "3 3\n"), false},
	{"prism.col", prism("c prism\np edge 6 9\n", "e @a @b\n", ""), false},
	{"prism.hcp", prism(hcpHeading, " @a  @b\n", "-1\nEOF\n"), false},
	{"adjacency.hcp", strings.Replace(hcpHeading, "EDGE_LIST", "ADJ_LIST", 1) + "1 2 3 4 -1\n2 3 5 -1\n6 3 4 5 -1\n4 5 -1\n-1\n", false},
	{"prism.dot", prism("strict graph prism {\n", "  \"@a\" -- @b [color=red];\n", "}\n"), false},
	{"latin.dot", cyrillic.Replace(prism("graph {\n", "\"@a\" -- @b\n", "}\n")), false},
	{"chains.dot", "graph { 1 -- 2 -- 3 -- 1 -- 4 -- 5 -- 6 -- 4; 2 -- {5}; 3 -- 6 }", false},
	{"prism.graphml", prism(graphML, `<edge source="@a" target="@b"/>`, "</graph></graphml>"), false},
	{"prism.mtx", prism("%%MatrixMarket matrix coordinate pattern symmetric\n% a prism\n6 6 9\n", "@a @b\n", ""), false},
	{"general.mtx", prism("%%MatrixMarket matrix coordinate real general\n6 6 18\n", "@a @b 1.5\n@b @a 1.5\n", ""), false},
	{"prism.g6", "E{Sw\n", false},
	{"heading.g6", ">>graph6<<E{Sw\n", false},
	{"arrows.txt", prism("", "@a -> @b\n", ""), true},
	{"gephi-directed.csv", prism("Source,Target,Type\n", "@a,@b,Directed\n", ""), true},
	{"flights.txt", prism("# Directed graph\n", "@a @b\n", ""), true},
	{"one-way-back.txt", prism("", "@a @b\n", "2 1\n"), true},
	{"digraph.dot", prism("digraph {\n", "@a -> @b\n", "}"), true},
	{"directed.graphml", prism(graphML, `<edge source="@a" target="@b" directed="true"/>`, "</graph></graphml>"), true},
	{"directed.mtx", prism("%%MatrixMarket matrix coordinate pattern general\n6 6 9\n", "@a @b\n", ""), true},
}

// read returns the last graph of a text.
func read(text, name string) (file graph.File, err error) {
	for file, err = range graph.ReadAll(strings.NewReader(text), name, 0) {
		if err != nil {
			break
		}
	}
	return file, err
}

func TestEveryFormatGivesThePrism(t *testing.T) {
	for _, test := range prisms {
		for _, name := range []string{test.name, "-"} { // standard input has only the text to go by
			file, err := read(test.text, name)
			if err != nil || file.Vertices != 6 || len(file.Edges) != 9 || (file.DirectedBy != "") != test.isDirected {
				t.Errorf("%s as %s: %+v, %v", test.name, name, file, err)
				continue
			}
			if got := fastest(t, graph.Query{Graph: file.Graph, Closed: true}); got != "3" {
				t.Errorf("%s: %s cycles", test.name, got)
			}
		}
	}
}

func TestANameIsItsBytes(t *testing.T) {
	for name, text := range map[string]string{"a.csv": "\xe9t\xe9,hiver\n", "a.dot": "graph { \xe9t\xe9 -- hiver }"} {
		if file, err := read(text, name); err != nil || file.Name(1) != "\xe9t\xe9" {
			t.Errorf("%s: %q, %v", name, file.Names, err)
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
		{"half.col", prism("p edge 6 18\n", "e @a @b\n", ""), "states 18 edges"},
		{"fixed.hcp", prism(hcpHeading, "@a @b\n", "-1\nFIXED_EDGES :\n1 2\n-1\n"), "FIXED_EDGES"},
		{"floats.csv", prism("", "@a,@b.0\n", ""), "one vertex or two"},
		{"case.csv", "Rome,Oslo\nOslo,rome\n", "one vertex or two"},
		{"accents.csv", "Z\u00fcrich,Oslo\nOslo,Zu\u0308rich\n", "one vertex or two"},
		{"zeros.csv", prism("", "@a,0@b\n", ""), "one vertex or two"},
		{"tuples.txt", prism("", "(0,@a) (0, @b)\n", ""), "one vertex or two"},
		{"hashtags.csv", "source,target\n#py,go\ngo,c\n", "a comment or an edge"},
		{"numbered.csv", prism("", "10@i,@a,@b\n", ""), "a weight or a name"},
		{"size.txt", "3 2\n1 2\n1 3\n", "an edge, or the numbers of vertices and edges"},
		{"cut-contest.txt", prism("6 12\n", "@a @b\n", ""), "an edge, or the numbers of vertices and edges"},
		{"german.csv", prism("von,nach\n", "v@a,v@b\n", ""), "may be a heading"},
		{"caves.txt", "start end\nstart a\na end\n", "both in the heading and a name"},
		{"two-ways.txt", "a,x b,1\na,x c,2\n", "parted by commas or by spaces"},
		{"mixed.txt", "1,2 0.5\n2,3 0.5\n", "line 1"},
		{"joined.csv", "1,2\n\ufeff2,3\n", "byte-order mark"},
		{"a.gml", "graph [\n node [ id 1 ]\n]", "GML is not read"},
		{"-", "Creator \"x\"\ngraph\n[\n node [ id 1 ]\n]", "GML is not read"},
		{"stray.graphml", graphML + `<edge source="1" target="7"/></graph></graphml>`, "two of its nodes"},
		{"cut.graphml", graphML, "not GraphML"},
		{"cut.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 3\n2 1\n", "states 3 entries"},
		{"wide.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 3 1\n2 1\n", "square"},
		{"zero.mtx", "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 0\n", "an edge or none"},
	} {
		if _, err := read(file.text, file.name); err == nil || !strings.Contains(err.Error(), file.cause) {
			t.Errorf("%s: got %v, want %q", file.name, err, file.cause)
		}
	}
}

func TestAFirstEdgeIsNotTakenForTheSize(t *testing.T) {
	for text, edges := range map[string]int{"source target\n3 2\n1 2\n1 3\n": 3, "4 1\n1 2\n2 3\n3 4\n": 4, "1 2\n2 3\n3 4\n": 3} {
		if g, err := read(text, "-"); err != nil || len(g.Edges) != edges {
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
