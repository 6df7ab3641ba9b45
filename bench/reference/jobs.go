package main

import (
	"cmp"
	"fmt"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// The jobs that the README quotes.
const (
	searchJob  = "7x8, reaching every tour"
	sweepJob   = "14x14"
	knightJob  = "closed knight's tours of 10x6"
	residueJob = "18x18 closed, one residue"
)

// A jobMaker writes the peers' input files, and keeps the first error.
type jobMaker struct {
	bench, folder, scratch string
	files                  int
	err                    error
}

func (m *jobMaker) file(text string) string {
	m.files++
	name := filepath.Join(m.scratch, fmt.Sprint("graph", m.files))
	m.err = cmp.Or(m.err, os.WriteFile(name, []byte(text), 0o666))
	return name
}

func (m *jobMaker) peer(name, binary string, args ...string) *program {
	path, err := exec.LookPath(filepath.Join(m.folder, binary))
	m.err = cmp.Or(m.err, err)
	return &program{Name: name, Peer: true, argv: append([]string{path}, args...)}
}

func (m *jobMaker) ours(name, args string) *program {
	return &program{Name: name, argv: append([]string{m.bench, "count"}, strings.Fields(args)...)}
}

func (m *jobMaker) graphOf(piece string, rows, cols int) graph.Graph {
	p, pieceErr := graph.ParsePiece(piece)
	q, err := graph.Moves{Piece: p}.On(tour.Board{Rows: rows, Cols: cols})
	m.err = cmp.Or(m.err, pieceErr, err)
	return q.Graph
}

func (m *jobMaker) gridJobs() []*job {
	tours := func(b tour.Board) *big.Int {
		c, _ := known.Tours(b)
		return c.Tours
	}
	open := withFreeEnd(m.graphOf("wazir", 14, 14), 14)
	lists := m.file(adjacencyLists(open))
	jobs := []*job{
		{Name: searchJob, answer: tours(tour.Board{Rows: 7, Cols: 8}).String(), Programs: []*program{
			m.peer("SSHAM", "ssham", m.file(graphBase(closedUp(withFreeEnd(m.graphOf("wazir", 7, 8), 8))))),
			m.ours("lookahead", "7x8 --strategy lookahead --threads 1"),
			m.ours("lookahead, 2 threads", "7x8 --strategy lookahead --threads 2"),
		}},
		{Name: sweepJob, answer: tours(tour.Board{Rows: 14, Cols: 14}).String(), Programs: []*program{
			m.peer("TdZdd", "ddpaths", "-hamilton", "-count", lists),
			m.peer("TdZdd, 2 threads", "ddpaths", "-p", "-hamilton", "-count", lists),
			m.ours("frontier", "14x14 --threads 1"),
			m.ours("frontier, 2 threads", "14x14 --threads 2"),
		}},
	}
	modulus := new(big.Int).SetUint64(1<<63 - 25) // the largest prime of 63 bits, which is the sweep's first
	for _, side := range []int{16, 18} {
		residue := new(big.Int).Mod(tours(tour.Board{Rows: side, Cols: side, Closed: true}), modulus)
		jobs = append(jobs, &job{Name: fmt.Sprintf("%dx%[1]d closed, one residue", side), answer: residue.String(), Programs: []*program{
			m.peer("FastGridPathCounter", fmt.Sprint("path-counter-", side), modulus.String()),
			m.ours("frontier, with its bounding pass", fmt.Sprint(side, " --closed --threads 1 --shard 1/99")),
		}})
	}
	return jobs
}

func (m *jobMaker) graphJobs() []*job {
	published := func(id string, n int) string {
		listed, _ := known.Lookup(id)
		return listed.Terms[n-listed.First].String()
	}
	swept := func(piece string, rows, cols int, answer string) *job {
		g := m.graphOf(piece, rows, cols)
		return &job{Name: fmt.Sprintf("closed %s's tours of %dx%d", piece, rows, cols), answer: answer, Programs: []*program{
			m.peer("TdZdd", "ddpaths", "-t", "cycle", "-hamilton", "-count", m.file(adjacencyLists(g))),
			m.peer("DYNAHAM", "dynaham", m.file(graphBase(g))),
			m.ours("graph-sweep", fmt.Sprintf("%dx%d --piece %s --closed --threads 1", rows, cols, piece)),
		}}
	}
	return []*job{
		{Name: "closed knight's tours of 6x6, reaching each", answer: published("A175881", 6), Programs: []*program{
			m.peer("SSHAM", "ssham", m.file(graphBase(m.graphOf("knight", 6, 6)))),
			m.ours("graph-bitboard", "6x6 --piece knight --closed --strategy graph-bitboard"),
		}},
		swept("knight", 8, 6, published("A175881", 8)),
		swept("knight", 10, 6, published("A175881", 10)),
		swept("king", 10, 10, published("A140519", 10)),
	}
}

// withFreeEnd turns the tours of a grid into the paths from the first vertex to the last. The start is the last
// cell, which suits a sweep. The first vertex is new, and joined to each cell whose colour lets a tour end there.
func withFreeEnd(grid graph.Graph, cols int) graph.Graph {
	g, cells := graph.Graph{Vertices: grid.Vertices + 1}, grid.Vertices
	colour := func(cell int) int { return (cell/cols + cell%cols) % 2 }
	for _, edge := range grid.Edges {
		g.Edges = append(g.Edges, [2]int{edge[0] + 1, edge[1] + 1})
	}
	for cell := range cells - 1 {
		if colour(cell) == (colour(cells-1)+cells-1)%2 {
			g.Edges = append(g.Edges, [2]int{1, cell + 2})
		}
	}
	return g
}

// closedUp turns those paths into cycles, through one more vertex.
func closedUp(g graph.Graph) graph.Graph {
	g.Edges = append(g.Edges, [2]int{1, g.Vertices + 1}, [2]int{g.Vertices, g.Vertices + 1})
	g.Vertices++
	return g
}

// adjacencyLists has a line for each vertex, with its higher neighbours.
func adjacencyLists(g graph.Graph) string {
	lists := make([][]int, g.Vertices)
	for _, edge := range g.Edges {
		from, to := min(edge[0], edge[1]), max(edge[0], edge[1])
		if from == 1 { // such an edge comes with its other end, which keeps the frontier narrow
			from, to = to, from
		}
		lists[from-1] = append(lists[from-1], to)
	}
	text := ""
	for _, list := range lists {
		slices.Sort(list)
		text += strings.Trim(fmt.Sprint(list), "[]") + "\n"
	}
	return text
}

// graphBase writes the format of the Stanford GraphBase.
func graphBase(g graph.Graph) string {
	first, arcs := slices.Repeat([]string{"0"}, g.Vertices), []string(nil)
	for _, edge := range g.Edges {
		for _, arc := range [2][2]int{edge, {edge[1], edge[0]}} {
			arcs = append(arcs, fmt.Sprintf("V%d,%s,1\n", arc[1]-1, first[arc[0]-1]))
			first[arc[0]-1] = fmt.Sprint("A", len(arcs)-1)
		}
	}
	text := fmt.Sprintf("* GraphBase graph (util_types ZZZZZZZZZZZZZZ,%dV,%dA)\n\"grid\",%[1]d,%[2]d\n* Vertices\n", len(first), len(arcs))
	for vertex, arc := range first {
		text += fmt.Sprintf("\"%d\",%s\n", vertex, arc)
	}
	return text + "* Arcs\n" + strings.Join(arcs, "") + "* Checksum -1\n"
}
