package queen

import "math"

// A Point is a square of the spiral. Square 1 is at 0,0, square 2 at 1,0 and square 3 at 1,1.
type Point struct{ X, Y int64 }

// Number returns the number of the square at p.
func (p Point) Number() int64 {
	// Count from the nearer corner of the ring on the rising diagonal.
	corner, past := max(p.X, p.Y), p.Y-p.X
	if p.X+p.Y <= 0 {
		corner, past = min(p.X, p.Y), -past
	}
	return (4*corner-2)*corner + 1 + past
}

// Locate returns the square with the number n, which must be positive.
func Locate(n int64) Point {
	ring := (squareRoot(n-1) + 1) / 2
	switch back := (2*ring+1)*(2*ring+1) - n; { // from the end of the ring
	case back <= 2*ring:
		return Point{ring - back, -ring}
	case back <= 4*ring:
		return Point{-ring, back - 3*ring}
	case back <= 6*ring:
		return Point{back - 5*ring, ring}
	default:
		return Point{ring, 7*ring - back}
	}
}

// squareRoot rounds down.
func squareRoot(n int64) int64 {
	root := int64(math.Sqrt(float64(n)))
	for root*root > n {
		root--
	}
	for (root+1)*(root+1) <= n {
		root++
	}
	return root
}

func abs(n int64) int64 { return max(n, -n) }

func (p Point) ring() int64                 { return max(abs(p.X), abs(p.Y)) }
func (p Point) plus(t int64, d Point) Point { return Point{p.X + t*d.X, p.Y + t*d.Y} }
func (p Point) dot(q Point) int64           { return p.X*q.X + p.Y*q.Y }

// distance is the square of the Euclidean distance.
func (p Point) distance(q Point) int64 {
	d := p.plus(-1, q)
	return d.dot(d)
}
