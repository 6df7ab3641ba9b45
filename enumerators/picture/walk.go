package picture

import (
	"context"
	"fmt"
	"image/color"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/internal/human"
)

var (
	startMark     = ring(green)
	endMark       = outline(ink, vg.Point{X: -1, Y: -1}, vg.Point{X: 1, Y: -1}, vg.Point{X: 1, Y: 1}, vg.Point{X: -1, Y: 1})
	blockerMark   = outline(orange, vg.Point{X: -1.25}, vg.Point{Y: -1.25}, vg.Point{X: 1.25}, vg.Point{Y: 1.25})
	unvisitedMark = glyph(draw.RingGlyph{}, grey)
)

// Walk draws a walk on its spiral, with a close-up of its end. The size does not depend on the walk.
func Walk(ctx context.Context, file string, w queen.Walk) error {
	const side, column, margin, heading = 900, 400, 16, 56
	const width, height = side + column + 3*margin, side + heading + margin
	const widestCloseUp = 30 // squares from the end
	var blockers []int64
	closeUp := int64(4)
	for _, line := range w.Lines() {
		if w.Trapped && line.Blocker != 0 {
			blockers = append(blockers, line.Blocker)
			squaresAway := line.Distance * max(line.Step.X, -line.Step.X, line.Step.Y, -line.Step.Y)
			closeUp = min(max(closeUp, squaresAway), widestCloseUp)
		}
	}
	ending := "stopped by the limit"
	if w.Trapped {
		ending = "trapped"
	}
	last := w.Terms[len(w.Terms)-1]
	return save(file, width, height, func(c draw.Canvas) error {
		title := fmt.Sprintf("%v: %s on %d after %s", w.Rule, ending, last, human.Plural(len(w.Terms), "term"))
		write(c, vg.Point{X: margin, Y: height - heading/2}, 19, draw.XLeft, ink, title)

		canZoom := strings.EqualFold(filepath.Ext(file), ".svg")
		whole := panel{Canvas: c, walk: w, blockers: blockers, canZoom: canZoom}
		whole.Rectangle = vg.Rectangle{Min: vg.Point{X: margin, Y: margin}, Max: vg.Point{X: margin + side, Y: margin + side}}
		whole.fit()
		whole.paint(ctx)

		const left = side + 2*margin
		end := panel{Canvas: c, walk: w, blockers: blockers, canZoom: true, span: 2*closeUp + 1}
		end.corner = queen.Point{X: queen.Locate(last).X - closeUp, Y: queen.Locate(last).Y - closeUp}
		end.Rectangle = vg.Rectangle{Min: vg.Point{X: left, Y: margin}, Max: vg.Point{X: left + column, Y: margin + column}}
		end.paint(ctx)
		write(c, vg.Point{X: left, Y: margin + column + 14}, 14, draw.XLeft, ink, "The end, close up")
		legend(c, vg.Point{X: left, Y: margin + side - 10}, whole)
		return ctx.Err()
	})
}

func legend(c draw.Canvas, at vg.Point, whole panel) {
	const rampWidth = 300
	next := func(text string) {
		write(c, at.Add(vg.Point{X: 32}), 14, draw.XLeft, ink, text)
		at.Y -= 28
	}
	entry := func(symbol mark, radius vg.Length, text string) {
		symbol(c, at.Add(vg.Point{X: 11}), radius)
		next(text)
	}
	terms := whole.walk.Terms
	entry(startMark, 8, fmt.Sprint("start, ", terms[0]))
	entry(endMark, 7, fmt.Sprint("end, ", terms[len(terms)-1]))
	if len(whole.blockers) > 0 {
		entry(blockerMark, 7, "visited square that closes a move")
	}
	visited := "visited prime"
	if whole.walk.Rule.Target != queen.Prime || whole.walk.Rule.Own != nil {
		visited = "visited square"
	}
	entry(glyph(draw.CircleGlyph{}, timeColour(0.3)), 4, visited)
	entry(unvisitedMark, 4, "unvisited prime")
	c.StrokeLine2(draw.LineStyle{Color: faint, Width: 3}, at.X, at.Y, at.X+22, at.Y)
	next("the spiral")
	write(c, at, 14, draw.XLeft, ink, "the path, coloured by time:")
	for x := range rampWidth {
		corner := at.Add(vg.Point{X: vg.Length(x), Y: -30})
		fill(c, vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: 1.5, Y: 14})}, timeColour(float64(x)/rampWidth))
	}
	write(c, at.Add(vg.Point{Y: -42}), 12, draw.XLeft, ink, "a(1)")
	write(c, at.Add(vg.Point{X: rampWidth, Y: -42}), 12, draw.XRight, ink, fmt.Sprintf("a(%d)", len(terms)))
	scale := fmt.Sprintf("The large view is %s squares across.", human.Int(whole.span))
	if !whole.detailed() {
		scale += "\nAt that scale it shows the path alone."
	}
	write(c, at.Add(vg.Point{Y: -86}), 13, draw.XLeft, ink, scale)
}

// timeColour runs from dark violet to amber. Its lightness rises all the way, so it reads without colour.
func timeColour(fraction float64) color.RGBA {
	stops := [...][3]float64{{48, 18, 110}, {40, 100, 175}, {30, 160, 140}, {130, 185, 60}, {235, 175, 30}}
	position := min(max(fraction, 0), 0.9999) * float64(len(stops)-1)
	from, to, part := stops[int(position)], stops[int(position)+1], position-float64(int(position))
	mix := func(channel int) uint8 { return uint8(from[channel] + part*(to[channel]-from[channel])) }
	return color.RGBA{mix(0), mix(1), mix(2), 255}
}
