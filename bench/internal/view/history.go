package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/history"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// A benchmark is its rows in a history, one for each unit.
type benchmark []*history.Row

// benchmarksOf groups the rows, with those whose time moved most first.
func benchmarksOf(h *history.History) (all []benchmark) {
	for _, row := range h.Rows {
		at := slices.IndexFunc(all, func(b benchmark) bool { return b[0].Name == row.Name })
		if at < 0 {
			at, all = len(all), append(all, nil)
		}
		all[at] = append(all[at], row)
	}
	slices.SortStableFunc(all, func(a, b benchmark) int {
		return cmp.Or(cmp.Compare(b.in(record.TimeUnit).Size(), a.in(record.TimeUnit).Size()), cmp.Compare(b.size(), a.size()))
	})
	return all
}

// in returns the row of a unit, or an empty one.
func (b benchmark) in(unit string) *history.Row {
	if at := slices.IndexFunc(b, func(r *history.Row) bool { return r.Unit == unit }); at >= 0 {
		return b[at]
	}
	return new(history.Row)
}

func (b benchmark) moved() bool { return slices.ContainsFunc(b, (*history.Row).Moved) }

func (b benchmark) size() (largest float64) {
	for _, row := range b {
		largest = max(largest, row.Size())
	}
	return largest
}

// History is for a terminal or a job's summary.
func History(h *history.History, hasWarnings bool) (d Document) {
	notes := historyNotes(h)
	if hasWarnings {
		notes = append(notes, h.Ends.Warnings...)
	}
	d.add(movedTable(h), commitTable(h), notes, verdict{Lines: paragraph{historySummary(h)}})
	return d
}

// HistoryPage has a chart for each benchmark.
func HistoryPage(h *history.History, machine human.Table) Document {
	d := Document{Title: "History"}
	d.add(verdict{Lines: paragraph{historySummary(h)}})
	if len(h.Commits) == 0 {
		return d
	}
	first, last := h.Commits[0], h.Commits[len(h.Commits)-1]
	d.Title = fmt.Sprintf("History from %s to %s", short(first.Hash), short(last.Hash))
	const note = "Each chart runs from %s to %s, and up from zero. The ends and the steps are measured. A dashed line is drift, " +
		"which no one commit accounts for. Pick a dot to see a step's commit and lines. A square marks a change to the benchmark itself."
	moved := curves{figure: figure{"What moved", fmt.Sprintf(note, first.Date, last.Date)}}
	var still curves
	for _, b := range benchmarksOf(h) {
		for _, row := range b {
			if row.Moved() {
				moved.Curves = append(moved.Curves, curveOf(h, row))
			} else if row.Unit == record.TimeUnit {
				still.Curves = append(still.Curves, curveOf(h, row))
			}
		}
	}
	if d.add(moved); len(still.Curves) > 0 {
		d.add(fold{fmt.Sprintf("The other benchmarks (%d)", len(still.Curves)), []block{still}})
	}
	d.add(commitTable(h), append(historyNotes(h), h.Ends.Warnings...), heading("Machine"), table{Table: machine})
	return d
}

func stepChange(s record.Step) string {
	if s.Unit == record.TimeUnit {
		return Change(stats.Stored(s.Change).Value)
	}
	return fmt.Sprintf("%s → %s %s", formatValue(s.Old, s.Unit), formatValue(s.New, s.Unit), s.Unit)
}

// stepsOf lists a benchmark's steps by commit, in every unit.
func stepsOf(h *history.History, b benchmark) string {
	var parts []string
	for at, commit := range h.Commits {
		var changes []string
		for _, row := range b {
			for _, step := range row.Steps {
				if step.At == at {
					changes = append(changes, stepChange(step.Step))
				}
			}
		}
		if len(changes) > 0 {
			parts = append(parts, short(commit.Hash)+" "+strings.Join(changes, ", "))
		}
	}
	for _, row := range b {
		if drift := h.Drift(row); drift != 1 {
			parts = append(parts, strings.TrimSuffix("drift "+Change(drift)+" "+row.Unit, " "+record.TimeUnit))
		}
	}
	return strings.Join(parts, "; ")
}

