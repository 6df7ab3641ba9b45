package recurrence

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tourbench/tourbench/internal/textfile"
)

const (
	maxTermFile = 128 << 20
	maxTerms    = 20_000
	maxDigits   = 100_000
)

var (
	wholeNumber = regexp.MustCompile(`^([-+]?\d+)(?:\.0{0,2})?$`) // 1.000 may be a thousand
	grouped     = regexp.MustCompile(`^-?\d{1,3}(,\d{3})+$`)
	spelling    = strings.NewReplacer("−", "-", "…", "...")
)

// A termLine is the numbers on one line of the text.
type termLine struct {
	number int
	values []*big.Int
}

// ReadTerms reads a b-file, which has an index and a value a line, or a list of whole numbers. It
// returns the terms and the index of the first, which for a list is 1. Spaces, commas, semicolons,
// brackets and quotes separate numbers. Comments after #, and headings above the numbers, are passed over.
func ReadTerms(r io.Reader) (terms []*big.Int, first int, err error) {
	text, err := textfile.Read(r, maxTermFile)
	if err != nil {
		return nil, 0, err
	}
	var lines []termLine
	var commas commaUse
	number, total := 0, 0
	// Dots may stand for further terms at the end, but not for missing ones before it.
	text = strings.TrimSuffix(strings.TrimRightFunc(spelling.Replace(text), isSeparator), "...")
	for line := range strings.Lines(text) {
		number++
		line, _, _ = strings.Cut(line, "#")
		if start, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(line, isSeparator)); len(lines) == 0 && unicode.IsLetter(start) && isHeading(line) {
			continue
		}
		values, err := readNumbers(line)
		if err != nil {
			return nil, 0, fmt.Errorf("line %d, %w", number, err)
		}
		if total += len(values); total > 2*maxTerms {
			return nil, 0, errTooMany
		}
		if commas.observe(line, number); len(values) > 0 {
			lines = append(lines, termLine{number, values})
		}
	}
	if err := commas.ambiguity(); err != nil {
		return nil, 0, err
	}
	if terms, first, err = arrange(lines); len(terms) > maxTerms {
		return nil, 0, errTooMany
	}
	return terms, first, err
}

var errTooMany = fmt.Errorf("there are more than %d terms: give only the first ones", maxTerms)

func isSeparator(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;[]{}()"`, r) }

// isHeading reports whether a line that starts with a letter is only words. One that ends in a
// number, or has two in a row, may hold terms, and passing it over would lose them.
func isHeading(line string) bool {
	run := 0
	for field := range strings.FieldsFuncSeq(line, isSeparator) {
		if run++; !wholeNumber.MatchString(field) {
			run = 0
		}
		if run >= 2 {
			return false
		}
	}
	return run == 0
}

func readNumbers(line string) ([]*big.Int, error) {
	var values []*big.Int
	offset := 0
	for field := range strings.FieldsFuncSeq(line, isSeparator) {
		offset += strings.Index(line[offset:], field)
		if len(values) > 2*maxTerms {
			break
		}
		match := wholeNumber.FindStringSubmatch(field)
		if match == nil || len(field) > maxDigits {
			fault := "is not a whole number written out in full; start a comment with #"
			if match != nil {
				fault = fmt.Sprintf("has more than %d digits", maxDigits)
			}
			return nil, fmt.Errorf("column %d: %.24q %s", utf8.RuneCountInString(line[:offset])+1, field, fault)
		}
		value, _ := new(big.Int).SetString(match[1], 10)
		values = append(values, value)
		offset += len(field)
	}
	return values, nil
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
		case !grouped.MatchString(word):
			c.separating++
		case c.example == "":
			c.example, c.line = word, number
		}
	}
}

func (c *commaUse) ambiguity() error {
	if c.example != "" && c.plain > 0 && c.separating == 0 {
		return fmt.Errorf("line %d: %.24q may be one number or several: write numbers without thousands separators", c.line, c.example)
	}
	return nil
}

// arrange takes lines for a b-file if most of them are pairs whose first numbers count up.
func arrange(lines []termLine) (terms []*big.Int, first int, err error) {
	if len(lines) == 0 {
		return nil, 0, errors.New("there are no terms: give a b-file or a list of whole numbers")
	}
	follows := func(i int) bool {
		step := new(big.Int).Sub(lines[i].values[0], lines[i-1].values[0])
		return step.IsInt64() && step.Int64() == 1
	}
	pairs, counting := 0, 0
	for i, line := range lines {
		if len(line.values) == 2 {
			pairs++
		}
		if i > 0 && len(line.values) >= 2 && follows(i) {
			counting++
		}
	}
	if 2*counting < len(lines) && (pairs < len(lines) || len(lines) < 3) {
		for _, line := range lines {
			terms = append(terms, line.values...)
		}
		return terms, 1, nil
	}
	for i, line := range lines {
		switch index := line.values[0]; {
		case len(line.values) != 2:
			return nil, 0, fmt.Errorf("line %d: a line of a b-file has an index and a value, and this one has %d numbers", line.number, len(line.values))
		case index.BitLen() > 30:
			return nil, 0, fmt.Errorf("line %d: the index is too large", line.number)
		case i > 0 && !follows(i):
			return nil, 0, fmt.Errorf("line %d: index %v does not follow %v; two numbers a line are read as a b-file", line.number, index, lines[i-1].values[0])
		}
		terms = append(terms, line.values[1])
	}
	return terms, int(lines[0].values[0].Int64()), nil
}
