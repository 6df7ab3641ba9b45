package view

import (
	"cmp"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// A part is what a run has of one problem. This file chooses which of its tables shows what.
type part struct {
	*record.Problem
	run    *stats.Figures
	tables []*stats.Table
}

func partsOf(f *stats.Figures) (all []part) {
	for _, t := range f.Tables {
		at := slices.IndexFunc(all, func(p part) bool { return p.Problem == t.Problem })
		if at < 0 {
			at, all = len(all), append(all, part{Problem: t.Problem, run: f})
		}
		all[at].tables = append(all[at].tables, t)
	}
	return all
}

func (p part) heading() string { return cmp.Or(p.Heading, p.Name) }

func (p part) table(workload string) *stats.Table {
	if at := slices.IndexFunc(p.tables, func(t *stats.Table) bool { return t.Name == workload }); at >= 0 {
		return p.tables[at]
	}
	return nil
}

// contenders lists those that were timed, in the order of the run.
func (p part) contenders() (names []string) {
	for _, t := range p.tables {
		for _, row := range t.Rows {
			if !slices.Contains(names, row.Strategy) {
				names = append(names, row.Strategy)
			}
		}
	}
	return names
}

// widest returns the table that the most contenders share, the longest of those, or nil.
func (p part) widest() (best *stats.Table) {
	for _, t := range p.tables {
		if len(t.Rows) == 0 {
			continue
		}
		if best == nil || cmp.Or(len(t.Rows)-len(best.Rows), cmp.Compare(t.Rows[0].Time.Value, best.Rows[0].Time.Value)) > 0 {
			best = t
		}
	}
	return best
}

// longest returns the table, of those that all the contenders ran, in which the first took longest. Set-up matters least there.
// One for which the core was never quiet comes last, since its figures are of another kind.
func (p part) longest(contenders ...string) (best *stats.Table) {
	for _, t := range p.tables {
		if slices.ContainsFunc(contenders, func(name string) bool { return t.Row(name) == nil }) {
			continue
		}
		switch {
		case best == nil, best.NeverQuiet && !t.NeverQuiet:
			best = t
		case best.NeverQuiet == t.NeverQuiet && t.Row(contenders[0]).Time.Value > best.Row(contenders[0]).Time.Value:
			best = t
		}
	}
	return best
}

// headlines returns the table of the story, and one for the contenders that the story leaves out. Either may be nil.
// Without a story, the first is the widest.
func (p part) headlines() (first, rest *stats.Table) {
	if p.Story == nil {
		return p.widest(), nil
	}
	first = p.table(p.Story.Case)
	if first == nil || len(first.Rows) == 0 {
		first = p.widest()
	}
	if first == nil {
		return nil, nil
	}
	told := first.Only(p.Story.Has)
	if len(told.Rows) < 2 || len(told.Rows) == len(first.Rows) {
		return first, nil
	}
	last := told.Rows[len(told.Rows)-1].Strategy
	return told, p.longest(last).Only(func(name string) bool { return name == last || !p.Story.Has(name) })
}

// briefParts are those that have tables in the short form of a run.
func briefParts(f *stats.Figures) (shown []part) {
	parts := partsOf(f)
	for _, p := range parts {
		first, _ := p.headlines()
		isAside := p.Story == nil && parts[0].Story != nil // it gets a line in the verdict
		if first != nil && !isAside {
			shown = append(shown, p)
		}
	}
	return shown
}

// A rerun is a historical figure, and the contender that does the same work today.
type rerun struct {
	posting record.Posting
	table   *stats.Table
	row     *stats.Row
}

func (p part) reruns() (all []rerun) {
	if p.History == nil {
		return nil
	}
	for _, posting := range p.History.Records {
		t := p.table(posting.Workload)
		if t == nil {
			continue
		}
		if at := slices.IndexFunc(t.Rows, func(r *stats.Row) bool { return r.Work == posting.Work && !r.External }); at >= 0 {
			all = append(all, rerun{posting, t, t.Rows[at]})
		}
	}
	return all
}

// A step is a contender, and the one that it improves on.
type step struct {
	from, to string
	*stats.Table
}

func (s step) gain() stats.Gain { return s.Gain(s.Row(s.from), s.Row(s.to)) }

// steps returns the ladder, and apart from it each contender with settings against its default.
func (p part) steps() (ladder, settings []step) {
	for _, name := range p.contenders() {
		variant := p.Variant(name)
		if variant.Name != name {
			if t := p.longest(variant.Name, name); t != nil {
				settings = append(settings, step{variant.Name, name, t})
			}
			continue
		}
		below := variant.Improves
		for range p.Variants { // a rung that did not run is passed over
			if below != "" && p.longest(below, name) == nil {
				below = p.Variant(below).Improves
			}
		}
		if t := p.longest(below, name); t != nil {
			ladder = append(ladder, step{below, name, t})
		}
	}
	return ladder, settings
}
