package view

import (
	"cmp"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/internal/human"
)

// Text returns the run for a terminal, with the verdict last, where the eye is.
func (f *Figures) Text() string {
	var all []Section
	for _, p := range f.problems() {
		all = append(all, f.sections(p, false)...)
	}
	if len(f.Explanations) > 0 {
		all = append(all, Section{"What the work costs", ExplanationTable(f.Explanations)})
	}
	return writeSections(all) + paragraph(f.caveats(f.Standings)) + f.verdictText()
}

// Brief is Text with one table for each problem, and those that have a history.
func (f *Figures) Brief() string {
	var text string
	var shown []*Standings
	for _, p := range f.problems() {
		text += human.Printable(heading(p)+". "+firstSentence(p.About)) + "\n\n"
		for _, s := range f.of(p) {
			if s == f.headline(p) || len(s.records()) > 0 {
				shown, text = append(shown, s), text+writeSections([]Section{s.Section(false)})
			}
		}
	}
	return text + paragraph(f.caveats(shown)) + f.verdictText()
}

func heading(p *runfile.Problem) string { return cmp.Or(p.Heading, p.Name) }

func firstSentence(text string) string {
	if first, _, more := strings.Cut(text, ". "); more {
		return first + "."
	}
	return text
}

func (f *Figures) verdictText() string { return "Verdict\n" + paragraph(f.conclusions()) }

func writeSections(sections []Section) (text string) {
	for _, s := range sections {
		text += human.Printable(s.Title) + "\n" + s.Table.Text("  ") + "\n"
	}
	return text
}

func paragraph(sentences []string) (text string) {
	for _, sentence := range sentences {
		text += human.Printable(sentence) + "\n"
	}
	return text + "\n"
}

func (f *Figures) markdown() string {
	var text strings.Builder
	list := func(title string, items []string) {
		text.WriteString(title + "\n\n")
		for _, item := range items {
			text.WriteString("- " + human.Markdown(item) + "\n")
		}
		text.WriteString("\n")
	}
	list("# tourbench run of "+f.Started.Format("2006-01-02"), f.conclusions())
	var all []Section
	for _, p := range f.problems() {
		all = append(all, f.sections(p, true)...)
	}
	facts := f.Machine.Table()
	facts.Header = []string{"", ""}
	for _, s := range append(all, Section{"Machine", facts}) {
		text.WriteString("## " + human.Markdown(s.Title) + "\n\n" + s.Table.Markdown() + "\n")
	}
	list("## Caveats", f.caveats(f.Standings))
	return text.String()
}
