package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// Run has every table of a run, for a terminal. The verdict is last, where the eye is.
func Run(f *stats.Figures) (d Document) {
	for _, p := range partsOf(f) {
		d.add(p.allTables(withReasons)...)
	}
	d.add(list(caveats(f, f.Tables)), verdict{Lines: append(paragraph{"Verdict"}, conclusions(f)...)})
	return d
}

// Brief has the stories first, and then one table for each thing that they leave out.
func Brief(f *stats.Figures) (d Document) {
	var shown []*stats.Table
	var later []block
	for _, p := range briefParts(f) {
		first, rest := p.headlines()
		d.add(paragraph{p.heading() + ". " + firstSentence(p.About)}, p.storyTable(first), p.thenAndNow())
		if shown = append(shown, first); rest != nil {
			shown, later = append(shown, rest), append(later, fasterTable(rest))
		}
	}
	d.add(later...)
	d.add(list(caveats(f, shown)), verdict{Lines: append(paragraph{"Verdict"}, conclusions(f)...)})
	return d
}

// Headlines returns the entries that Brief shows, of a run that has a sample of each.
func Headlines(r *record.Run) (entries []*record.Entry) {
	for _, p := range briefParts(stats.FiguresOf(r)) {
		first, rest := p.headlines()
		rows := slices.Clone(first.Rows)
		if rest != nil {
			rows = append(rows, rest.Rows...)
		}
		for _, rerun := range p.reruns() {
			rows = append(rows, rerun.row)
		}
		for _, row := range rows {
			entries = append(entries, row.Entry)
		}
	}
	return entries
}

func firstSentence(text string) string {
	if end := strings.IndexAny(text, ".?"); end >= 0 && strings.HasPrefix(text[end+1:], " ") {
		return text[:end+1]
	}
	return text
}

func (p part) storyTable(first *stats.Table) table {
	shown := workloadTable(first, withIdeas)
	if p.Story != nil {
		shown.Note = p.Story.Terms
	}
	return shown
}

func fasterTable(rest *stats.Table) table {
	shown := workloadTable(rest, withIdeas)
	shown.Title = "The other strategies, on " + shown.Title
	return shown
}

func (p part) allTables(d detail) (all []block) {
	for _, t := range p.tables {
		all = append(all, workloadTable(t, d))
	}
	return append(all, p.thenAndNow(), p.claims(), p.scalingTable(), p.processorTable())
}

// An opening says what a problem is, beside its picture.
type opening struct{ *record.Problem }

func (o opening) text() string     { return lineOf(o.About).text() }
func (o opening) markdown() string { return lineOf(o.About).markdown() }
func (opening) template() string   { return "opening" }

// Report is the whole run: the stories, the flame graphs, why each contender costs what it does, and then the rest.
// The profiles of base, which may be nil, join those in the difference view.
func Report(f *stats.Figures, base *record.Run) Document {
	d := Document{Title: "tourbench report"}
	d.add(paragraph{fmt.Sprintf("%s · %s suite · %s", f.Started.Format("2 January 2006, 15:04 MST"), f.Suite, f.Machine.CPU)})
	if failures := f.Failures(); len(failures) > 0 || f.Partial {
		d.add(verdict{alarms(f), true})
	}
	parts := partsOf(f)
	isTold := func(p part) bool { return p.Story != nil || p.Problem == parts[0].Problem }
	for _, p := range parts {
		if first, _ := p.headlines(); isTold(p) && first != nil {
			d.add(heading(p.heading()), opening{p.Problem}, p.storyTable(first), p.thenAndNow())
		}
	}
	d.add(runFlames(f, base), heading("Verdict"), verdict{Lines: findings(f)})
	for _, p := range parts {
		if isTold(p) {
			d.add(heading(p.heading() + ", in detail"))
		} else {
			d.add(heading(p.heading()), opening{p.Problem})
		}
		d.add(p.details(isTold(p))...)
	}
	d.add(heading("The machine"), table{Table: Machine(f.Machine)}, heading("How to read the figures"), list(caveats(f, f.Tables)))
	return d
}

func (p part) details(isTold bool) (blocks []block) {
	first, rest := p.headlines()
	switch {
	case rest != nil:
		blocks = append(blocks, fasterTable(rest))
	case first != nil && !isTold:
		blocks = append(blocks, p.storyTable(first))
	}
	ladder, settings := p.steps()
	rungs := stepTable("The ladder", "improves on", ladder)
	rungs.Note = fmt.Sprintf("A gain comes from fewer %ss, or from cheaper ones.", p.Unit)
	blocks = append(blocks, rungs, stepTable("Other settings", "against", settings), cyclesTable(p.explanations()), p.reasons(ladder), p.cycleDots())
	if p.Scales {
		blocks = append(blocks, p.scalingChart())
	} else {
		blocks = append(blocks, p.growthChart(), p.growthTable())
	}
	return append(blocks, p.depthChart(), fold{"Every table, and the rounds", append(p.allTables(withTypical), spreads(p.widest()))})
}
