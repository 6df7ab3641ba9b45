package view

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/tourbench/tourbench/internal/human"
)

// A Series is one line of a chart. Its Y must be positive.
type Series struct {
	Name string
	X, Y []float64
}

// A Chart has Y on a log scale, and along X whole numbers or another log scale.
type Chart struct {
	figure
	XLabel, YLabel string
	YFormat        func(float64) string
	LogX           bool
	Series         []Series
}

func (Chart) template() string { return "chart" }

// WriteSVG writes the chart as a file of its own.
func (c Chart) WriteSVG(w io.Writer) error { return templates().ExecuteTemplate(w, "svg", c.Layout()) }

// A Layout is a chart in the coordinates of its template.
type Layout struct {
	XLabel, YLabel string
	Height         int
	XTicks, YTicks []tick
	Lines          []line
}

type line struct {
	Name, Colour, Dashes string
	Points               [][2]float64
	KeyX, KeyY           int
}

// The colours are those of Okabe and Ito, which are told apart with any colour vision. Lines differ in their dashes too.
var (
	palette = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"}
	dashes  = []string{"none", "7 3", "2 3", "9 3 2 3"}
)

// Layout places the lines, the ticks and the key.
func (c Chart) Layout() Layout {
	const left, right, top, bottom, keyTop, keyRow, keyColumn, keyColumns = 90, 535, 26, 270, 326, 20, 160, 3
	var xs, ys []float64
	for _, s := range c.Series {
		xs, ys = append(xs, s.X...), append(ys, s.Y...)
	}
	xs = slices.Compact(slices.Sorted(slices.Values(xs)))
	along := func(x float64) float64 { return x }
	if c.LogX {
		along = math.Log
	}
	lowest, highest := math.Floor(math.Log10(slices.Min(ys))), math.Floor(math.Log10(slices.Max(ys)))+1
	x := func(value float64) float64 {
		return math.Round(left + (right-left)*(along(value)-along(xs[0]))/(along(xs[len(xs)-1])-along(xs[0])))
	}
	y := func(value float64) float64 {
		return math.Round(bottom + (top-bottom)*(math.Log10(value)-lowest)/(highest-lowest))
	}

	l := Layout{XLabel: c.XLabel, YLabel: c.YLabel, Height: keyTop + keyRow*((len(c.Series)+keyColumns-1)/keyColumns)}
	const mostYTicks, letterWidth = 8, 9
	for exponent := lowest; exponent <= highest; exponent += math.Ceil((highest - lowest) / mostYTicks) {
		l.YTicks = append(l.YTicks, tick{c.YFormat(math.Pow(10, exponent)), y(math.Pow(10, exponent))})
	}
	for _, value := range xs {
		label := human.Commas(fmt.Sprintf("%.0f", value))
		if len(l.XTicks) == 0 || x(value)-l.XTicks[len(l.XTicks)-1].At > float64(letterWidth*(1+len(label))) {
			l.XTicks = append(l.XTicks, tick{label, x(value)})
		}
	}
	for i, s := range c.Series {
		drawn := line{Name: s.Name, Colour: palette[i%len(palette)], Dashes: dashes[i%len(dashes)]}
		drawn.KeyX, drawn.KeyY = left-keyRow+keyColumn*(i%keyColumns), keyTop+keyRow*(i/keyColumns)
		for at := range s.X {
			drawn.Points = append(drawn.Points, [2]float64{x(s.X[at]), y(s.Y[at])})
		}
		l.Lines = append(l.Lines, drawn)
	}
	return l
}