func movedTable(h *history.History) table {
	t := human.Table{Header: []string{"benchmark", "old", "new", "change", "interval", "allocs/op", "steps"}, Align: "lrrrrrl"}
	for _, b := range benchmarksOf(h) {
		if !b.moved() {
			continue
		}
		times, allocs := []string{"-", "-", "-", "-"}, ""
		if timed := b.in(record.TimeUnit); timed.HasEnds() {
			ratio := stats.Stored(timed.Change)
			times = []string{human.Seconds(timed.Old), human.Seconds(timed.New), Change(ratio.Value), changeInterval(ratio)}
		} else if len(timed.Steps) > 0 {
			values := h.Values(timed)
			first, last := values[0], values[len(values)-1]
			times = []string{human.Seconds(first), human.Seconds(last), Change(last / first), "by its steps"}
		}
		if counted := b.in(record.AllocsUnit); counted.Verdict.IsDifference() {
			allocs = formatCount(counted.Old) + " → " + formatCount(counted.New)
		}
		t.Add(slices.Concat([]string{b[0].Name}, times, []string{allocs, stepsOf(h, b)})...)
	}
	return table{Table: t}
}

// commitTable names each commit that has steps, with the line that its largest step is most due to.
func commitTable(h *history.History) table {
	t := human.Table{Header: []string{"commit", "steps", "subject", "first line"}, Align: "lrll"}
	for _, c := range h.Commits {
		if len(c.Steps) == 0 {
			continue
		}
		place := ""
		if at := slices.IndexFunc(c.Steps, func(s record.Step) bool { return len(s.Lines) > 0 }); at >= 0 {
			place = c.Steps[at].Lines[0].Place
		}
		t.Add(short(c.Hash), human.Int(len(c.Steps)), fmt.Sprintf("%.72s", c.Subject), place)
	}
	return table{Table: t.WithoutBlankEnd()}
}

// historyNotes name the commits that were bridged, and those that touched the benchmarks themselves.
func historyNotes(h *history.History) (notes list) {
	for _, c := range h.Commits {
		if c.Failure != "" {
			notes = append(notes, fmt.Sprintf("%s does not build, and is bridged: %s", short(c.Hash), c.Failure))
		}
		for _, kind := range []record.MarkKind{record.Added, record.Removed, record.Edited, record.Failed} {
			var names []string
			for _, mark := range c.Marks {
				if mark.Kind == kind {
					names = append(names, mark.Name)
				}
			}
			if len(names) > 0 {
				notes = append(notes, human.Line(fmt.Sprintf("%s: %s %s", short(c.Hash), kind, human.List(names))))
			}
		}
	}
	return notes
}

// historySummary counts the commits and the benchmarks that moved.
func historySummary(h *history.History) string {
	var timed, stepped, moved, undecided, uncompared int
	for _, c := range h.Commits {
		timed += min(1, len(c.Reached))
		stepped += min(1, len(c.Steps))
	}
	all := benchmarksOf(h)
	for _, b := range all {
		if !slices.ContainsFunc(b, (*history.Row).HasEnds) {
			uncompared++
		}
		if b.moved() {
			moved++
		} else if b.in(record.TimeUnit).Verdict == record.Undecided {
			undecided++
		}
	}
	summary := fmt.Sprintf("%s: %d reached a benchmark, and %d made a step. Of %s, %d moved, and %d were too noisy to tell.",
		human.Plural(max(0, len(h.Commits)-1), "commit"), timed, stepped, human.Plural(len(all), "benchmark"), moved, undecided)
	if h.Interrupted {
		summary += " Interrupted: these are the commits so far, and the ends are not measured."
	} else if uncompared > 0 {
		summary += fmt.Sprintf(" Drift is not known for %d that the two ends do not have alike.", uncompared)
	}
	return summary
}
