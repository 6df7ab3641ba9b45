package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// A growth is a contender's time on a family of cases.
type growth struct {
	Series
	tree string
	work []float64
}

// bySize returns the tables that have a size, from the smallest up, with one for each.
func (p part) bySize() []*stats.Table {
	sized := slices.DeleteFunc(slices.Clone(p.tables), func(t *stats.Table) bool { return t.Size == 0 })
	slices.SortStableFunc(sized, func(a, b *stats.Table) int { return a.Size - b.Size })
	return slices.CompactFunc(sized, func(a, b *stats.Table) bool { return a.Size == b.Size })
}

func (p part) growths() (all []growth) {
	for _, name := range p.contenders() {
		g := growth{Series: Series{Name: name}}
		for _, s := range p.bySize() {
			if row := s.Row(name); row != nil {
				g.X, g.Y = append(g.X, float64(s.Size)), append(g.Y, row.Time.Value)
				g.tree, g.work = row.Tree, append(g.work, float64(row.Work))
			}
		}
		if len(g.X) > 1 {
			all = append(all, g)
		}
	}
	return all
}

// growthTable gives the rate between each contender's two largest cases. It goes by the work where
// that is counted, since set-up flattens the times of small cases.
func (p part) growthTable() table {
	t := human.Table{Header: []string{"strategy", "from size", "to", "grows"}, Align: "lrrr"}
	for _, g := range p.growths() {
		cost, last := g.work, len(g.X)-1
		if slices.Contains(cost, 0) {
			cost = g.Y
		}
		t.Add(g.Name, fmt.Sprint(g.X[last-1]), fmt.Sprint(g.X[last]), human.Times(cost[last]/cost[last-1]))
	}
	return table{Table: t, Note: "The growth of the work, or else of the time, between each strategy's two largest cases."}
}

// growthChart shows the contenders of the story and the fastest of each tree, or all of them if they are few.
func (p part) growthChart() Chart {
	const few = 7
	c := Chart{figure: figure{Title: "Growth"}, XLabel: "size of the " + p.Key, YLabel: "time", YFormat: roundSeconds}
	all := slices.DeleteFunc(p.growths(), func(g growth) bool { return p.Variant(g.Name).Name != g.Name })
	for i, g := range all {
		beaten := slices.ContainsFunc(all, func(other growth) bool {
			return other.tree == g.tree && cmp.Or(len(other.X)-len(g.X), cmp.Compare(g.Y[len(g.Y)-1], other.Y[len(other.Y)-1])) > 0
		})
		isTold := i == 0 || p.Story != nil && p.Story.Has(g.Name)
		if isTold || len(all) <= few || g.tree == "" || !beaten {
			c.Series = append(c.Series, g.Series)
		}
	}
	return c
}

func (p part) depthChart() Chart {
	c := Chart{XLabel: "depth", YLabel: "nodes", YFormat: func(nodes float64) string { return human.Int(uint64(nodes)) }}
	for _, d := range p.run.Depths {
		s := Series{Name: d.Tree, Y: d.Nodes}
		for depth := range d.Nodes {
			s.X = append(s.X, float64(depth+1))
		}
		if d.Kind == p.Name && len(s.X) > 1 {
			c.Series = append(c.Series, s)
			c.figure = figure{"Nodes by depth", "Each search tree of " + d.Case + ". A better rule wastes less on the way to the same answers."}
		}
	}
	return c
}

// Growth returns that chart for the first problem of a run.
func Growth(f *stats.Figures) Chart { return partsOf(f)[0].growthChart() }
