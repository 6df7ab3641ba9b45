package graph

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"math/bits"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/internal/lazy"
)

// graph6 and sparse6 are nauty's formats, with a graph a line. Each character carries six bits, the highest first.
// No edge list has a first line that is a single such word.
var graph6Signature = lazy.Regexp(`\A\s*(>>(graph|sparse|digraph)6<<|[:&]?[?-~]+[ \t]*([\r\n]\s*[:;&]?[?-~]+[ \t]*([\r\n]|\z)|\s*\z))`)

// readGraph6 yields each graph as its line arrives, so a stream may be of any length.
func readGraph6(r io.Reader) iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		scanner := bufio.NewScanner(r)
		scanner.Buffer(nil, maxFile)
		graphs := 0
		for number := 1; scanner.Scan(); number++ {
			for line := range strings.FieldsFuncSeq(scanner.Text(), func(c rune) bool { return c == '\r' }) {
				line = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(line), ">>graph6<<"), ">>sparse6<<")
				if line == "" {
					continue
				}
				graphs++
				file, err := readGraph6Line(number, line)
				if !yield(file, err) || err != nil {
					return
				}
			}
		}
		switch {
		case scanner.Err() != nil:
			yield(File{}, scanner.Err())
		case graphs == 0:
			yield(File{}, errors.New("there is no graph"))
		}
	}
}

// sixBits reads the characters of a line.
type sixBits struct {
	text string
	at   int // in bits
}

func (s *sixBits) left() int { return 6*len(s.text) - s.at }

func (s *sixBits) take(n int) (value int64) {
	for ; n > 0; n, s.at = n-1, s.at+1 {
		value = value<<1 | int64(s.text[s.at/6]-'?')>>(5-s.at%6)&1
	}
	return value
}

// size reads the number of vertices, which takes 6, 18 or 36 bits after none, one or two tildes. It is -1 if the text is too short.
func (s *sixBits) size() int64 {
	tildes := min(2, len(s.text)-len(strings.TrimLeft(s.text, "~")))
	s.at = 6 * tildes
	if width := [3]int{6, 18, 36}[tildes]; s.left() >= width {
		return s.take(width)
	}
	return -1
}

// readGraph6Line names the vertices from 0, as nauty does.
func readGraph6Line(number int, line string) (File, error) {
	if line[0] == '&' || line[0] == ';' || strings.HasPrefix(line, ">>digraph6") {
		return File{}, onLine(number, "digraph6 and incremental sparse6 are not read: nauty's underlyingg and copyg turn them into graph6")
	}
	text, isSparse := strings.CutPrefix(line, ":")
	s, vertices := &sixBits{text: text}, int64(-1)
	if !strings.ContainsFunc(text, func(r rune) bool { return r < '?' || r > '~' }) {
		vertices = s.size()
	}
	pairs := vertices * (vertices - 1) / 2
	switch {
	case vertices > MaxVertices:
		return File{}, onLine(number, "%w", errTooLarge)
	case vertices < 1 || !isSparse && int64(s.left()) != (pairs+5)/6*6:
		return File{}, onLine(number, "%.40q is not graph6 or sparse6, nor an edge of two names", line)
	}
	b := newBuilder()
	for v := range int(vertices) {
		b.Names = append(b.Names, strconv.Itoa(v))
	}
	b.Vertices = len(b.Names)
	edges := s.denseEdges
	if isSparse {
		edges = s.sparseEdges
	}
	for from, to := range edges(b.Vertices) {
		if err := b.addEdge(number, from+1, to+1); err != nil {
			return File{}, err
		}
	}
	return b.finish()
}

// denseEdges reads the upper triangle of the adjacency matrix, column by column.
func (s *sixBits) denseEdges(vertices int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for to := range vertices {
			for from := range to {
				if s.take(1) == 1 && !yield(from, to) {
					return
				}
			}
		}
	}
}

// sparseEdges reads pairs: a bit that moves on to the next vertex, and a vertex to jump to or to join it to.
func (s *sixBits) sparseEdges(vertices int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		width := bits.Len(uint(vertices - 1))
		for current := 0; s.left() > width; {
			current += int(s.take(1))
			other := int(s.take(width))
			switch {
			case current >= vertices || other >= vertices: // the padding
				return
			case other > current:
				current = other
			case !yield(other, current):
				return
			}
		}
	}
}
