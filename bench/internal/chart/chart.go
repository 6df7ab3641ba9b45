// Package chart draws line charts with a log scale, as SVG. Lines differ in dashes and marks as well as colour.
package chart

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/tourbench/tourbench/internal/human"
)

// A Series is one line. Its Y must be positive.
type Series struct {
	Name string
	X, Y []float64
}

// A Chart has Y on a log scale, and along X whole numbers or another log scale.
type Chart struct {
	XLabel, YLabel string
	YFormat        func(float64) string
	LogX           bool
	Series         []Series
}

// The colours of Okabe and Ito, which are told apart with any colour vision.
var (
	palette = []color.RGBA{
		{0x00, 0x72, 0xB2, 255},
		{0xD5, 0x5E, 0x00, 255},
		{0x00, 0x9E, 0x73, 255},
		{0xCC, 0x79, 0xA7, 255},
		{0xE6, 0x9F, 0x00, 255},
		{0x56, 0xB4, 0xE9, 255},
	}
	glyphs = []draw.GlyphDrawer{
		draw.CircleGlyph{},
		draw.BoxGlyph{},
		draw.PyramidGlyph{},
		draw.CircleGlyph{},
		draw.BoxGlyph{},
		draw.PyramidGlyph{},
		draw.RingGlyph{},
	}
	dashes = [][]vg.Length{nil, {5, 2}, {1.5, 2}, {7, 2, 1.5, 2}}
	ink    = color.RGBA{0x22, 0x22, 0x23, 255}
	faint  = color.RGBA{0xDD, 0xDD, 0xDE, 255}
)

// File returns the chart as a file of its own, on white.
func (c Chart) File() (string, error) { return c.svg(color.White, 560, 330) }

var fixedSize = regexp.MustCompile(`(?s)^.*?<svg width="[^"]*" height="[^"]*"`)

// Inline returns the chart for a page that defines the colours --ink and --line. It takes the width that it is given.
func (c Chart) Inline() (string, error) {
	svg, err := c.svg(nil, 380, 290)
	themed := strings.NewReplacer(":#222223", ":var(--ink)", ":#DDDDDE", ":var(--line)")
	return themed.Replace(fixedSize.ReplaceAllString(svg, "<svg")), err
}

func (c Chart) svg(background color.Color, width, height vg.Length) (string, error) {
	p := plot.New()
	p.BackgroundColor = background
	p.X.Label.Text, p.Y.Label.Text = c.XLabel, c.YLabel
	p.Y.Scale, p.Y.Tick.Marker, p.X.Tick.Marker = plot.LogScale{}, plot.TickerFunc(c.decades), plot.TickerFunc(wholeNumbers)
	if c.LogX {
		p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, plot.TickerFunc(c.ownSizes)
	}
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Color, axis.Tick.Color = ink, ink
	}
	for _, text := range []*draw.TextStyle{&p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label, &p.Legend.TextStyle} {
		text.Color, text.Font.Variant, text.Font.Size = ink, "Sans", 11
	}
	p.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: faint, Width: 0.5}})
	for i, s := range c.Series {
		points := make(plotter.XYs, len(s.X))
		for j := range points {
			points[j] = plotter.XY{X: s.X[j], Y: s.Y[j]}
		}
		line, marks, err := plotter.NewLinePoints(points)
		if err != nil {
			return "", fmt.Errorf("cannot draw %s: %w", s.Name, err)
		}
		line.Color, line.Width, line.Dashes = palette[i%len(palette)], 1.5, dashes[i%len(dashes)]
		marks.Color, marks.Shape, marks.Radius = line.Color, glyphs[i%len(glyphs)], 2.8
		p.Add(line, marks)
		p.Legend.Add(fmt.Sprintf("%.18s", human.Printable(s.Name)), line, marks)
	}
	p.Y.Min, p.Y.Max = math.Pow(10, math.Floor(math.Log10(p.Y.Min))), math.Pow(10, math.Floor(math.Log10(p.Y.Max))+1)

	// The legend stands beside the plot, where it can hide no line.
	svg := vgsvg.New(width, height)
	canvas := draw.New(svg)
	if background != nil {
		canvas.SetColor(background)
		canvas.Fill(canvas.Path())
	}
	legend := p.Legend
	p.Legend = plot.NewLegend()
	legend.Top, legend.Left, legend.Padding = true, true, 4
	legendWidth := legend.Rectangle(canvas).Size().X * 1.15 // the reader's font may be wider
	p.Draw(draw.Crop(canvas, 6, -legendWidth-10, 2, -4))
	legend.Draw(draw.Crop(canvas, width-legendWidth, 0, 0, -6))
	var text bytes.Buffer
	_, err := svg.WriteTo(&text)
	return strings.ReplaceAll(text.String(), "font-family:Liberation Sans", "font-family:Liberation Sans,Arial,sans-serif"), err
}

func (c Chart) decades(low, high float64) []plot.Tick {
	var ticks []plot.Tick
	first, last := int(math.Round(math.Log10(low))), int(math.Round(math.Log10(high)))
	for exponent := first; exponent <= last; exponent += 1 + (last-first)/9 {
		value := math.Pow(10, float64(exponent))
		ticks = append(ticks, plot.Tick{Value: value, Label: c.YFormat(value)})
	}
	return ticks
}

// ownSizes marks the values of X that were measured, as far as their labels have room.
func (c Chart) ownSizes(low, high float64) (ticks []plot.Tick) {
	var sizes []float64
	for _, s := range c.Series {
		sizes = append(sizes, s.X...)
	}
	slices.Sort(sizes)
	room, last := math.Pow(high/low, 0.22), 0.0
	for _, size := range slices.Compact(sizes) {
		tick := plot.Tick{Value: size}
		if size >= last*room {
			tick.Label, last = human.Int(int64(size)), size
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

func wholeNumbers(low, high float64) []plot.Tick {
	var ticks []plot.Tick
	for value := math.Ceil(low); value <= high; value += math.Ceil((high - low + 1) / 8) {
		ticks = append(ticks, plot.Tick{Value: value, Label: fmt.Sprint(value)})
	}
	return ticks
}
