package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// A dotChart marks values on a logarithmic axis. A bar would need a zero, and that axis has none. Positions are in percent.
type dotChart struct {
	figure
	Dots  []dot
	Ticks []tick
}

func (dotChart) template() string { return "dots" }

type dot struct {
	Label, Figure, Note string
	Historical          bool
	At                  float64
	value               float64
}

type tick struct {
	Label string
	At    float64
}

func newDotChart(dots []dot, label func(float64) string) dotChart {
	dots = slices.DeleteFunc(dots, func(d dot) bool { return !(d.value > 0) })
	if len(dots) < 2 {
		return dotChart{}
	}
	byValue := func(a, b dot) int { return cmp.Compare(a.value, b.value) }
	first := math.Floor(math.Log10(slices.MinFunc(dots, byValue).value))
	last := math.Floor(math.Log10(slices.MaxFunc(dots, byValue).value)) + 1
	position := func(exponent float64) float64 { return math.Round(1000*(exponent-first)/(last-first)) / 10 }
	c := dotChart{Dots: dots}
	for i := range dots {
		dots[i].At, dots[i].Figure = position(math.Log10(dots[i].value)), human.Figure(dots[i].value)
	}
	const mostTicks = 4
	for exponent := first; exponent <= last; exponent += math.Ceil((last - first) / (mostTicks - 1)) {
		c.Ticks = append(c.Ticks, tick{label(math.Pow(10, exponent)), position(exponent)})
	}
	return c
}

var roundZeros = strings.NewReplacer(".00 ", " ", ".0 ", " ")

func roundSeconds(seconds float64) string { return roundZeros.Replace(human.Seconds(seconds)) }

func (p part) cycleDots() dotChart {
	var dots []dot
	for _, name := range p.contenders() {
		t := p.longest(name)
		row := t.Row(name)
		_, unit := t.Per(row.Entry)
		dots = append(dots, dot{Label: name, value: row.Cycles.Value, Note: fmt.Sprintf("each %s, on %s", unit, t.Name)})
	}
	if p.History != nil && len(dots) > 0 {
		for _, r := range p.History.Records {
			dots = append(dots, dot{Label: r.Name, value: r.Cycles, Note: "historical: " + r.Machine, Historical: true})
		}
	}
	c := newDotChart(dots, func(cycles float64) string { return strconv.FormatFloat(cycles, 'f', -1, 32) })
	c.figure = figure{"Cycles for each unit of work", "From the case on which each strategy ran longest."}
	return c
}

// A spreadChart shows each round of each contender against its time.
type spreadChart struct {
	figure
	Rows []spreadRow
}

func (spreadChart) template() string { return "spreads" }

// A spreadRow has its positions in percent.
type spreadRow struct {
	Label         string
	Kept, Typical []float64
}

// spreads takes nil too.
func spreads(t *stats.Table) (c spreadChart) {
	if t == nil {
		return c
	}
	c.figure = figure{"The rounds on " + t.Name, "Each dot is one round."}
	if t.Quiet {
		c.Note += " Blue dots are the cost on a quiet core, and rings the wall time as the machine then was."
	}
	for _, row := range t.Rows {
		spread := spreadRow{Label: row.Strategy, Kept: positions(stats.NonZero(row.Times), row.Time.Value)}
		if t.Quiet {
			spread.Typical = positions(row.Samples.Values(record.TimeMetric), row.Time.Value)
		}
		c.Rows = append(c.Rows, spread)
	}
	return c
}

// positions places times on a track from half the middle one to twice that.
func positions(seconds []float64, middle float64) (at []float64) {
	const mostDots = 60 // which keeps the page small; more are shown as evenly spaced quantiles
	sorted := slices.Sorted(slices.Values(seconds))
	dots := min(mostDots, len(sorted))
	for i := range dots {
		ratio := sorted[i*(len(sorted)-1)/max(1, dots-1)] / middle
		at = append(at, math.Round(min(max(500+500*math.Log2(ratio), 0), 1000))/10)
	}
	return at
}
