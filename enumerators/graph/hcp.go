package graph

import (
	"errors"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/internal/lazy"
)

var hcpSignature = lazy.Regexp(`(?m)^[ \t]*(EDGE_DATA_SECTION[ \t:]*|TYPE[ \t]*:[ \t]*(HCP|A?TSP)[ \t]*)$`)

// An hcpReader reads TSPLIB's Hamiltonian cycle problems: some "KEY : VALUE" lines, and then numbers.
type hcpReader struct {
	*builder
	adjacency bool // each vertex comes with all its neighbours and a -1; otherwise edges come in pairs
	inData    bool
	ended     bool
	from      string // the vertex that the next number is joined to
}

func readHCP(text string) (File, error) {
	r := hcpReader{builder: newBuilder()}
	last := 0
	for number, line := range lines(text) {
		if strings.HasPrefix(line, "FIXED_EDGES") {
			return File{}, onLine(number, "FIXED_EDGES asks for the cycles through certain edges, which cannot be counted: delete that section to count all")
		}
		read := r.readKey
		if r.inData {
			read = r.readData
		}
		if err := read(number, line); err != nil {
			return File{}, err
		}
		last = number
	}
	switch {
	case !r.inData:
		return File{}, errors.New("it has no EDGE_DATA_SECTION")
	case !r.ended || r.from != "":
		return File{}, onLine(last, "the edges do not end with -1, so the file seems to be cut short")
	}
	return r.finish()
}

func (r *hcpReader) readKey(number int, line string) error {
	key, value, _ := strings.Cut(line, ":")
	switch key, value = strings.TrimSpace(key), strings.TrimSpace(value); {
	case key == "NAME" || key == "COMMENT" || key == "TYPE" && value == "HCP":
	case key == "DIMENSION":
		if r.Vertices, _ = strconv.Atoi(value); r.Vertices < 1 || r.Vertices > MaxVertices {
			return onLine(number, "DIMENSION must be from 1 to %d", MaxVertices)
		}
	case key == "EDGE_DATA_FORMAT" && (value == "EDGE_LIST" || value == "ADJ_LIST"):
		r.adjacency = value == "ADJ_LIST"
	case key == "EDGE_DATA_SECTION" && r.Vertices > 0:
		r.inData = true
	default:
		return onLine(number, "%.40q is not part of a TSPLIB file of TYPE HCP, with a DIMENSION and then an EDGE_DATA_SECTION", line)
	}
	return nil
}

func (r *hcpReader) readData(number int, line string) error {
	for word := range strings.FieldsSeq(line) {
		switch {
		case word == "EOF" || word == "-1" && r.from == "":
			r.ended = true
		case r.ended:
			return onLine(number, "%.40q follows the edges, and only EOF may", line)
		case word == "-1" && r.adjacency:
			r.from = ""
		case r.from == "":
			r.from = word
		default:
			if err := r.addNumbered(number, r.from, word); err != nil {
				return err
			}
			if !r.adjacency {
				r.from = ""
			}
		}
	}
	return nil
}
