package recurrence

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tourbench/tourbench/internal/lazy"
	"github.com/tourbench/tourbench/internal/textfile"
)

const (
	maxTermFile = 128 << 20
	maxTerms    = 20_000
	maxDigits   = 100_000
)

var (
	wholeNumber = lazy.Regexp(`^([-+]?\d+)(?:\.0{0,2})?$`) // 1.000 may be a thousand
	grouped     = lazy.Regexp(`^-?\d{1,3}(,\d{3})+$`)
	spelling    = strings.NewReplacer("−", "-", "…", "...")
)

// A termLine is the numbers on one line of the text, or within one pair of brackets.
type termLine struct {
	number int
	values []*big.Int
}

// ReadTerms reads a b-file, which has an index and a value a line, or a list of whole numbers. It
// returns the terms and the index of the first, which for a list is 1. Spaces, commas, semicolons,
// brackets and quotes separate numbers. Comments after #, headings above the numbers, and the labels
// that the OEIS, PARI, Mathematica, Python and R print are passed over. Pairs in brackets are a b-file.
func ReadTerms(r io.Reader) (terms []*big.Int, first int, err error) {
	text, err := textfile.Read(r, maxTermFile)
	if err != nil {
		return nil, 0, err
	}
	reader := termReader{first: 1}
	// Dots may stand for further terms at the end, but not for missing ones before it.
	text = strings.TrimSuffix(strings.TrimRightFunc(spelling.Replace(text), isSeparator), "...")
	for number, line := range logicalLines(text) {
		if err := reader.add(line, number); err != nil {
			return nil, 0, fmt.Errorf("line %d, %w", number, err)
		}
		if reader.numbers > 2*maxTerms {
			return nil, 0, errTooMany
		}
	}
	terms, first, err = reader.arrange()
	if len(terms) > maxTerms {
		return nil, 0, errTooMany
	}
	return terms, first, err
}

type termReader struct {
	lines   []termLine
	numbers int
	first   int // the index of a list's first term
	commas  commaUse
	spaces  spaceUse
}

func (r *termReader) add(line string, number int) (err error) {
	if offset := oeisOffset().FindStringSubmatch(line); offset != nil {
		r.first, _ = strconv.Atoi(offset[1])
	}
	if oeisField().MatchString(line) {
		return nil
	}
	if line, err = withoutLabel(line, r.numbers); err != nil {
		return err
	}
	if line, err = withoutComment(line); err != nil {
		return err
	}
	if len(r.lines) == 0 && isHeading(line) {
		return nil
	}
	values, err := readNumbers(line)
	if err = cmp.Or(err, checkCells(line)); err != nil {
		return err
	}
	r.numbers += len(values)
	r.commas.observe(line, number)
	r.spaces.observe(line, number)
	isMatrix := strings.Contains(line, ",") // in which a semicolon ends a row
	endsGroup := func(c rune) bool { return strings.ContainsRune(")]}", c) || c == ';' && isMatrix }
	for group := range strings.FieldsFuncSeq(line, endsGroup) {
		if size := min(len(strings.FieldsFunc(group, isSeparator)), len(values)); size > 0 {
			r.lines, values = append(r.lines, termLine{number, values[:size]}), values[size:]
		}
	}
	return nil
}

var errTooMany = fmt.Errorf("there are more than %d terms: give only the first ones", maxTerms)

func isSeparator(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;[]{}()"`, r) }

// isHeading reports whether a line starts with a letter, and is only words. One that ends in a
// number, or has two in a row, may hold terms, and passing it over would lose them.
func isHeading(line string) bool {
	start, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(line, isSeparator))
	if !unicode.IsLetter(start) {
		return false
	}
	run := 0
	for field := range strings.FieldsFuncSeq(line, isSeparator) {
		run++
		if !wholeNumber().MatchString(field) {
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
		match := wholeNumber().FindStringSubmatch(field)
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

// arrange takes lines for a b-file if most of them are pairs whose first numbers count up.
func (r *termReader) arrange() (terms []*big.Int, first int, err error) {
	lines := r.lines
	if err := r.commas.ambiguity(); err != nil {
		return nil, 0, err
	}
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
	isList := 2*counting < len(lines) && (pairs < len(lines) || len(lines) < 3)
	if isList || len(lines) == 2 && len(lines[0].values) > 3 {
		return r.list()
	}
	for i, line := range lines {
		switch index := line.values[0]; {
		case len(line.values) != 2:
			return nil, 0, fmt.Errorf(
				"line %d: a line of a b-file has an index and a value, and this one has %d numbers",
				line.number,
				len(line.values),
			)
		case index.BitLen() > 30:
			return nil, 0, fmt.Errorf("line %d: the index is too large", line.number)
		case i > 0 && !follows(i):
			return nil, 0, fmt.Errorf(
				"line %d: index %v does not follow %v; two numbers a line are read as a b-file",
				line.number,
				index,
				lines[i-1].values[0],
			)
		}
		terms = append(terms, line.values[1])
	}
	return terms, int(lines[0].values[0].Int64()), nil
}

// list takes every number for a term, unless some of them may be indices or thousands.
func (r *termReader) list() (terms []*big.Int, first int, err error) {
	if err := r.spaces.ambiguity(); err != nil {
		return nil, 0, err
	}
	for _, line := range r.lines {
		terms = append(terms, line.values...)
	}
	top := r.lines[0]
	isTable := len(r.lines) == 2 && len(top.values) > 3 && len(top.values) == len(r.lines[1].values)
	if isTable && countsUp(top.values) && !countsUp(terms) {
		return nil, 0, fmt.Errorf("line %d may be the indices of the line below: leave it out, or put all the terms on one line", top.number)
	}
	return terms, r.first, nil
}

func countsUp(values []*big.Int) bool {
	for i, value := range values {
		if new(big.Int).Sub(value, values[0]).Cmp(big.NewInt(int64(i))) != 0 {
			return false
		}
	}
	return true
}
