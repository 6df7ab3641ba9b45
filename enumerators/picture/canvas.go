// Package picture draws tours and walks as SVG or PNG.
package picture

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/tourbench/tourbench/internal/atomicfile"
)

var (
	ink    = color.RGBA{0x1c, 0x21, 0x27, 255}
	grey   = color.RGBA{0x8a, 0x93, 0x9e, 255}
	faint  = color.RGBA{0xe0, 0xe4, 0xe9, 255}
	blue   = color.RGBA{0x00, 0x72, 0xb2, 255}
	green  = color.RGBA{0x00, 0x9e, 0x73, 255}
	orange = color.RGBA{0xd5, 0x5e, 0x00, 255}
)

// pngScale is the pixels in a point.
const pngScale = 1.5

// CheckName refuses a file that is neither SVG nor PNG, or has no folder to go in.
func CheckName(file string) error {
	if ext := strings.ToLower(filepath.Ext(file)); ext != ".svg" && ext != ".png" {
		return fmt.Errorf("cannot draw %s: the name must end in .svg or .png", file)
	}
	if _, err := os.Stat(filepath.Dir(file)); err != nil {
		return fmt.Errorf("cannot write %s: %w", file, atomicfile.Cause(err))
	}
	return nil
}

// save paints a picture in the format of its name. The origin is at the bottom left.
func save(file string, width, height vg.Length, paint func(draw.Canvas) error) error {
	if err := CheckName(file); err != nil {
		return err
	}
	var surface vg.CanvasWriterTo = vgsvg.New(width, height)
	if strings.EqualFold(filepath.Ext(file), ".png") {
		surface = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(72*pngScale))}
	}
	c := draw.New(surface)
	fill(c, c.Rectangle, color.White)
	if err := paint(c); err != nil {
		return err
	}
	return atomicfile.Write(file, func(w io.Writer) error {
		_, err := surface.WriteTo(w)
		return err
	})
}

func fill(c draw.Canvas, box vg.Rectangle, colour color.Color) {
	c.SetColor(colour)
	c.Fill(box.Path())
}

func around(centre vg.Point, radius vg.Length) vg.Rectangle {
	half := vg.Point{X: radius, Y: radius}
	return vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}
}

func write(c draw.Canvas, at vg.Point, size vg.Length, align draw.XAlignment, colour color.Color, text string) {
	c.FillText(draw.TextStyle{
		Color: colour, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		XAlign: align, YAlign: draw.YCenter, Handler: plot.DefaultTextHandler,
	}, at, text)
}

// A mark is a symbol. The start, the end and the blockers differ in shape as well as in colour.
type mark func(c draw.Canvas, at vg.Point, radius vg.Length)

func glyph(shape draw.GlyphDrawer, colour color.Color) mark {
	return func(c draw.Canvas, at vg.Point, radius vg.Length) {
		c.SetColor(colour)
		shape.DrawGlyph(&c, draw.GlyphStyle{Color: colour, Radius: radius}, at)
	}
}

func outline(colour color.Color, corners ...vg.Point) mark {
	return func(c draw.Canvas, at vg.Point, radius vg.Length) {
		var path vg.Path
		path.Move(at.Add(corners[0].Scale(radius)))
		for _, corner := range corners[1:] {
			path.Line(at.Add(corner.Scale(radius)))
		}
		path.Close()
		c.SetLineStyle(draw.LineStyle{Color: colour, Width: 2})
		c.Stroke(path)
	}
}

func ring(colour color.Color) mark {
	return func(c draw.Canvas, at vg.Point, radius vg.Length) {
		var path vg.Path
		path.Move(at.Add(vg.Point{X: radius}))
		path.Arc(at, radius, 0, 2*math.Pi)
		path.Close()
		c.SetLineStyle(draw.LineStyle{Color: colour, Width: 2.5})
		c.Stroke(path)
	}
}
