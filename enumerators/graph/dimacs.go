package graph

import (
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/internal/lazy"
)

var problemLine = lazy.Regexp(`(?m)^[ \t]*p[ \t]+(edges?|col)[ \t]+\d+[ \t]+\d+\s*$`)

type dimacsReader struct {
	*builder
	stated, statedOn int // the number of edges, and its line
	listed           int
}

func readDIMACS(text string) (File, error) {
	r := dimacsReader{builder: newBuilder()}
	for number, line := range lines(text) {
		if err := r.read(number, line); err != nil {
			return File{}, err
		}
	}
	// Some files list each edge in both directions, and count either the lines or the edges.
	if r.listed != r.stated && len(r.Edges) != r.stated {
		return File{}, onLine(r.statedOn, "it states %d edges, and the file has %d: if nothing is missing, correct that number", r.stated, r.listed)
	}
	return r.finish()
}

func (r *dimacsReader) read(number int, line string) error {
	words := strings.Fields(line)
	switch kind, operands := words[0], len(words)-1; {
	case line[0] == 'c' || line[0] == '#':
		return nil
	case kind == "p" && r.statedOn == 0 && problemLine().MatchString(line):
		r.Vertices, _ = strconv.Atoi(words[2]) // one too large gives the largest int, which is then refused
		r.stated, _ = strconv.Atoi(words[3])
		r.statedOn = number
		if r.Vertices > MaxVertices {
			return onLine(number, "%w", errTooLarge)
		}
		return nil
	case r.statedOn == 0:
	case kind == "e" && (operands == 2 || operands == 3 && isNumber(words[3])):
		r.listed++
		return r.addNumbered(number, words[1], words[2])
	case kind == "l" && operands == 1:
		length, err := strconv.Atoi(words[1])
		if err != nil || length < 0 || r.MaxLength != NoLimit {
			return onLine(number, "a file has one greatest length, which is a whole number")
		}
		r.MaxLength = length
		return nil
	case kind == "t" && operands == 2:
		start, _ := strconv.Atoi(words[1]) // what is no number is 0
		end, _ := strconv.Atoi(words[2])
		if min(start, end) < 1 || max(start, end) > r.Vertices || r.Start != Anywhere {
			return onLine(number, "a file has one pair of ends, among the vertices 1 to %d", r.Vertices)
		}
		r.Start, r.End = start, end
		return nil
	}
	return onLine(number, "%.40q is not DIMACS, which has one line \"p edge VERTICES EDGES\" and then lines \"e A B\"", line)
}
