package textfile

import (
	"encoding/csv"
	"errors"
	"strings"
)

// Cells splits a line as CSV if it has a comma or a semicolon, and otherwise at its spaces. Quotes keep a cell together.
func Cells(line string) ([]string, error) {
	reader := csv.NewReader(strings.NewReader(line))
	switch {
	case strings.Contains(line, ";"):
		reader.Comma = ';'
	case strings.Contains(line, ","):
	case strings.Contains(line, `"`):
		reader = csv.NewReader(strings.NewReader(strings.Join(strings.Fields(line), " ")))
		reader.Comma = ' '
	default:
		return strings.Fields(line), nil
	}
	reader.TrimLeadingSpace = true
	cells, err := reader.Read()
	if err != nil {
		return nil, errors.New("its quotes do not pair up")
	}
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells, nil
}
