package tour

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tourbench/tourbench/internal/textfile"
)

// maxBoardFile leaves room for the largest board in UTF-16, with separators.
const maxBoardFile = 16 << 20

var sizePattern = regexp.MustCompile(`^\s*(-?\d+)\s*(?:[xX×*]\s*(-?\d+)\s*)?$`)

// ErrNotSize is wrapped by ParseSize when the text does not look like a size at all.
var ErrNotSize = errors.New("write ROWSxCOLS, such as 7x7")

// ParseSize reads ROWSxCOLS. It also takes 7X7, 7×7, 7*7, and 7 for a square.
func ParseSize(text string) (Board, error) {
	match := sizePattern.FindStringSubmatch(text)
	if match == nil {
		return Board{}, fmt.Errorf("%q is not a board size: %w", text, ErrNotSize)
	}
	if match[2] == "" {
		match[2] = match[1]
	}
	rows, rowsErr := strconv.Atoi(match[1])
	cols, colsErr := strconv.Atoi(match[2])
	if rowsErr != nil || colsErr != nil {
		return Board{}, fmt.Errorf("%sx%s is too large: a board has at most %d cells", match[1], match[2], maxCells)
	}
	b := Board{Rows: rows, Cols: cols}
	return b, b.Validate()
}

// ReadBoard reads a board file, which has a line a row: . is free, # a hole, S the start and E a
// fixed end. Case, separators between cells, blank lines around the board and the encoding do
// not matter, and cells may be quoted, as in CSV. An empty cell is refused.
// The caller may still set Start or Closed, so the board is not validated.
func ReadBoard(r io.Reader) (Board, error) {
	text, err := textfile.Read(r, maxBoardFile)
	if err != nil {
		return Board{}, err
	}
	var b Board
	var first rowShape
	number, gap := 0, 0
	for line := range strings.Lines(text) {
		number++
		cols, column, err := b.readRow(line)
		if err == nil && cols > 0 {
			if empty, shapeErr := first.check(line); shapeErr != nil {
				column, err = empty, shapeErr
			}
		}
		switch {
		case err != nil:
		case cols == 0:
			if b.Rows > 0 && gap == 0 {
				gap = number
			}
			continue
		case gap > 0:
			number, column, err = gap, 1, errors.New("a blank line inside the board")
		case b.Rows > 0 && cols < b.Cols:
			err = fmt.Errorf("this row has %d cells and the first has %d", cols, b.Cols)
		case b.Rows+1 > maxCells/cols:
			err = fmt.Errorf("a board has at most %d cells", maxCells)
		}
		if err != nil {
			return Board{}, fmt.Errorf("line %d, column %d: %w", number, column, err)
		}
		b.Rows, b.Cols = b.Rows+1, cols
	}
	if b.Rows == 0 {
		return Board{}, errors.New("there is no board: write a line a row, with . for a cell and # for a hole")
	}
	return b, nil
}

// A rowShape is how many fields a row has between its separators, and how many empty ones come first.
type rowShape struct{ fields, indent int }

// check finds the column of an empty cell, such as a spreadsheet saves. One stray separator at an end of a row
// is none, unless it shifts the row against the first. The first row that it sees sets the shape.
func (first *rowShape) check(line string) (column int, _ error) {
	line = strings.TrimSuffix(line, "\n")
	isTabbed := !strings.ContainsAny(line, ",;")
	if isTabbed {
		line = strings.ReplaceAll(line, "\t", ",")
	}
	fields, err := textfile.Cells(line)
	if err != nil {
		return 1, err
	}
	isMark := func(field string) bool { return field != "" }
	shape := rowShape{len(fields), max(0, slices.IndexFunc(fields, isMark))}
	if first.fields == 0 {
		*first = shape
	}
	marks, trailing := fields[shape.indent:], 0
	for len(marks) > 0 && marks[len(marks)-1] == "" {
		marks, trailing = marks[:len(marks)-1], trailing+1
	}
	switch {
	case slices.Contains(marks, ""):
		column = shape.indent + slices.Index(marks, "") + 1
	case shape.fields == first.fields && shape.indent != first.indent:
		column = min(shape.indent, first.indent) + 1
	case !isTabbed && (shape.indent > 1 || len(marks) == 1 && shape.indent > 0):
		column = 1
	case !isTabbed && (trailing > 1 || len(marks) == 1 && trailing > 0):
		column = shape.indent + len(marks) + 1
	default:
		return 0, nil
	}
	return column, errors.New("this cell is empty: write . for a free cell, or # for a hole")
}

// readRow adds the marks of the next row to b. It returns the cells in it, and the column of the text where it stopped.
func (b *Board) readRow(line string) (cols, column int, err error) {
	for _, mark := range strings.TrimRightFunc(line, unicode.IsSpace) {
		column++
		if unicode.IsSpace(mark) || strings.ContainsRune(`,;"`, mark) {
			continue
		}
		cols++
		cell := Cell{b.Rows + 1, cols}
		switch mark {
		case '.':
		case '#':
			b.Holes = append(b.Holes, cell)
		case 'S', 's':
			if b.Start != (Cell{}) {
				return 0, column, fmt.Errorf("a second start; the first is at %v", b.Start)
			}
			b.Start = cell
		case 'E', 'e':
			if b.End != (Cell{}) {
				return 0, column, fmt.Errorf("a second end; the first is at %v", b.End)
			}
			b.End = cell
		default:
			return 0, column, fmt.Errorf("%q is not a cell: use . (free), # (hole), S (start) or E (end)", mark)
		}
		if b.Rows > 0 && cols > b.Cols {
			return 0, column, fmt.Errorf("this row has more than the %d cells of the first", b.Cols)
		}
	}
	return cols, column + 1, nil
}

// OpenBoard takes a size, the name of a board file, or - for standard input.
func OpenBoard(argument string) (Board, error) {
	b, err := ParseSize(argument)
	if !errors.Is(err, ErrNotSize) {
		return b, err
	}
	input, name, err := textfile.Open(argument)
	if errors.Is(err, fs.ErrNotExist) {
		return b, fmt.Errorf("%q is neither a board size, such as 7x7, nor a file", argument)
	}
	if err != nil {
		return b, err
	}
	defer func() { _ = input.Close() }()
	if b, err = ReadBoard(input); err != nil {
		return b, fmt.Errorf("%s: %w", name, err)
	}
	return b, nil
}
