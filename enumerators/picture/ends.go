package picture

import (
	"fmt"
	"image/color"
	"math/big"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tourbench/tourbench/enumerators/tour"
)

// CheckEnds refuses a heat map that could not be drawn, before its counts are made.
func CheckEnds(file string, b tour.Board) error {
	const longestSide = 200
	if max(b.Rows, b.Cols) > longestSide {
		return fmt.Errorf("a heat map has at most %d cells a side", longestSide)
	}
	return CheckName(file)
}

// Ends draws a heat map of the tours that end on each cell, row by row. A nil count is a hole.
func Ends(file, title string, cols int, start tour.Cell, tours []*big.Int) error {
	const margin, heading, largestCell, smallestLabelled = 18, 56, 54, 30
	rows := len(tours) / cols
	cell := min(largestCell, 1100/vg.Length(max(rows, cols)))
	total, most := new(big.Int), new(big.Int)
	for _, count := range tours {
		if count == nil {
			continue
		}
		total.Add(total, count)
		if count.Cmp(most) > 0 {
			most = count
		}
	}
	const key = "A cell shows its share of all the tours; darker is more. A ring marks a fixed start."
	width := max(vg.Length(cols)*cell, titleWidth(title), titleWidth(key)*0.75) + 2*margin
	height := vg.Length(rows)*cell + heading + 2*margin
	return save(file, width, height, func(c draw.Canvas) error {
		write(c, vg.Point{X: margin, Y: height - 22}, 15, draw.XLeft, ink, title)
		write(c, vg.Point{X: margin, Y: height - 46}, 12, draw.XLeft, ink, key)
		for i, count := range tours {
			row, col := i/cols, i%cols
			centre := vg.Point{X: margin + (vg.Length(col)+0.5)*cell, Y: margin + (vg.Length(rows-row)-0.5)*cell}
			if count == nil {
				fill(c, around(centre, cell/2), ink)
				continue
			}
			heat, textColour := fraction(count, most), ink
			if heat > 0.6 {
				textColour = color.RGBA{255, 255, 255, 255}
			}
			fill(c, around(centre, cell*0.48), heatColour(heat))
			if cell >= smallestLabelled && count.Sign() > 0 {
				write(c, centre, cell/4, draw.XCenter, textColour, fmt.Sprintf("%.3g%%", 100*fraction(count, total)))
			}
			if start == (tour.Cell{Row: row + 1, Col: col + 1}) {
				startMark(c, centre, cell*0.4)
			}
		}
		return nil
	})
}

func fraction(part, whole *big.Int) float64 {
	if whole.Sign() == 0 {
		return 0
	}
	value, _ := new(big.Rat).SetFrac(part, whole).Float64()
	return value
}

func heatColour(heat float64) color.RGBA {
	const pale = 244
	mix := func(full uint8) uint8 { return uint8(pale + heat*(float64(full)-pale)) }
	return color.RGBA{mix(blue.R), mix(blue.G), mix(blue.B), 255}
}
