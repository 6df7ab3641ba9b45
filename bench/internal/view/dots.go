package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/internal/human"
)

// A dotChart marks values on a logarithmic axis. A bar would need a zero, and that axis has none. Positions are in percent.
type dotChart struct {
	Dots  []dot
	Ticks []tick
}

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

func newDotChart(dots []dot, label func(float64) string) *dotChart {
	dots = slices.DeleteFunc(dots, func(d dot) bool { return !(d.value > 0) })
	if len(dots) < 2 {
		return nil
	}
	byValue := func(a, b dot) int { return cmp.Compare(a.value, b.value) }
	first := math.Floor(math.Log10(slices.MinFunc(dots, byValue).value))
	last := math.Floor(math.Log10(slices.MaxFunc(dots, byValue).value)) + 1
	position := func(exponent float64) float64 { return math.Round(1000*(exponent-first)/(last-first)) / 10 }
	c := &dotChart{Dots: dots}
	for i := range dots {
		dots[i].At = position(math.Log10(dots[i].value))
	}
	const mostTicks = 4
	for exponent := first; exponent <= last; exponent += math.Ceil((last - first) / (mostTicks - 1)) {
		c.Ticks = append(c.Ticks, tick{label(math.Pow(10, exponent)), position(exponent)})
	}
	return c
}

var roundZeros = strings.NewReplacer(".00 ", " ", ".0 ", " ")

func roundSeconds(seconds float64) string { return roundZeros.Replace(human.Seconds(seconds)) }

func timeDots(s *Standings) *dotChart {
	var dots []dot
	for _, row := range s.Rows {
		dots = append(dots, dot{Label: row.Strategy, value: row.Time.Value, Figure: human.Seconds(row.Time.Value), Note: s.speedupOf(row)})
	}
	return newDotChart(dots, roundSeconds)
}

func (f *Figures) cycleDots(p *runfile.Problem) *dotChart {
	var dots []dot
	for _, name := range f.contenders(p) {
		s := f.longest(p, name)
		row := s.Row(name)
		_, unit := s.Per(row.Entry)
		dots = append(
			dots,
			dot{Label: name, value: row.Cycles.Value, Figure: human.Figure(row.Cycles.Value), Note: fmt.Sprintf("each %s, on %s", unit, s.Name)},
		)
	}
	if p.History != nil && len(dots) > 0 {
		for _, r := range p.History.Records {
			dots = append(
				dots,
				dot{Label: r.Name, value: r.Cycles, Figure: human.Figure(r.Cycles), Note: "historical: " + r.Machine, Historical: true},
			)
		}
	}
	return newDotChart(dots, func(cycles float64) string { return strconv.FormatFloat(cycles, 'f', -1, 32) })
}

// A spreadRow shows each round of a contender against its time. Positions are in percent.
type spreadRow struct {
	Label         string
	Kept, Typical []float64
}

// maxDots keeps the page small after very many rounds. The dots are then evenly spaced quantiles.
const maxDots = 60

func (s *Standings) spreads() (rows []spreadRow) {
	for _, row := range s.Rows {
		// The track runs from half the time to twice the time.
		positions := func(seconds []float64) (at []float64) {
			sorted := slices.Sorted(slices.Values(seconds))
			dots := min(maxDots, len(sorted))
			for i := range dots {
				ratio := sorted[i*(len(sorted)-1)/max(1, dots-1)] / row.Time.Value
				at = append(at, math.Round(min(max(500+500*math.Log2(ratio), 0), 1000))/10)
			}
			return at
		}
		spread := spreadRow{Label: row.Strategy, Kept: positions(nonZero(row.byRound))}
		if s.Quiet {
			spread.Typical = positions(row.Seconds())
		}
		rows = append(rows, spread)
	}
	return rows
}
