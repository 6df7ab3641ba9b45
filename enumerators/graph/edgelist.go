package graph

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/internal/lazy"
)

// An edge list is a table with an edge in each row:
//
//	list    = [heading] row...       or one group of such rows, as in [(a, b), (b, c)]
//	row     = NAME [arrow] NAME [weight | attributes]    perhaps in brackets, as in {a, b}
//	comment = a line that starts with # or %
//
// Nothing is guessed. The text is read under each separator, and all the readings that fit must give the same graph.

// A row is an edge, or the heading.
type row struct {
	line  int
	text  string
	cells []cell
}

// A lineError is a fault of one line.
type lineError struct {
	line int
	error
}

func onLine(number int, format string, args ...any) error {
	return lineError{number, fmt.Errorf(format, args...)}
}

func (e lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.error) }
func (e lineError) Unwrap() error { return e.error }

// A doubt is the error of a reading that fits the grammar in two ways. No other separator can settle it.
type doubt struct{ error }

func readEdgeList(text string) (File, error) {
	rows, comments, directedBy := rowsOf(text)
	var chosen File
	var chosenBy separator
	var furthest lineError
	for _, s := range separatorsIn(rows) {
		file, err := readTable(slices.Clone(rows), comments, s, directedBy)
		fault, isOnLine := errors.AsType[lineError](err)
		switch {
		case isOnLine && errors.As(err, new(doubt)), err != nil && !isOnLine:
			return File{}, err
		case err != nil && fault.line > furthest.line:
			furthest = fault
		case err != nil:
		case chosen.Vertices == 0:
			chosen, chosenBy = file, s
		case !slices.Equal(chosen.Names, file.Names) || !slices.Equal(chosen.Edges, file.Edges):
			return File{}, fmt.Errorf("its names may be parted by %s or by %s, which give different graphs: put each name in quotes", chosenBy.name, s.name)
		}
	}
	if chosen.Vertices == 0 {
		return File{}, furthest
	}
	return chosen, nil
}

var saysDirected = lazy.Regexp(`(?i)\b(directed|asym)\b`)

// rowsOf sets the comments apart, and notes one at the top that calls the graph directed.
func rowsOf(text string) (rows, comments []row, directedBy string) {
	rows = make([]row, 0, min(strings.Count(text, "\n")+1, MaxEdges))
	for number, line := range lines(text) {
		isComment := line[0] == '#' || line[0] == '%'
		isEmptyRow := strings.Trim(line, ",;\" \t") == ""
		switch {
		case isComment && len(rows) == 0 && saysDirected().MatchString(line):
			directedBy = fmt.Sprintf("line %d says so", number)
		case isComment:
			comments = append(comments, row{line: number, text: line})
		case !isEmptyRow:
			rows = append(rows, row{line: number, text: line})
		}
	}
	return rowsOfList(rows), comments, directedBy
}

// rowsOfList takes the rows out of a file that is one group of groups. It returns any other as it is.
func rowsOfList(rows []row) []row {
	if len(rows) == 0 || !strings.ContainsAny(rows[0].text[:1], "([{") {
		return rows
	}
	var whole strings.Builder
	for _, r := range rows {
		whole.WriteString(r.text + " ")
	}
	list, isWhole := wholeGroup(whole.String())
	if !isWhole {
		return rows
	}
	items, err := list.items()
	if err != nil || slices.ContainsFunc(items, func(c cell) bool { return c.form != bracketed }) {
		return rows
	}
	edges := make([]row, len(items))
	for i, item := range items {
		edges[i] = row{line: rows[min(i, len(rows)-1)].line, text: item.text}
	}
	return edges
}

// separatorsIn returns those that the first row has, and spaces in any case.
func separatorsIn(rows []row) []separator {
	return slices.DeleteFunc(slices.Clone(separators), func(s separator) bool {
		return s != spaces && (len(rows) == 0 || !strings.Contains(rows[0].text, s.characters))
	})
}

// A table is an edge list under one separator.
type table struct {
	*builder
	rows    []row
	heading []cell // empty if it has none
	ends    [2]int // the columns of the two names
}

func readTable(rows, comments []row, s separator, directedBy string) (File, error) {
	t := &table{builder: newBuilder(), rows: rows, ends: [2]int{0, 1}}
	t.directedBy = directedBy
	for i := range rows {
		if err := t.cut(&rows[i], s); err != nil {
			return File{}, onLine(rows[i].line, "%w", err)
		}
	}
	if len(rows) == 0 {
		return t.finish()
	}
	if err := t.readFirstRow(); err != nil {
		return File{}, err
	}
	for _, r := range t.rows {
		if err := t.add(r); err != nil {
			return File{}, err
		}
	}
	if err := cmp.Or(t.checkFirstEdge(), t.checkColumns(), checkSpellings(t.Names), t.checkComments(comments, s)); err != nil {
		return File{}, err
	}
	if t.twoWay > 0 {
		t.directedBy = cmp.Or(t.directedBy, fmt.Sprintf("only %d of its %d edges are also written in reverse", t.twoWay, len(t.Edges)))
	}
	return t.finish()
}

var arrows = []string{"-", "--", "<->", "->"}

