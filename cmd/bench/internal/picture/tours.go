package picture

import (
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tourbench/tourbench/enumerators/tour"
)

// MaxTours is the most tours on one sheet.
const MaxTours = 1000

// Tours draws a sheet of tours of b, under a title.
func Tours(file, title string, b tour.Board, tours []tour.Tour) error {
	const margin, heading, pageWidth, largestCell = 18, 52, 1100, 22
	// Each board has a gap of one cell to its right and below it.
	pitchX, pitchY := float64(b.Cols+1), float64(b.Rows+1)
	across := min(max(1, int(math.Ceil(math.Sqrt(1.4*float64(len(tours))*pitchY/pitchX)))), len(tours))
	down := (len(tours) + across - 1) / across
	wide, high := vg.Length(float64(across)*pitchX-1), vg.Length(float64(down)*pitchY-1)
	cell := min(largestCell, max(pageWidth, 4*min(wide, 600))/wide, 3*pageWidth/high)
	width, height := max(wide*cell+2*margin, 420), high*cell+2*margin+heading
	start, end := glyph(draw.CircleGlyph{}, green), glyph(draw.BoxGlyph{}, orange)

	return save(file, width, height, func(c draw.Canvas) error {
		write(c, vg.Point{X: margin, Y: height - 22}, 15, draw.XLeft, ink, title)
		key := func(x vg.Length, symbol mark, text string) {
			symbol(c, vg.Point{X: x + 5, Y: height - 46}, 5)
			write(c, vg.Point{X: x + 15, Y: height - 46}, 12, draw.XLeft, ink, text)
		}
		if key(margin, start, "start"); !b.Closed {
			key(margin+64, end, "end")
		}
		for i, t := range tours {
			centre := func(row, col int) vg.Point {
				x, y := float64(i%across)*pitchX+float64(col)+0.5, float64(i/across)*pitchY+float64(row)+0.5
				return vg.Point{X: margin + vg.Length(x)*cell, Y: height - heading - margin - vg.Length(y)*cell}
			}
			fill(c, vg.Rectangle{Min: around(centre(b.Rows-1, 0), cell/2).Min, Max: around(centre(0, b.Cols-1), cell/2).Max}, faint)
			for _, hole := range b.Holes {
				fill(c, around(centre(hole.Row-1, hole.Col-1), cell/2), ink)
			}
			at := func(number int) vg.Point { return centre((number-1)/b.Cols, (number-1)%b.Cols) }
			var path vg.Path
			path.Move(at(t[0]))
			for _, number := range t[1:] {
				path.Line(at(number))
			}
			if b.Closed {
				path.Close()
			}
			c.SetLineStyle(draw.LineStyle{Color: blue, Width: cell * 0.3})
			c.Stroke(path)
			if start(c, at(t[0]), cell*0.34); !b.Closed {
				end(c, at(t[len(t)-1]), cell*0.34)
			}
		}
		return nil
	})
}
