package recurrence

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tourbench/tourbench/internal/lazy"
)

// What programs print round their numbers.
var (
	// The labels of an OEIS entry's terms, of its stripped file, and of the output of PARI, Mathematica and IPython.
	label = lazy.Regexp(`^\s*(%[STU]\s+A\d{6}\s|A\d{6}\s*,|%\d+\s*=|Out\s*\[\d+\]\s*[=:])`)
	// R starts each line with the index of its first value.
	rIndex     = lazy.Regexp(`^\s*\[(\d+)\]\s+["\d-]`)
	oeisField  = lazy.Regexp(`^\s*%[A-RYZa-z]\s+A\d{6}\b`)
	oeisOffset = lazy.Regexp(`^\s*%O\s+A\d{6}\s+(-?\d{1,9})`)
	// A spreadsheet's error, such as #N/A or #DIV/0!, looks like a comment, and a missing value like a heading.
	missingValue = lazy.Regexp(`^(#(N/[ABD]|NV|[\p{Lu}/0_]+[!?])|NaN|nan|NA|N/A|-?[Ii]nf|None|NULL|null|Err:\d+)$`)
	emptyCell    = lazy.Regexp(`\d"?\s*[,;]\s*[,;][\s,;"]*-?\d|""`)
	spacedGroups = lazy.Regexp(`^-?\d{1,3}( \d{3})*$`)
	leadingZero  = lazy.Regexp(`\d[\pZ]0\d\d\b`)
)

// logicalLines yields each line with its number. A line that ends in a backslash, as Mathematica's do, goes on in the next.
func logicalLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var joined strings.Builder
		number, began := 0, 1
		for line := range strings.Lines(text + "\n") {
			number++
			line = strings.Map(plainSpace, line)
			part, goesOn := strings.CutSuffix(strings.TrimRightFunc(line, unicode.IsSpace), `\`)
			joined.WriteString(part)
			if goesOn && !strings.Contains(part, "#") {
				continue
			}
			if !yield(began, joined.String()) {
				return
			}
			joined.Reset()
			began = number + 1
		}
		yield(began, joined.String())
	}
}

func plainSpace(r rune) rune {
	if unicode.Is(unicode.Zs, r) {
		return ' '
	}
	return r
}

// withoutLabel blanks a program's label, so that columns keep their numbers. R's must be the index of the next term.
func withoutLabel(line string, termsSoFar int) (string, error) {
	length := len(label().FindString(line))
	if match := rIndex().FindStringSubmatch(line); match != nil {
		if match[1] != strconv.Itoa(termsSoFar+1) {
			return "", fmt.Errorf("the index [%s] does not follow the %d terms before it", match[1], termsSoFar)
		}
		length = len(match[0]) - 1
	}
	return strings.Repeat(" ", length) + line[length:], nil
}

// withoutComment cuts a line at its #, unless a term is missing from it.
func withoutComment(line string) (string, error) {
	for field := range strings.FieldsFuncSeq(line, isSeparator) {
		if missingValue().MatchString(field) {
			before, _, _ := strings.Cut(line, field)
			column := utf8.RuneCountInString(before) + 1
			return "", fmt.Errorf("column %d: %q stands where a term is missing", column, field)
		}
		if strings.Contains(field, "#") {
			break
		}
	}
	line, _, _ = strings.Cut(line, "#")
	return line, nil
}

// checkCells refuses what would shift every later term.
func checkCells(line string) error {
	if at := emptyCell().FindStringIndex(line); at != nil {
		return fmt.Errorf("column %d: a cell is empty, so a term is missing", utf8.RuneCountInString(line[:at[0]])+2)
	}
	if at := leadingZero().FindStringIndex(line); at != nil {
		return fmt.Errorf("column %d: %w", utf8.RuneCountInString(line[:at[0]])+1, errThousands(line[at[0]:at[1]]))
	}
	return nil
}

func errThousands(example string) error {
	return fmt.Errorf("%.24q may be one number or several: write numbers without thousands separators", example)
}

// A spaceUse tells a space between terms from one that may group the digits of a term, as in "680, 1 368".
type spaceUse struct {
	cells, others int // others cannot be a number in groups of three digits
	example       string
	line          int
}

func (s *spaceUse) observe(line string, number int) {
	for cell := range strings.FieldsFuncSeq(line, func(r rune) bool { return r != ' ' && isSeparator(r) }) {
		cell = strings.TrimSpace(cell)
		switch {
		case cell == "":
			continue
		case !spacedGroups().MatchString(cell):
			s.others++
		case strings.Contains(cell, " ") && s.example == "":
			s.example, s.line = cell, number
		}
		s.cells++
	}
}

func (s *spaceUse) ambiguity() error {
	if s.example != "" && s.others == 0 && s.cells >= 3 {
		return fmt.Errorf("line %d: %w", s.line, errThousands(s.example))
	}
	return nil
}

// A commaUse tells a comma between terms from one that may group the digits of a term.
type commaUse struct {
	plain, separating int
	example           string
	line              int
}

func (c *commaUse) observe(line string, number int) {
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r != ',' && isSeparator(r) }) {
		switch word = strings.Trim(word, ","); {
		case word == "":
		case !strings.Contains(word, ","):
			c.plain++
		case !grouped().MatchString(word):
			c.separating++
		case c.example == "":
			c.example, c.line = word, number
		}
	}
}

func (c *commaUse) ambiguity() error {
	if c.example != "" && c.plain > 0 && c.separating == 0 {
		return fmt.Errorf("line %d: %w", c.line, errThousands(c.example))
	}
	return nil
}
