package view

import (
	"fmt"
	"io"
	"math"

	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// A Comparison is the page of bench compare.
type Comparison struct {
	Title, Summary  string
	Failed          bool
	Intervals       []Interval
	Table, Machine  human.Table
	Sections        []Section
	Notes, Warnings []string
	Profiles        []runfile.Profile // each new one, and then its old one
}

// An Interval is a ratio to plot.
type Interval struct {
	Label, Figure string
	Ratio         stats.Estimate
	Threshold     float64
	Alarming      bool
}

// An intervalPlot has no change in its middle.
type intervalPlot struct {
	Bars        []bar
	Least, Most string
}

// A bar has its places in percent: each To from the right, and the others from the left.
type bar struct {
	Interval
	At, From, To, BandFrom, BandTo float64
}

func plotIntervals(all []Interval) *intervalPlot {
	if len(all) == 0 {
		return nil
	}
	const margin, widest = 1.25, 8
	reach := 0.02
	for _, each := range all {
		reach = max(reach, 2*math.Log1p(each.Threshold), margin*math.Abs(math.Log(each.Ratio.Value)))
	}
	reach = min(reach, math.Log(widest))
	place := func(ratio float64) float64 { return math.Round(500+500*min(max(math.Log(ratio)/reach, -1), 1)) / 10 }
	percent := func(ratio float64) string { return fmt.Sprintf("%+.0f%%", 100*(ratio-1)) }
	plot := &intervalPlot{Least: percent(math.Exp(-reach)), Most: percent(math.Exp(reach))}
	for _, each := range all {
		band := place(1 / (1 + each.Threshold))
		plot.Bars = append(plot.Bars, bar{each, place(each.Ratio.Value), place(each.Ratio.Low), place(1 / each.Ratio.High), band, band})
	}
	return plot
}

// Write writes the page.
func (c Comparison) Write(w io.Writer) error {
	var graphs []pageProfile
	for i, p := range c.Profiles {
		graphs = append(graphs, newPageProfile(p, nil, ""))
		if i%2 == 0 {
			graphs[i].Base = i + 1
		}
	}
	return templates().ExecuteTemplate(w, "compare.html", struct {
		Comparison
		Plot   *intervalPlot
		Graphs []pageProfile
	}{c, plotIntervals(c.Intervals), graphs})
}
