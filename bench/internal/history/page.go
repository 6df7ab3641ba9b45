package history

import (
	"fmt"
	"math"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/human"
)

func (h *History) page() view.History {
	page := view.History{Title: "History", Summary: h.Summary(), Notes: append(h.notes(), h.Warnings()...), Machine: host.Describe("").Table()}
	if len(h.Commits) == 0 {
		return page
	}
	first, last := h.Commits[0], h.Commits[len(h.Commits)-1]
	page.Title = fmt.Sprintf("History from %s to %s", short(first.Hash), short(last.Hash))
	page.First, page.Last = short(first.Hash)+", "+first.Date, short(last.Hash)+", "+last.Date
	for _, b := range h.benchmarks() {
		for _, row := range b {
			saysNothingNew := row.Unit == record.BytesUnit && b.in(record.AllocsUnit).moved()
			switch {
			case saysNothingNew:
			case row.moved():
				page.Moved = append(page.Moved, h.curve(row))
			case row.Unit == record.TimeUnit:
				page.Still = append(page.Still, h.curve(row))
			}
		}
	}
	return page
}

func (h *History) curve(row *Row) view.Curve {
	format := func(value float64) string { return gate.FormatValue(value, row.Unit) }
	c := view.Curve{Name: row.Name, Unit: row.Unit, Values: h.values(row), Format: format, Caption: "The two ends could not be compared, so this shows only its steps."}
	if e := row.estimate(); row.hasEnds() {
		c.Caption = fmt.Sprintf("%s → %s: %s (%s)", format(row.Old), format(row.New), gate.FormatChange(e.Value), gate.FormatInterval(e))
	}
	if drift := h.drift(row); drift != 1 && row.Unit == record.TimeUnit {
		c.Caption += ", of which " + gate.FormatChange(drift) + " is drift"
	}
	for _, step := range row.Steps {
		event := view.Event{
			At: step.at, IsStep: true, Commit: step.Commit, Subject: step.Subject,
			What:  fmt.Sprintf("%s (%s)", step.change(), gate.FormatInterval(step.estimate())),
			Lines: human.Table{Header: []string{step.Counted + " before", "after", "line", "source"}, Align: "rrll"},
		}
		for _, line := range step.Lines {
			event.Lines.Add(gate.FormatCount(line.Old), gate.FormatCount(line.New), line.Place, line.Source)
		}
		c.Events = append(c.Events, event)
	}
	if marks := row.Marks; len(marks) > 0 {
		c.Added, c.Removed = marks[0].placeIf(Added), marks[len(marks)-1].placeIf(Removed)
	}
	for _, mark := range row.Marks {
		what := "The benchmark was " + string(mark.Kind)
		if mark.Kind == Failed {
			what = "The benchmark failed"
		}
		c.Events = append(c.Events, view.Event{At: mark.at, Commit: mark.Commit, Subject: h.Commits[mark.at].Subject, What: what})
	}
	return c
}

func (m PlacedMark) placeIf(kind MarkKind) int {
	if m.Kind != kind {
		return 0
	}
	return m.at
}

// values returns the row's value after each commit. Only the ends and the steps are measured.
// What the steps leave over is spread evenly across the commits that reached the benchmark.
func (h *History) values(row *Row) []float64 {
	start := row.Old
	if !row.hasEnds() && len(row.Steps) > 0 {
		start = row.Steps[0].Old
	}
	values := slices.Repeat([]float64{start}, len(h.Commits))
	for _, step := range row.Steps {
		after := step.New
		if row.Unit == record.TimeUnit { // the machine may have been slower or faster then
			after = values[step.at] * step.estimate().Value
		}
		for at := step.at; at < len(values); at++ {
			values[at] = after
		}
	}
	last := values[len(values)-1]
	if !row.moved() || !row.hasEnds() || last == 0 || row.New == 0 {
		return values
	}
	reachedSoFar := make([]float64, len(values))
	for at := 1; at < len(values); at++ {
		reachedSoFar[at] = reachedSoFar[at-1]
		if slices.Contains(h.Commits[at].Reached, row.Benchmark) {
			reachedSoFar[at]++
		}
	}
	for at := range values {
		values[at] *= math.Pow(row.New/last, reachedSoFar[at]/max(1, reachedSoFar[len(values)-1]))
	}
	return values
}
