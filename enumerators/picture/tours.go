package picture

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tourbench/tourbench/enumerators/tour"
)

// MaxTours is the most tours on one sheet.
const MaxTours = 1000

// titleWidth is about the room that a title takes.
func titleWidth(title string) vg.Length { return vg.Length(len(title)) * 7.4 }

// Tours draws a sheet of tours, under a title.
func Tours(file, title string, l Layout, closed bool, tours []tour.Tour) error {
	const margin, heading, pageWidth, largestCell = 18, 52, 1100, 22
	// Each board has a gap of one cell to its right and below it.
	pitchX, pitchY := float64(l.wide+1), float64(l.high+1)
	across := min(max(1, int(math.Ceil(math.Sqrt(1.4*float64(len(tours))*pitchY/pitchX)))), len(tours))
	down := (len(tours) + across - 1) / across
	wide, high := vg.Length(float64(across)*pitchX-1), vg.Length(float64(down)*pitchY-1)
	cell := min(largestCell, max(pageWidth, 4*min(wide, 600))/wide, 3*pageWidth/high)
	width, height := max(wide*cell, titleWidth(title))+2*margin, high*cell+2*margin+heading
	start, end := glyph(draw.CircleGlyph{}, green), glyph(draw.BoxGlyph{}, orange)
	return save(file, width, height, func(c draw.Canvas) error {
		write(c, vg.Point{X: margin, Y: height - 22}, 15, draw.XLeft, ink, title)
		key := func(x vg.Length, symbol mark, text string) {
			symbol(c, vg.Point{X: x + 5, Y: height - 46}, 5)
			write(c, vg.Point{X: x + 15, Y: height - 46}, 12, draw.XLeft, ink, text)
		}
		key(margin, start, "start")
		if !closed {
			key(margin+64, end, "end")
		}
		for i, t := range tours {
			place := func(s spot) vg.Point {
				x, y := float64(i%across)*pitchX+s.x, float64(i/across)*pitchY+s.y
				return vg.Point{X: margin + vg.Length(x)*cell, Y: height - heading - margin - vg.Length(y)*cell}
			}
			l.background(c, place, cell)
			if closed { // going on to the second cell joins the last corner too
				t = append(slices.Clone(t), t[:2]...)
			}
			l.paintPath(c, t, place, cell)
			start(c, place(l.at(t[0])), cell*(0.19+l.lineWidth/2))
			if !closed {
				end(c, place(l.at(t[len(t)-1])), cell*(0.19+l.lineWidth/2))
			}
		}
		return nil
	})
}

func (l Layout) paintPath(c draw.Canvas, path []int, place func(spot) vg.Point, cell vg.Length) {
	c.Rectangle = l.box(place)
	for _, stroke := range l.strokes(path) {
		points := make([]vg.Point, len(stroke))
		for i, s := range stroke {
			points[i] = place(s)
		}
		c.StrokeLines(draw.LineStyle{Color: blue, Width: cell * l.lineWidth}, c.ClipLinesXY(points)...)
	}
}
