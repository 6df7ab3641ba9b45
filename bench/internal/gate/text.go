package gate

import (
	"fmt"
	"math"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/probe"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/human"
)

// changeTable shows the largest rises, and then the largest falls.
func changeTable(heading string, changes []profile.Change, format func(float64) string, rises, falls int) human.Table {
	t := human.Table{Header: []string{"change a call", "old", "new", heading, ""}, Align: "rrrll"}
	figure := func(value float64) string {
		if value == 0 {
			return "-"
		}
		return format(value)
	}
	for i, change := range changes {
		rise := change.New - change.Old
		if rise > 0 && i < rises || rise < 0 && i >= len(changes)-falls {
			sign := map[bool]string{true: "+", false: "-"}[rise > 0]
			t.Add(sign+figure(math.Abs(rise)), figure(change.Old), figure(change.New), change.Place, fmt.Sprintf("%.80s", change.Source))
		}
	}
	return t
}

func formatNanoseconds(nanoseconds float64) string { return human.Seconds(nanoseconds / 1e9) }

// FormatCount writes a count for one call, which may be an average.
func FormatCount(count float64) string {
	if count >= 100 || math.Abs(count-math.Round(count)) < 0.005 {
		return human.Int(int64(math.Round(count)))
	}
	return human.Figure(count)
}

// sections returns the tables of an explanation. The sampled lines are for when the counts do not explain it.
func (e Explanation) sections(rises, falls int, alwaysSampled bool) (all []view.Section) {
	add := func(title string, t human.Table) {
		if len(t.Rows) > 0 {
			all = append(all, view.Section{Title: title, Table: t})
		}
	}
	if before, after := e.Statements[0], e.Statements[1]; before > 0 && after > 0 {
		fewer := before / after
		if math.Abs(fewer-1) < 0.005 {
			fewer = 1
		}
		why := view.Gain{Fewer: fewer, Cheaper: 1 / e.Time / fewer}.Why()
		title := fmt.Sprintf("%s runs %s → %s statements a call: %s", e.Name, FormatCount(before), FormatCount(after), why)
		all = append(all, view.Section{Title: title, Table: changeTable("line", e.Counted, FormatCount, rises, falls)})
	}
	add("The lines on which "+e.Name+" allocates more often", changeTable("line", e.Allocating, FormatCount, rises, falls))
	if alwaysSampled || !e.isMostlyWork() {
		add("Where "+e.Name+" lost its time, by sampling", changeTable("line", e.Lines, formatNanoseconds, rises, falls))
	}
	if alwaysSampled {
		add(e.Name+", by sampled function", changeTable("function", e.Functions, formatNanoseconds, rises, falls))
	}
	return all
}

// briefSections explains the first few regressions.
func (c *Comparison) briefSections() (all []view.Section) {
	const regressions, topLines = 3, 5
	for _, e := range c.Explanations[:min(regressions, len(c.Explanations))] {
		all = append(all, e.sections(topLines, 0, false)...)
	}
	return all
}

func (c *Comparison) statementCaveat() []string {
	for _, e := range c.Explanations {
		if e.Statements[1] > 0 {
			return []string{probe.StatementCaveat}
		}
	}
	return nil
}

// Text is for a terminal, and ends with the summary.
func (c *Comparison) Text() string {
	rows, folded := c.shown(true)
	var paragraphs []string
	if len(rows) > 0 {
		paragraphs = append(paragraphs, table(rows).Text(""))
	}
	for _, s := range c.briefSections() {
		paragraph := human.Printable(s.Title) + "\n"
		if len(s.Table.Rows) > 0 {
			paragraph += s.Table.Text("  ")
		}
		paragraphs = append(paragraphs, paragraph)
	}
	ending := append(append(c.statementCaveat(), c.asides(folded)...), c.Summary())
	return strings.Join(append(paragraphs, strings.Join(ending, "\n")+"\n"), "\n")
}

// Markdown is for a pull request.
func (c *Comparison) Markdown() string {
	rows, folded := c.shown(true)
	var paragraphs []string
	if len(rows) > 0 {
		paragraphs = append(paragraphs, table(rows).Markdown())
	}
	for _, s := range c.briefSections() {
		paragraphs = append(paragraphs, human.Markdown(s.Title)+"\n")
		if len(s.Table.Rows) > 0 {
			paragraphs = append(paragraphs, s.Table.Markdown())
		}
	}
	list := ""
	for _, aside := range append(c.statementCaveat(), c.asides(folded)...) {
		list += "- " + human.Markdown(aside) + "\n"
	}
	for _, warning := range c.Warnings {
		list += "- Warning: " + human.Markdown(warning) + "\n"
	}
	if list != "" {
		paragraphs = append(paragraphs, list)
	}
	return strings.Join(append(paragraphs, c.Summary()+"\n"), "\n")
}
