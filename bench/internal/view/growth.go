package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/chart"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/internal/human"
)

// A growth is a contender's time on a family of cases.
type growth struct {
	chart.Series
	tree string
	work []float64
}

func (f *Figures) growths(p *runfile.Problem) []growth {
	bySize := slices.SortedFunc(slices.Values(f.of(p)), func(a, b *Standings) int { return a.Size - b.Size })
	var all []growth
	for _, name := range f.contenders(p) {
		g := growth{Series: chart.Series{Name: name}}
		for _, s := range bySize {
			if row := s.Row(name); row != nil && s.Size > 0 && !slices.Contains(g.X, float64(s.Size)) {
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

// GrowthTable gives the rate between each contender's two largest cases. It goes by the work where
// that is counted, since set-up flattens the times of small cases.
func (f *Figures) growthTable(p *runfile.Problem) human.Table {
	t := human.Table{Header: []string{"strategy", "from size", "to", "grows"}, Align: "lrrr"}
	for _, g := range f.growths(p) {
		cost, last := g.work, len(g.X)-1
		if slices.Contains(cost, 0) {
			cost = g.Y
		}
		t.Add(g.Name, fmt.Sprint(g.X[last-1]), fmt.Sprint(g.X[last]), human.Times(cost[last]/cost[last-1]))
	}
	return t
}

// GrowthChart shows the plainest contender and the fastest of each tree, or all of them if they are few.
func (f *Figures) GrowthChart(p *runfile.Problem) chart.Chart {
	const few = 7
	c := chart.Chart{XLabel: "size of the " + p.Key, YLabel: "time", YFormat: roundSeconds}
	all := slices.DeleteFunc(f.growths(p), func(g growth) bool { return strings.Contains(g.Name, ":") })
	for i, g := range all {
		beaten := slices.ContainsFunc(all, func(other growth) bool {
			return other.tree == g.tree && cmp.Or(len(other.X)-len(g.X), cmp.Compare(g.Y[len(g.Y)-1], other.Y[len(other.Y)-1])) > 0
		})
		if i == 0 || len(all) <= few || g.tree == "" || !beaten {
			c.Series = append(c.Series, g.Series)
		}
	}
	return c
}

// depthChart also returns the name of the case that it is for.
func (f *Figures) depthChart(p *runfile.Problem) (c chart.Chart, name string) {
	c = chart.Chart{XLabel: "depth", YLabel: "nodes", YFormat: func(nodes float64) string { return human.Int(uint64(nodes)) }}
	for _, d := range f.Depths {
		s := chart.Series{Name: d.Tree, Y: d.Nodes}
		for depth := range d.Nodes {
			s.X = append(s.X, float64(depth+1))
		}
		if cmp.Or(d.Kind, f.problems()[0].Name) == p.Name && len(s.X) > 1 {
			c.Series, name = append(c.Series, s), d.Case
		}
	}
	return c, name
}
