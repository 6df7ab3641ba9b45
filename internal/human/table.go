package human

import (
	"strings"
	"unicode/utf8"
)

// A Table is text in rows and columns. It is the same in a terminal, in Markdown and in HTML.
type Table struct {
	Header []string
	Align  string // a letter a column: l or r
	Rows   [][]string
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// WithoutBlankEnd leaves out the last column if no row has anything in it.
func (t Table) WithoutBlankEnd() Table {
	last := len(t.Header) - 1
	trimmed := Table{Header: t.Header[:last], Align: t.Align}
	for _, row := range t.Rows {
		if len(row) > last && row[last] != "" {
			return t
		}
		trimmed.Add(row[:min(len(row), last)]...)
	}
	return trimmed
}

// Right reports whether a column is aligned to the right.
func (t Table) Right(column int) bool { return column < len(t.Align) && t.Align[column] == 'r' }

func (t Table) all() [][]string {
	if t.Header == nil {
		return t.Rows
	}
	return append([][]string{t.Header}, t.Rows...)
}

// Text lays the table out for a terminal, after an indent. A row shorter than the header ends in a
// cell that runs on over the remaining columns.
func (t Table) Text(indent string) string {
	runsOn := func(row []string, column int) bool { return len(row) < len(t.Header) && column == len(row)-1 }
	widths := map[int]int{}
	for _, row := range t.all() {
		for column, cell := range row {
			if !runsOn(row, column) {
				widths[column] = max(widths[column], utf8.RuneCountInString(cell))
			}
		}
	}
	var text strings.Builder
	for _, row := range t.all() {
		line := indent
		for column, cell := range row {
			padding := strings.Repeat(" ", max(0, widths[column]-utf8.RuneCountInString(cell)))
			if t.Right(column) && !runsOn(row, column) {
				line += padding + Printable(cell) + "  "
			} else {
				line += Printable(cell) + padding + "  "
			}
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

// Markdown writes the table with every cell as plain text.
func (t Table) Markdown() string {
	var text strings.Builder
	for i, row := range t.all() {
		for _, cell := range row {
			text.WriteString("| " + Markdown(cell) + " ")
		}
		text.WriteString("|\n")
		if i > 0 {
			continue
		}
		for column := range row {
			if t.Right(column) {
				text.WriteString("|--:")
			} else {
				text.WriteString("|---")
			}
		}
		text.WriteString("|\n")
	}
	return text.String()
}

var markdown = strings.NewReplacer(
	`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "]", `\]`, "~", `\~`, "$", `\$`, "#", `\#`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "://", `\://`,
)

// Markdown escapes text so that it shows as typed.
func Markdown(text string) string { return markdown.Replace(Printable(text)) }

// CSV keeps a spreadsheet from taking text for a formula.
func CSV(text string) string {
	text = Printable(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
