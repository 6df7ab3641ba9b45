package graph

import (
	"errors"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/internal/lazy"
)

var (
	matrixMarketSignature = lazy.Regexp(`(?i)\A\s*%+MatrixMarket`)
	matrixMarketBanner    = lazy.Regexp(`(?i)^%+MatrixMarket\s+matrix\s+coordinate\s+(pattern|integer|real)\s+(general|symmetric|skew-symmetric)$`)
)

// A matrixReader reads a sparse adjacency matrix: a banner, a line "ROWS COLUMNS ENTRIES", and an entry a line.
type matrixReader struct {
	*builder
	cellsPerEntry    int // 0 until the banner is read
	stated, statedOn int // the number of entries, and its line
	listed           int
}

func readMatrixMarket(text string) (File, error) {
	r := matrixReader{builder: newBuilder()}
	for number, line := range lines(text) {
		var err error
		switch {
		case r.cellsPerEntry == 0:
			err = r.readBanner(number, line)
		case line[0] == '%':
		case r.statedOn == 0:
			err = r.readSize(number, line)
		default:
			err = r.readEntry(number, line)
		}
		if err != nil {
			return File{}, err
		}
	}
	if r.listed != r.stated {
		return File{}, onLine(r.statedOn, "it states %d entries, and the file has %d", r.stated, r.listed)
	}
	return r.finish()
}

func (r *matrixReader) readBanner(number int, line string) error {
	match := matrixMarketBanner().FindStringSubmatch(line)
	if match == nil {
		return onLine(number, "%.60q is not the banner of a sparse, real matrix, such as \"%%%%MatrixMarket matrix coordinate pattern symmetric\"", line)
	}
	r.cellsPerEntry = 3
	if strings.EqualFold(match[1], "pattern") {
		r.cellsPerEntry = 2
	}
	if strings.EqualFold(match[2], "general") {
		r.directedBy = "its matrix is not symmetric"
	}
	return nil
}

func (r *matrixReader) readSize(number int, line string) error {
	words := strings.Fields(line)
	if len(words) != 3 || words[0] != words[1] {
		return onLine(number, "%.40q is not the size of a square matrix, as ROWS COLUMNS ENTRIES", line)
	}
	var verticesErr, statedErr error
	r.Vertices, verticesErr = strconv.Atoi(words[0])
	r.stated, statedErr = strconv.Atoi(words[2])
	r.statedOn = number
	if errors.Join(verticesErr, statedErr) != nil || r.Vertices < 1 || r.Vertices > MaxVertices {
		return onLine(number, "the matrix must have from 1 to %d rows, and a whole number of entries", MaxVertices)
	}
	return nil
}

func (r *matrixReader) readEntry(number int, line string) error {
	words := strings.Fields(line)
	if len(words) != r.cellsPerEntry {
		return onLine(number, "%.40q is not an entry of %d numbers", line, r.cellsPerEntry)
	}
	value, err := strconv.ParseFloat(words[len(words)-1], 64)
	isLoop := words[0] == words[1]
	if err != nil || value == 0 && !isLoop {
		return onLine(number, "%.40q may be an edge or none: give it a value other than 0, or delete it", line)
	}
	r.listed++
	return r.addNumbered(number, words[0], words[1])
}
