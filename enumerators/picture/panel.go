package picture

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"math/big"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tourbench/tourbench/enumerators/queen"
)

// A panel shows a square of the spiral.
type panel struct {
	draw.Canvas
	walk     queen.Walk
	blockers []int64
	corner   queen.Point // its lowest x and y
	span     int64
	// canZoom says that the marked squares get their numbers, however small.
	canZoom bool
}

// fit takes in the whole walk.
func (p *panel) fit() {
	low := queen.Locate(p.walk.Terms[0])
	high := low
	for _, term := range p.walk.Terms {
		at := queen.Locate(term)
		low, high = queen.Point{X: min(low.X, at.X), Y: min(low.Y, at.Y)}, queen.Point{X: max(high.X, at.X), Y: max(high.Y, at.Y)}
	}
	extent := max(high.X-low.X, high.Y-low.Y, 4)
	p.span = extent + 3 + extent/40*2
	p.corner = queen.Point{X: (low.X + high.X - p.span + 1) >> 1, Y: (low.Y + high.Y - p.span + 1) >> 1}
}

func (p *panel) cell() vg.Length { return p.Size().X / vg.Length(p.span) }

// detailed reports whether single squares can be made out.
func (p *panel) detailed() bool { return p.cell() >= 2 }

func (p *panel) place(at queen.Point) vg.Point {
	return p.Min.Add(vg.Point{X: vg.Length(at.X-p.corner.X) + 0.5, Y: vg.Length(at.Y-p.corner.Y) + 0.5}.Scale(p.cell()))
}

func (p *panel) when(term int) color.RGBA {
	return timeColour(float64(term) / float64(len(p.walk.Terms)))
}

func (p *panel) paint(ctx context.Context) {
	if p.detailed() {
		p.paintSpiral()
		p.paintSquares(p.paintPath(ctx))
	} else {
		p.DrawImage(p.Rectangle, p.raster(ctx))
	}
	special := func(symbol mark, least vg.Length, number int64) {
		if at := p.place(queen.Locate(number)); p.Contains(at) {
			symbol(p.Canvas, at, max(least, p.cell()*0.47))
		}
	}
	for _, blocker := range p.blockers {
		special(blockerMark, 3, blocker)
	}
	special(startMark, 7, p.walk.Terms[0])
	special(endMark, 6, p.walk.Terms[len(p.walk.Terms)-1])
	p.SetLineStyle(draw.LineStyle{Color: grey, Width: 0.7})
	p.Stroke(p.Path())
}

// paintSpiral joins consecutive numbers, in straight runs along each row and each column.
func (p *panel) paintSpiral() {
	style := draw.LineStyle{Color: faint, Width: min(3, p.cell()/5)}
	for _, d := range []queen.Point{{X: 1}, {Y: 1}} {
		for line := range p.span {
			square := func(i int64) queen.Point {
				return queen.Point{X: p.corner.X + i*d.X + line*d.Y, Y: p.corner.Y + i*d.Y + line*d.X}
			}
			for from, i := int64(-1), int64(-1); i <= p.span; i++ {
				if gap := square(i+1).Number() - square(i).Number(); gap*gap != 1 || i == p.span {
					if from < i {
						p.StrokeLines(style, p.ClipLinesXY([]vg.Point{p.place(square(from)), p.place(square(i))})...)
					}
					from = i + 1
				}
			}
		}
	}
}

// paintPath returns the index of each visited square in view.
func (p *panel) paintPath(ctx context.Context) map[int64]int {
	visited := map[int64]int{}
	from := p.place(queen.Locate(p.walk.Terms[0]))
	for i, term := range p.walk.Terms {
		to := p.place(queen.Locate(term))
		if p.Contains(to) {
			visited[term] = i
		}
		meetsColumns := max(from.X, to.X) > p.Min.X && min(from.X, to.X) < p.Max.X
		meetsRows := max(from.Y, to.Y) > p.Min.Y && min(from.Y, to.Y) < p.Max.Y
		if meetsColumns && meetsRows && i > 0 && ctx.Err() == nil {
			p.StrokeLines(draw.LineStyle{Color: p.when(i), Width: min(2.5, max(0.8, p.cell()/5))}, p.ClipLinesXY([]vg.Point{from, to})...)
		}
		from = to
	}
	return visited
}

// paintSquares marks the primes and the visited squares, and numbers the squares if the numbers fit.
func (p *panel) paintSquares(visited map[int64]int) {
	const digitWidth, smallest = 0.56, 6.5 // in the font's size, and in points
	largest := max(p.corner.Number(), queen.Point{X: p.corner.X + p.span, Y: p.corner.Y + p.span}.Number())
	size := min(14, p.cell()*0.4, p.cell()*0.7/digitWidth/vg.Length(len(fmt.Sprint(largest))))
	for i := range p.span * p.span {
		square := queen.Point{X: p.corner.X + i%p.span, Y: p.corner.Y + i/p.span}
		number, at, radius, text := square.Number(), p.place(square), min(5, p.cell()*0.32), grey
		if size >= smallest || p.canZoom {
			radius = p.cell() * 0.4
		}
		if term, ok := visited[number]; ok {
			colour := p.when(term)
			glyph(draw.CircleGlyph{}, colour)(p.Canvas, at, radius)
			if colour.G < 150 {
				text = color.RGBA{255, 255, 255, 255}
			} else {
				text = ink
			}
		} else if big.NewInt(number).ProbablyPrime(0) {
			unvisitedMark(p.Canvas, at, radius)
			text = ink
		}
		if isMarked := text != grey; size >= smallest || p.canZoom && isMarked {
			write(p.Canvas, at, size, draw.XCenter, text, strconv.FormatInt(number, 10))
		}
	}
}

// raster draws the path pixel by pixel, which takes seconds for millions of moves.
func (p *panel) raster(ctx context.Context) image.Image {
	pixels := int64(p.Size().X * pngScale)
	canvas := image.NewRGBA(image.Rect(0, 0, int(pixels), int(pixels)))
	for i := range canvas.Pix {
		canvas.Pix[i] = 255
	}
	pixel := func(term int64) (x, y int64) {
		at := queen.Locate(term)
		return (at.X - p.corner.X) * pixels / p.span, pixels - 1 - (at.Y-p.corner.Y)*pixels/p.span
	}
	fromX, fromY := pixel(p.walk.Terms[0])
	for i, term := range p.walk.Terms {
		if i%(1<<16) == 0 && ctx.Err() != nil {
			break
		}
		x, y := pixel(term)
		colour, length := p.when(i), max(x-fromX, fromX-x, y-fromY, fromY-y, 1)
		for t := range length + 1 {
			canvas.SetRGBA(int(fromX+(x-fromX)*t/length), int(fromY+(y-fromY)*t/length), colour)
		}
		fromX, fromY = x, y
	}
	return canvas
}
