// Package view shows what the other packages measured.
//
// Each result becomes a [Document], which can be written as text, as Markdown or as a page. So the three always agree.
package view

import (
	"embed"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/tourbench/tourbench/internal/human"
)

// A Document is blocks, one under the other.
type Document struct {
	// Title heads its page.
	Title  string
	Blocks []block
}

// A block is empty in a form that cannot show it.
type block interface {
	text() string
	markdown() string
	// template is that of its HTML, in assets/blocks.html.
	template() string
}

func (d *Document) add(blocks ...block) { d.Blocks = append(d.Blocks, blocks...) }

// Text is for a terminal.
func (d Document) Text() string { return join(d.Blocks, block.text) }

// Markdown is for a pull request, or a file.
func (d Document) Markdown() string { return join(d.Blocks, block.markdown) }

// WritePage writes it as one HTML file, which needs no other.
func (d Document) WritePage(w io.Writer) error { return templates().ExecuteTemplate(w, "page", d) }

func join(blocks []block, write func(block) string) string {
	var parts []string
	for _, b := range blocks {
		if part := write(b); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "\n")
}

//go:embed assets
var assets embed.FS

var templates = sync.OnceValue(func() *template.Template {
	all := template.New("")
	asset := func(name string) (string, error) {
		data, err := assets.ReadFile("assets/" + name)
		return string(data), err
	}
	return template.Must(all.Funcs(template.FuncMap{
		"style": func() (template.CSS, error) {
			text, err := asset("style.css")
			return template.CSS(text), err
		},
		"script": func(name string) (template.JS, error) {
			text, err := asset(name)
			return template.JS(text), err
		},
		"show": func(b block) (template.HTML, error) {
			var html strings.Builder
			err := all.ExecuteTemplate(&html, b.template(), b) // which escapes the text in it
			return template.HTML(html.String()), err
		},
	}).ParseFS(assets, "assets/*.html"))
})

// A heading opens a part.
type heading string

func (h heading) text() string     { return human.Printable(string(h)) + "\n" }
func (h heading) markdown() string { return "## " + human.Markdown(string(h)) + "\n" }
func (heading) template() string   { return "heading" }

// A paragraph has a sentence or a few on each line.
type paragraph []string

func (p paragraph) text() (text string) {
	for _, line := range p {
		text += human.Printable(line) + "\n"
	}
	return text
}

func (p paragraph) markdown() string {
	var lines []string
	for _, line := range p {
		lines = append(lines, human.Markdown(line)+"\n")
	}
	return strings.Join(lines, "\n")
}

func (paragraph) template() string { return "paragraph" }

// A list has items that a reader may skip.
type list []string

func (l list) text() string { return paragraph(l).text() }

func (l list) markdown() (text string) {
	for _, item := range l {
		text += "- " + human.Markdown(item) + "\n"
	}
	return text
}

func (list) template() string { return "list" }

// A verdict is the paragraph that sums a document up.
type verdict struct {
	Lines      paragraph
	IsAlarming bool
}

func (v verdict) text() string     { return v.Lines.text() }
func (v verdict) markdown() string { return v.Lines.markdown() }
func (verdict) template() string   { return "verdict" }

// A table may have a title, and a note under it. Without rows it shows nothing.
type table struct {
	Title string
	human.Table
	Note string
}

// LeastWidth is the characters to which a page may wrap a cell of words, so that the figures beside it stay in sight.
// It is 0 for any other cell.
func (table) LeastWidth(cell string) int {
	const fewestWords, mostLines, narrowest = 3, 4, 11
	if len(strings.Fields(cell)) < fewestWords {
		return 0
	}
	return max(narrowest, len(cell)/mostLines)
}

func (t table) text() string {
	switch {
	case len(t.Rows) == 0:
		return ""
	case t.Title == "":
		return t.Text("") + lineOf(t.Note).text()
	}
	return lineOf(t.Title).text() + t.Text("  ") + lineOf(t.Note).text()
}

func (t table) markdown() string {
	if len(t.Rows) == 0 {
		return ""
	}
	if t.Header == nil {
		t.Header = make([]string, len(t.Rows[0]))
	}
	return join([]block{lineOf(t.Title), verbatim(t.Markdown()), lineOf(t.Note)}, block.markdown)
}

func (table) template() string { return "table" }

func lineOf(text string) paragraph {
	if text == "" {
		return nil
	}
	return paragraph{text}
}

// verbatim is laid out already, in letters of one width.
type verbatim string

func (v verbatim) text() string     { return string(v) }
func (v verbatim) markdown() string { return string(v) }
func (verbatim) template() string   { return "verbatim" }

// A fold hides its blocks until they are asked for. A terminal shows only its summary.
type fold struct {
	Summary string
	Blocks  []block
}

func (f fold) text() string { return lineOf(f.Summary).text() }

func (f fold) markdown() string {
	summary := template.HTMLEscapeString(human.Printable(f.Summary))
	return "<details><summary>" + summary + "</summary>\n\n" + join(f.Blocks, block.markdown) + "\n</details>\n"
}

func (fold) template() string { return "fold" }

// figure is embedded in the blocks that only a page can show.
type figure struct{ Title, Note string }

func (figure) text() string     { return "" }
func (figure) markdown() string { return "" }
