package queen

import (
	"math"
	"slices"
)

// endless is a distance along a line that is never reached.
const endless = math.MaxInt64

// A ray is the squares from + t·d for t = 1, 2, ...
type ray struct{ from, d Point }

func (r ray) at(t int64) Point { return r.from.plus(t, r.d) }

// A stretch is the part of a ray between two crossings of the spiral's diagonals. Its numbers
// are a·s² + b·s + c for s below its length. Either a is 0, along a ring, or it is 4.
type stretch struct {
	first   Point
	d       Point
	a, b, c int64
	length  int64
}

// stretchAt returns the rest of the stretch that holds the t-th square.
func (r ray) stretchAt(t int64) stretch {
	p, d := r.at(t), r.d
	s := stretch{first: p, d: d, c: p.Number()}
	s.length = min(keepsSign(p.X+p.Y-1, d.X+d.Y), keepsSign(p.X-p.Y, d.X-d.Y))
	switch { // the cases of Point.Number
	case p.X+p.Y > 0 && p.X >= p.Y:
		s.a, s.b = 4*d.X*d.X, (8*p.X-3)*d.X+d.Y
	case p.X+p.Y > 0:
		s.a, s.b = 4*d.Y*d.Y, (8*p.Y-1)*d.Y-d.X
	case p.X < p.Y:
		s.a, s.b = 4*d.X*d.X, (8*p.X-1)*d.X-d.Y
	default:
		s.a, s.b = 4*d.Y*d.Y, (8*p.Y-3)*d.Y+d.X
	}
	return s
}

// keepsSign returns for how many steps value + s·slope stays negative, or stays not negative.
func keepsSign(value, slope int64) int64 {
	switch {
	case value >= 0 && slope < 0:
		return value/-slope + 1
	case value < 0 && slope > 0:
		return (-value + slope - 1) / slope
	}
	return endless
}

func (s stretch) alwaysEven() bool { return s.a == 4 && s.b%2 == 0 && s.c%2 == 0 }

// root returns r if the discriminant is r². Then 16 times each number is (8s+b-r)(8s+b+r).
func (s stretch) root() (r int64, ok bool) {
	discriminant := s.b*s.b - 16*s.c
	if s.a != 4 || discriminant < 0 {
		return 0, false
	}
	r = squareRoot(discriminant)
	return r, r*r == discriminant
}

// firstPossible returns the least s at which the number may be prime, or the length if there is none.
func (s stretch) firstPossible() int64 {
	if s.alwaysEven() {
		two := Point{1, 0}
		if offset := two.plus(-1, s.first).ring(); s.first.plus(offset, s.d) == two {
			return min(offset, s.length)
		}
		return s.length
	}
	r, ok := s.root()
	if !ok {
		return 0
	}
	// A prime divides one factor, and then the other divides 16.
	first := s.length
	for _, constant := range [2]int64{s.b - r, s.b + r} {
		if constant <= 16 {
			first = min(first, max(0, (-16-constant+7)/8))
		}
	}
	return first
}

// firstPossible returns the first square from the t-th on that may be prime, or endless.
func (r ray) firstPossible(t int64) int64 {
	for {
		s := r.stretchAt(t)
		switch offset := s.firstPossible(); {
		case offset == endless:
			return endless
		case offset < s.length:
			return t + offset
		}
		t += s.length
	}
}

// A lineIndex finds the visited squares on a line. Only long lines need it, so each of its four
// axes catches up with the walk when it is asked.
type lineIndex [4]struct {
	terms  int
	points map[int64][]Point
}

// first returns the distance to the first visited square of r from the t-th on, or endless.
func (index *lineIndex) first(terms []int64, r ray, t int64) int64 {
	which := slices.Index(compass, r.d) % len(index)
	axis, across := &index[which], Point{-compass[which].Y, compass[which].X}
	if axis.points == nil {
		axis.points = map[int64][]Point{}
	}
	for _, term := range terms[axis.terms:] {
		p := Locate(term)
		axis.points[p.dot(across)] = append(axis.points[p.dot(across)], p)
	}
	axis.terms = len(terms)
	first := int64(endless)
	for _, p := range axis.points[r.from.dot(across)] {
		if distance := p.plus(-1, r.from).dot(r.d) / r.d.dot(r.d); distance >= t {
			first = min(first, distance)
		}
	}
	return first
}
