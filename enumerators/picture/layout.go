package picture

import (
	"fmt"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/human"
)

// A spot is a place in a layout, in cells from its top left corner.
type spot struct{ x, y float64 }

// A Layout says where the cells or the vertices of a tour are drawn.
type Layout struct {
	wide, high   int // in cells
	wrapX, wrapY bool
	lineWidth    vg.Length // in cells
	at           func(number int) spot
	background   func(c draw.Canvas, place func(spot) vg.Point, cell vg.Length)
}

// OnBoard lays out the cells of a board.
func OnBoard(b tour.Board, moves graph.Moves) Layout {
	l := Layout{wide: b.Cols, high: b.Rows, wrapX: moves.WrapCols, wrapY: moves.WrapRows, lineWidth: 0.1}
	if moves.Piece.Name == "wazir" { // whose moves never cross
		l.lineWidth = 0.3
	}
	l.at = func(number int) spot { return spot{float64((number-1)%b.Cols) + 0.5, float64((number-1)/b.Cols) + 0.5} }
	l.background = func(c draw.Canvas, place func(spot) vg.Point, cell vg.Length) {
		fill(c, l.box(place), faint)
		for _, hole := range b.Holes {
			fill(c, around(place(l.at((hole.Row-1)*b.Cols+hole.Col)), cell/2), ink)
		}
	}
	return l
}

// OnCircle lays out the vertices of a graph clockwise from the top, over its edges.
func OnCircle(g graph.Graph) Layout {
	const mostNamed, rim = 60, 1.2
	side := min(max(8, g.Vertices/3), 40)
	radius := float64(side) / 2
	onCircle := func(vertex int, distance float64) spot {
		sin, cos := math.Sincos(2 * math.Pi * float64(vertex-1) / float64(g.Vertices))
		return spot{radius + distance*sin, radius - distance*cos}
	}
	l := Layout{wide: side, high: side, lineWidth: 0.1}
	l.at = func(vertex int) spot { return onCircle(vertex, radius-rim) }
	l.background = func(c draw.Canvas, place func(spot) vg.Point, cell vg.Length) {
		for _, edge := range g.Edges {
			c.StrokeLines(draw.LineStyle{Color: faint, Width: 1}, []vg.Point{place(l.at(edge[0])), place(l.at(edge[1]))})
		}
		for vertex := 1; g.Vertices <= mostNamed && vertex <= g.Vertices; vertex++ {
			glyph(draw.CircleGlyph{}, grey)(c, place(l.at(vertex)), cell/8)
			name := fmt.Sprintf("%.5s", human.Printable(g.Name(vertex)))
			write(c, place(onCircle(vertex, radius-rim/3)), cell*0.45, draw.XCenter, ink, name)
		}
	}
	return l
}

func (l Layout) box(place func(spot) vg.Point) vg.Rectangle {
	return vg.Rectangle{Min: place(spot{0, float64(l.high)}), Max: place(spot{float64(l.wide), 0})}
}

// strokes returns the lines of a path. A move across a seam leaves by one edge and comes back by the other.
func (l Layout) strokes(path []int) [][]spot {
	shortest := func(by float64, size int, wraps bool) float64 {
		if wraps && 2*math.Abs(by) > float64(size) {
			return by - math.Copysign(float64(size), by)
		}
		return by
	}
	strokes := [][]spot{{l.at(path[0])}}
	for i, number := range path[1:] {
		from, to, last := l.at(path[i]), l.at(number), &strokes[len(strokes)-1]
		dx, dy := shortest(to.x-from.x, l.wide, l.wrapX), shortest(to.y-from.y, l.high, l.wrapY)
		*last = append(*last, spot{from.x + dx, from.y + dy})
		if crossesSeam := dx != to.x-from.x || dy != to.y-from.y; crossesSeam {
			strokes = append(strokes, []spot{{to.x - dx, to.y - dy}, to})
		}
	}
	return strokes
}
