package graph

import (
	"regexp"
	"strings"

	"github.com/tourbench/tourbench/internal/textfile"
)

// A record is one edge of an edge list, or its heading, cut into cells.
type record struct {
	line       int
	cells      []string
	attributes bool // they came as a dictionary, or as the label of a tuple
}

var (
	comment    = regexp.MustCompile(`(^|[\s,;])#.*`)
	dictionary = regexp.MustCompile(`[\s,;]+"?\{(['"].*)?\}"?$`) // NetworkX ends each line with one
)

// cutLine returns the records of a line, of which a Python list has many.
func cutLine(number int, line string) ([]record, error) {
	r := record{line: number}
	if strings.HasPrefix(line, "#") {
		return nil, nil
	}
	if strings.Contains(line, "{") {
		if match := dictionary.FindStringSubmatchIndex(line); match != nil {
			line, r.attributes = line[:match[0]], match[2] >= 0
		}
	}
	if strings.Contains(line, "#") {
		line = comment.ReplaceAllString(line, "")
	}
	line = strings.TrimRight(line, ",; \t")
	if items, ok := pythonItems(line); ok && strings.ContainsAny(line[:1], "([") {
		return fromPython(r, items), nil
	}
	cells, err := textfile.Cells(line)
	if r.cells = cells; len(cells) == 0 {
		return nil, err
	}
	return []record{r}, nil
}

// fromPython reads two names that are tuples, one edge that is a tuple, or a list of such edges.
func fromPython(r record, items []string) []record {
	if len(items) > 1 {
		r.cells = items
		return []record{r}
	}
	inner, _ := pythonItems(inside(items[0]))
	isList := items[0][0] == '[' && len(inner) > 0 && strings.ContainsAny(inner[0][:1], "([")
	if !isList {
		return []record{edgeTuple(r, inner)}
	}
	var records []record
	for _, item := range inner {
		cells, _ := pythonItems(inside(item))
		records = append(records, edgeTuple(r, cells))
	}
	return records
}

func inside(brackets string) string {
	if len(brackets) < 2 || !strings.ContainsAny(brackets[len(brackets)-1:], ")]") {
		return ""
	}
	return brackets[1 : len(brackets)-1]
}

// edgeTuple takes off the label that Sage and NetworkX put third.
func edgeTuple(r record, cells []string) record {
	if len(cells) == 3 {
		r.attributes, cells = cells[2] != "None" && cells[2] != "{}", cells[:2]
	}
	for i, cell := range cells {
		if len(cell) >= 2 && (cell[0] == '\'' || cell[0] == '"') {
			cells[i] = cell[1 : len(cell)-1]
		}
	}
	r.cells = cells
	return r
}

// pythonItems cuts a text at the commas and spaces outside its brackets and quotes, and reports whether those pair up.
func pythonItems(text string) (items []string, ok bool) {
	depth, start := 0, 0
	var quote rune
	for at, c := range text + " " {
		switch {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case strings.ContainsRune("([{", c):
			depth++
		case strings.ContainsRune(")]}", c):
			if depth--; depth < 0 {
				return nil, false
			}
		case depth == 0 && strings.ContainsRune(",; \t\n", c):
			if at > start {
				items = append(items, text[start:at])
			}
			start = at + 1
		}
	}
	return items, depth == 0 && quote == 0 && len(items) > 0
}