// cut gives a row its cells, without any brackets round them, arrow or attributes.
func (t *table) cut(r *row, s separator) (err error) {
	if group, isWhole := wholeGroup(r.text); isWhole {
		r.cells, err = group.items()
	} else {
		r.cells, err = s.cut(r.text)
	}
	if len(r.cells) > 2 && r.cells[1].form == bare && slices.Contains(arrows, r.cells[1].text) {
		if r.cells[1].text == "->" {
			t.directedBy = cmp.Or(t.directedBy, fmt.Sprintf("line %d has an arrow", r.line))
		}
		r.cells = slices.Delete(r.cells, 1, 2)
	}
	if len(r.cells) == 3 && r.cells[2].isAttributes() {
		r.cells = r.cells[:2]
	}
	return err
}

func (t *table) add(r row) error {
	if !t.fits(r) {
		return onLine(r.line, "%.40q is not an edge like the others: write two names and at most a weight, "+
			"with one kind of separator, or give a heading that names the columns source and target", r.text)
	}
	from, to := r.cells[t.ends[0]], r.cells[t.ends[1]]
	for _, name := range []cell{from, to} {
		if reason := name.whyNoName(); reason != "" {
			return onLine(r.line, "%.40q is not a name: %s", name.text, reason)
		}
	}
	hasComma := func(c cell) bool { return c.form == bare && strings.Contains(c.text, ",") }
	if hasComma(from) != hasComma(to) {
		return onLine(r.line, "%.40q mixes separators: use one kind, or put each name in quotes", r.text)
	}
	for column, c := range r.cells {
		if column != t.ends[0] && column != t.ends[1] && strings.EqualFold(c.text, "directed") {
			t.directedBy = cmp.Or(t.directedBy, fmt.Sprintf("line %d says so", r.line))
		}
	}
	return t.addEdge(r.line, t.vertex(from.text), t.vertex(to.text))
}

// fits reports whether a row has the columns that the heading names, or else those of the first row.
func (t *table) fits(r row) bool {
	if len(t.heading) > 0 {
		return len(r.cells) > max(t.ends[0], t.ends[1]) && len(r.cells) <= len(t.heading)
	}
	hasWeight := len(r.cells) == 3 && isNumber(r.cells[2].text)
	return len(r.cells) == len(t.rows[0].cells) && (len(r.cells) == 2 || hasWeight)
}

var spacedNumbers = lazy.Regexp(`^[-\d.]+( +[-\d.]+)+$`)

// whyNoName is empty for a cell that can name a vertex.
func (c cell) whyNoName() string {
	const byteOrderMark = '\ufeff'
	isInvisible := func(r rune) bool { return r < ' ' && r != '\t' || r == byteOrderMark }
	holdsNumbers := strings.Contains(c.text, " ") && spacedNumbers().MatchString(c.text)
	switch {
	case c.text == "":
		return "it is empty"
	case strings.ContainsFunc(c.text, isInvisible):
		return "it holds a control character or a byte-order mark; save the file as UTF-8"
	case c.form != bare:
		return ""
	case strings.ContainsAny(c.text, ";\t") || strings.Trim(c.text, ",") != c.text || holdsNumbers:
		return "it holds a separator; use one kind, or put each name in quotes"
	case strings.HasSuffix(c.text, ":"):
		return "this looks like a list of neighbours; write one line for each edge"
	}
	return ""
}

// checkColumns doubts three columns without a heading, if the last two could be the names.
// That is so of edges after their numbers, of each vertex with its two neighbours, and of a matrix.
func (t *table) checkColumns() error {
	if len(t.heading) > 0 && t.namesItsEnds() || len(t.rows) < 2 || len(t.rows[0].cells) != 3 {
		return nil
	}
	var columns [3]map[string]bool
	for column := range columns {
		columns[column] = map[string]bool{}
		for _, r := range t.rows {
			if len(r.cells) != 3 || r.cells[1].text == r.cells[2].text {
				return nil
			}
			columns[column][r.cells[column].text] = true
		}
	}
	shared := 0
	for name := range columns[2] {
		if columns[0][name] || columns[1][name] {
			shared++
		}
	}
	if len(columns[0]) < len(t.rows) || 2*shared <= len(columns[2]) {
		return nil
	}
	return onLine(t.rows[0].line, "%w", doubt{errors.New("the third column may be a weight or a name: " +
		"give a heading that names the columns source and target, and write a list of neighbours out as edges")})
}

// checkComments doubts a line such as "#go,py", which is a comment or an edge of the vertex #go.
func (t *table) checkComments(comments []row, s separator) error {
	for _, r := range comments {
		word := strings.TrimLeft(r.text, "#%")
		if word == "" || word[0] == ' ' || word[0] == '\t' {
			continue
		}
		cells, err := s.cut(word)
		_, isHeading := findEnds(cells)
		if r.cells = cells; err == nil && !isHeading && t.fits(r) {
			const settle = "put a space after %c if it is a comment, or quotes round the first name if it is an edge"
			return onLine(r.line, "%w", doubt{fmt.Errorf("%.40q may be a comment or an edge: "+settle, r.text, r.text[0])})
		}
	}
	return nil
}
