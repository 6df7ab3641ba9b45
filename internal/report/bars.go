package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/runfile"
)

// A bar is one row of a bar chart on a log scale.
type bar struct {
	Label, Figure, Note string
	Historical          bool
	Width               float64 // in percent
	value               float64
}

// scaled sorts bars from the longest, and gives them widths from a third of the shortest.
func scaled(bars []bar) []bar {
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Compare(b.value, a.value) })
	for i, b := range bars {
		origin := bars[len(bars)-1].value / 3
		bars[i].Width = math.Round(1000*math.Log(b.value/origin)/math.Log(bars[0].value/origin)) / 10
	}
	return bars
}

func ladderBars(w *runfile.Workload) []bar {
	var bars []bar
	ladder := slowestFirst(w)
	for i, e := range ladder {
		b := bar{Label: e.Strategy, value: Time(e).Value, Figure: human.Seconds(Time(e).Value)}
		if i > 0 {
			gain := Compare(w, ladder[i-1], e)
			if b.Note = gain.String(); gain.Fewer > 0 {
				b.Note += fmt.Sprintf(" = %s fewer × %s cheaper", human.Figure(gain.Fewer), human.Figure(gain.Cheaper))
			}
		}
		bars = append(bars, b)
	}
	return scaled(bars)
}

func cycleBars(r *runfile.Run) []bar {
	var bars []bar
	for _, name := range strategies(r, runfile.Tour) {
		if w, e := largest(r, name); Cycles(w, e) > 0 {
			bars = append(bars, bar{Label: name, value: Cycles(w, e), Figure: human.Figure(Cycles(w, e)), Note: fmt.Sprintf("per %s on %s", w.Unit(e), w.Name)})
		}
	}
	if len(bars) == 0 {
		return nil
	}
	womack, qscgz := known.Thread()
	for _, p := range []known.Posting{womack, qscgz} {
		bars = append(bars, bar{Label: p.Poster, value: p.CyclesPerRecursion, Figure: human.Int(int(p.CyclesPerRecursion)), Note: "historical: " + p.Machine, Historical: true})
	}
	return scaled(bars)
}

// A spread shows each sample of a workload against its contender's median. Positions are in percent.
type spread struct {
	Title                 string
	Open                  bool
	NoiseLeft, NoiseWidth float64
	Rows                  []spreadRow
}

type spreadRow struct {
	Label string
	Dots  []float64
}

// maxDots keeps the page small after very many rounds. The dots are then evenly spaced quantiles.
const maxDots = 60

func spreads(r *runfile.Run) []spread {
	// The track runs from half the median to twice the median.
	position := func(ratio float64) float64 { return math.Round(min(max(500+500*math.Log2(ratio), 0), 1000)) / 10 }
	var all []spread
	for _, w := range r.Workloads {
		s := spread{Title: w.Name, Open: w == headline(r, runfile.Tour), NoiseLeft: position(1 / (1 + w.Noise()))}
		if s.NoiseWidth = 2 * (50 - s.NoiseLeft); w.Noise() > 0 {
			s.Title += ", noise floor " + percent(w.Noise())
		}
		for _, e := range w.Entries {
			if len(e.Samples) == 0 {
				continue
			}
			row, sorted, middle := spreadRow{Label: e.Strategy}, slices.Sorted(slices.Values(e.Seconds())), Time(e).Value
			if e.Control {
				row.Label += " again"
			}
			dots := min(maxDots, len(sorted))
			for i := range dots {
				row.Dots = append(row.Dots, position(sorted[i*(len(sorted)-1)/max(1, dots-1)]/middle))
			}
			s.Rows = append(s.Rows, row)
		}
		if len(s.Rows) > 0 {
			all = append(all, s)
		}
	}
	return all
}
