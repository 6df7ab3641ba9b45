package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/chart"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/runfile"
)

// A growth is a contender's time on square boards.
type growth struct {
	chart.Series
	tree tour.Tree
	work []float64
}

func growths(r *runfile.Run) []growth {
	squares := slices.SortedFunc(slices.Values(r.Workloads), func(a, b *runfile.Workload) int { return a.Side - b.Side })
	var all []growth
	for _, name := range strategies(r, runfile.Tour) {
		g := growth{Series: chart.Series{Name: name}}
		for _, w := range squares {
			if e := w.Entry(name); e != nil && w.Side > 0 && !slices.Contains(g.X, float64(w.Side)) {
				g.X, g.Y, g.tree = append(g.X, float64(w.Side)), append(g.Y, Time(e).Value), tour.Tree(e.Tree)
				g.work = append(g.work, float64(e.Work))
			}
		}
		if len(g.X) > 1 {
			all = append(all, g)
		}
	}
	return all
}

// fit takes the largest boards. A search grows with the cells, and a sweep with the side. The rate
// is that of the work where that is counted, since set-up flattens the times of small boards.
func (g growth) fit() (rate float64, unit string, next float64) {
	size, unit := func(side float64) float64 { return side * side }, "cell"
	if g.tree == tour.Frontier {
		size, unit = func(side float64) float64 { return side }, "row and column"
	}
	cost, last := g.work, len(g.X)-1
	if slices.Contains(cost, 0) {
		cost = g.Y
	}
	var x, y []float64
	for i := max(0, last-2); i <= last; i++ {
		x, y = append(x, size(g.X[i])), append(y, math.Log(cost[i]))
	}
	_, slope := stat.LinearRegression(x, y, nil, false)
	return math.Exp(slope), unit, g.Y[last] * math.Exp(slope*(size(g.X[last]+1)-size(g.X[last])))
}

func growthTable(r *runfile.Run) human.Table {
	t := human.Table{Header: []string{"strategy", "fitted rate", "next", "estimated time"}, Align: "lllr"}
	for _, g := range growths(r) {
		rate, unit, next := g.fit()
		predicted := human.Seconds(next)
		if next > 100 {
			predicted = human.Roughly(next)
		}
		t.Add(g.Name, human.Times(rate)+" a "+unit, fmt.Sprintf("%vx%[1]v", g.X[len(g.X)-1]+1), predicted)
	}
	return t
}

// GrowthChart shows the plainest contender and the fastest of each tree, or all of them if they are few.
func GrowthChart(r *runfile.Run) chart.Chart {
	c := chart.Chart{XLabel: "side of the board", YLabel: "time", YFormat: func(seconds float64) string {
		return strings.NewReplacer(".00 ", " ", ".0 ", " ").Replace(human.Seconds(seconds))
	}}
	all := slices.DeleteFunc(growths(r), func(g growth) bool { return strings.Contains(g.Name, ":threads=") })
	for i, g := range all {
		beaten := slices.ContainsFunc(all, func(other growth) bool {
			return other.tree == g.tree && cmp.Or(len(other.X)-len(g.X), cmp.Compare(g.Y[len(g.Y)-1], other.Y[len(other.Y)-1])) > 0
		})
		if i == 0 || len(all) <= 7 || g.tree == "" || g.tree != tour.Womack && !beaten {
			c.Series = append(c.Series, g.Series)
		}
	}
	return c
}

func depthChart(r *runfile.Run) chart.Chart {
	c := chart.Chart{XLabel: "cells in the path", YLabel: "nodes", YFormat: func(nodes float64) string { return human.Int(uint64(nodes)) }}
	for _, d := range r.Depths {
		s := chart.Series{Name: d.Tree, Y: d.Nodes}
		for depth := range d.Nodes {
			s.X = append(s.X, float64(depth+1))
		}
		if len(s.X) > 1 {
			c.Series = append(c.Series, s)
		}
	}
	return c
}
