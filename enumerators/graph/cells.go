package graph

import (
	"errors"
	"strings"

	"github.com/tourbench/tourbench/internal/lazy"
)

// A separator parts the cells of an edge list. A file has one kind.
type separator struct {
	name       string
	characters string
}

var (
	spaces     = separator{"spaces", " \t"}
	separators = []separator{{"tabs", "\t"}, {"semicolons", ";"}, {"commas", ","}, spaces}
	// inBrackets parts the items of (1, 2) and of [1 2].
	inBrackets = separator{"brackets", ", \t\n"}
)

// A cell is a bare word, a quoted text, or a group in brackets.
type cell struct {
	text string // without its quotes, and with its brackets
	form cellForm
}

type cellForm int

const (
	bare cellForm = iota
	quoted
	bracketed
)

var errUnpaired = errors.New("its quotes or brackets do not pair up")

// startsComment needs a space on both sides of the mark, so that #go can be a name.
func startsComment(text string) bool {
	trimmed := strings.TrimLeft(text, " \t")
	comment, isMarked := strings.CutPrefix(trimmed, "#")
	return isMarked && len(trimmed) < len(text) && (comment == "" || comment[0] == ' ' || comment[0] == '\t')
}

// cut splits a line into cells. Empty cells at its end, which spreadsheets add, are dropped.
func (s separator) cut(line string) (cells []cell, err error) {
	cells = make([]cell, 0, 2)
	for rest := strings.TrimSpace(line); rest != "" && err == nil; {
		var next cell
		next, rest, err = s.nextCell(rest)
		cells = append(cells, next)
		if startsComment(rest) {
			break
		}
		rest, err = s.afterSeparator(rest, err)
	}
	for len(cells) > 0 && cells[len(cells)-1].text == "" {
		cells = cells[:len(cells)-1]
	}
	return cells, err
}

func (s separator) nextCell(text string) (next cell, rest string, err error) {
	switch {
	case text[0] == '"', text[0] == '\'' && s == inBrackets:
		return cutQuoted(text)
	case strings.ContainsAny(text[:1], "([{"):
		return cutBracketed(text)
	}
	end := 0
	for end < len(text) && !s.startsWith(text[end:]) && (text[end] > ' ' || !startsComment(text[end:])) {
		end++
	}
	return cell{strings.TrimSpace(text[:end]), bare}, text[end:], nil
}

func (s separator) startsWith(text string) bool {
	return strings.IndexByte(s.characters, text[0]) >= 0
}

// afterSeparator passes over the separator that must follow a cell, unless there is an error already.
func (s separator) afterSeparator(text string, err error) (string, error) {
	isRun := s.startsWith(" ") // several spaces are one separator, where several commas leave empty cells
	if !isRun {
		text = strings.TrimLeft(text, " ")
	}
	switch {
	case err != nil || text == "":
		return "", err
	case !s.startsWith(text):
		return "", errors.New("something follows a closing quote or bracket")
	case isRun:
		return strings.TrimLeft(text, s.characters), nil
	}
	return strings.TrimLeft(text[1:], " "), nil
}

// cutQuoted takes a doubled quote for a quote, as CSV does.
func cutQuoted(text string) (next cell, rest string, err error) {
	quote := text[:1]
	for end := 1; end < len(text); end++ {
		switch {
		case strings.HasPrefix(text[end:], quote+quote):
			end++
		case strings.HasPrefix(text[end:], quote):
			inner := strings.ReplaceAll(text[1:end], quote+quote, quote)
			return cell{strings.TrimSpace(inner), quoted}, text[end+1:], nil
		}
	}
	return cell{}, "", errUnpaired
}

func cutBracketed(text string) (next cell, rest string, err error) {
	depth := 0
	var quote byte
	for at := range len(text) {
		switch c := text[at]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		}
		if depth == 0 {
			return cell{text[:at+1], bracketed}, text[at+1:], nil
		}
	}
	return cell{}, "", errUnpaired
}

// wholeGroup returns the group in brackets that a text consists of, if it does.
func wholeGroup(text string) (group cell, isWhole bool) {
	if !strings.ContainsAny(text[:1], "([{") {
		return cell{}, false
	}
	group, rest, err := cutBracketed(text)
	return group, err == nil && strings.Trim(rest, ",; ") == ""
}

// items returns the cells inside a group.
func (c cell) items() ([]cell, error) { return inBrackets.cut(c.text[1 : len(c.text)-1]) }

// number allows a decimal comma.
var number = lazy.Regexp(`(?i)^[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,3})?|inf|nan)$`)

func isNumber(text string) bool { return number().MatchString(text) }

var dictionary = lazy.Regexp(`^\{\s*(['"].*:.*)?\}$`)

// isAttributes is true of what NetworkX and Sage write after the two names.
func (c cell) isAttributes() bool { return c.text == "None" || dictionary().MatchString(c.text) }
