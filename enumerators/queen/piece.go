package queen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Piece says which squares can be reached. Besides these, "A,B" is a leaper, which moves A squares along one axis and B along the other.
type Piece string

// The pieces.
const (
	Queen  Piece = "queen"
	Rook   Piece = "rook"
	Bishop Piece = "bishop"
	Free   Piece = "free" // jumps to any square, and nothing blocks it
	Knight Piece = "knight"
	King   Piece = "king"
)

// Leaps reports whether the piece jumps to one of a few squares, whatever lies between.
func (p Piece) Leaps() bool {
	_, isNumbered := p.sides()
	return isNumbered || p == Knight || p == King
}

// sides reads "A,B", with the longer first.
func (p Piece) sides() (_ Point, ok bool) {
	first, second, _ := strings.Cut(string(p), ",")
	a, aErr := strconv.ParseInt(strings.TrimSpace(first), 10, 64)
	b, bErr := strconv.ParseInt(strings.TrimSpace(second), 10, 64)
	return Point{max(a, b), min(a, b)}, aErr == nil && bErr == nil && min(a, b) >= 0 && max(a, b) > 0 && max(a, b) <= maxReach
}

// normal gives each leaper one spelling.
func (p Piece) normal() Piece {
	switch d, isNumbered := p.sides(); {
	case !isNumbered:
		return p
	case d == Point{2, 1}:
		return Knight
	default:
		return Piece(fmt.Sprintf("%d,%d", d.Y, d.X))
	}
}

// compass runs anticlockwise from east.
var (
	compass      = []Point{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}
	compassNames = []string{"east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east"}
	knightNames  = []string{
		"east-north-east", "north-north-east", "north-north-west", "west-north-west",
		"west-south-west", "south-south-west", "south-south-east", "east-south-east",
	}
)

func nameOf(d Point) string {
	if at := slices.Index(compass, d); at >= 0 {
		return compassNames[at]
	}
	if at := slices.Index(reflections(Point{2, 1}), d); at >= 0 {
		return knightNames[at]
	}
	return fmt.Sprintf("(%+d,%+d)", d.X, d.Y)
}

func (p Piece) directions() []Point {
	switch p {
	case Queen:
		return compass
	case Rook:
		return []Point{compass[0], compass[2], compass[4], compass[6]}
	case Bishop:
		return []Point{compass[1], compass[3], compass[5], compass[7]}
	default:
		return nil
	}
}

// reflections runs anticlockwise, and has each move once.
func reflections(d Point) (all []Point) {
	for _, each := range []Point{{d.X, d.Y}, {d.Y, d.X}, {-d.Y, d.X}, {-d.X, d.Y}, {-d.X, -d.Y}, {-d.Y, -d.X}, {d.Y, -d.X}, {d.X, -d.Y}} {
		if !slices.Contains(all, each) {
			all = append(all, each)
		}
	}
	return all
}

// moves returns the jumps of a normal rule, and the steps of its lines.
func (r Rule) moves() (leaps, lines []Point) {
	own := r.design()
	sides, isNumbered := r.Piece.sides()
	switch {
	case len(own.Leaps)+len(own.Lines) > 0:
		return own.Leaps, own.Lines
	case isNumbered:
		return reflections(sides), nil
	case r.Piece == Knight:
		return reflections(Point{2, 1}), nil
	case r.Piece == King && r.Reach <= 1:
		return compass, nil
	case r.Piece == King:
		for y := -r.Reach; y <= r.Reach; y++ {
			for x := -r.Reach; x <= r.Reach; x++ {
				leaps = append(leaps, Point{x, y})
			}
		}
		return slices.DeleteFunc(leaps, func(d Point) bool { return d == Point{} }), nil
	}
	return nil, r.Piece.directions()
}
