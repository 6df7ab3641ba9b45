package queen

import "math/bits"

const tileSide = 64

// A tile is 64x64 squares of the spiral, in bits.
type tile struct {
	corner Point            // its lowest x and y
	open   [tileSide]uint64 // the unvisited targets: a word a row, a bit a column
	lines  *tileLines       // nil for free jumps
	around [3][3]*tile      // its neighbours, as far as they are filled
}

// A lineWord is the part of a line that lies in one tile. A bit stands for a row in a column, and for a column in the others.
type lineWord struct {
	stops   uint64 // the targets and the start
	visited uint64
}

func flag(condition bool) (bit uint64) {
	if condition {
		bit = 1
	}
	return bit
}

// openAbove is 1 if the lowest stop among some bits is unvisited, and openBelow if the highest is.
// s & -s is the lowest bit of s; and of two words with no bit in common, the larger holds the highest.
func (l *lineWord) openAbove(part uint64) uint64 {
	return flag(l.stops&part&-(l.stops&part)&^l.visited != 0)
}
func (l *lineWord) openBelow(part uint64) uint64 {
	return flag(l.stops&part&^l.visited > l.visited&part)
}
func (l *lineWord) empty(part uint64) uint64 { return flag(l.stops&part == 0) }

// tileLines holds the rows, the columns, the rising diagonals and the falling ones. A square lies on one of each:
//
//	\ | /     row       word y                       bit x
//	- o -     column    word 64 + x                  bit y
//	/ | \     rising    word 128 + (x-y) mod 128     bit x
//	          falling   word 256 + (x+y) mod 128     bit x
//
// So the square at x = 5, y = 7 is bit 5 of words 7, 254 and 268, and bit 7 of word 69.
type tileLines [6 * tileSide]lineWord

func (l *tileLines) row(y uint64) *lineWord        { return &l[y%tileSide] }
func (l *tileLines) column(x uint64) *lineWord     { return &l[tileSide+x%tileSide] }
func (l *tileLines) rising(x, y uint64) *lineWord  { return &l[2*tileSide+(x-y)%(2*tileSide)] }
func (l *tileLines) falling(x, y uint64) *lineWord { return &l[4*tileSide+(x+y)%(2*tileSide)] }

func (l *tileLines) toggleStop(x, y uint64) {
	bit := uint64(1) << (x % tileSide)
	l.row(y).stops ^= bit
	l.rising(x, y).stops ^= bit
	l.falling(x, y).stops ^= bit
	l.column(x).stops ^= 1 << (y % tileSide)
}

func (l *tileLines) toggleVisited(x, y uint64) {
	bit := uint64(1) << (x % tileSide)
	l.row(y).visited ^= bit
	l.rising(x, y).visited ^= bit
	l.falling(x, y).visited ^= bit
	l.column(x).visited ^= 1 << (y % tileSide)
}

// A heading holds, for a point of the compass, what finds its line and its way along it by arithmetic alone.
type heading struct {
	dx, dy            uint64
	first, perX, perY uint64 // the line is first + (perX·x + perY·y) mod 128
	upright, backward uint64 // all ones if its bits are rows, and if it goes to lower ones
}

const minusOne = ^uint64(0)

var headings = [8]heading{
	{dx: 1, perY: 1}, // east
	{dx: 1, dy: 1, first: 2 * tileSide, perX: 1, perY: minusOne},                                   // north-east
	{dy: 1, first: tileSide, perX: 1, upright: minusOne},                                           // north
	{dx: minusOne, dy: 1, first: 4 * tileSide, perX: 1, perY: 1, backward: minusOne},               // north-west
	{dx: minusOne, perY: 1, backward: minusOne},                                                    // west
	{dx: minusOne, dy: minusOne, first: 2 * tileSide, perX: 1, perY: minusOne, backward: minusOne}, // south-west
	{dy: minusOne, first: tileSide, perX: 1, upright: minusOne, backward: minusOne},                // south
	{dx: 1, dy: minusOne, first: 4 * tileSide, perX: 1, perY: 1},                                   // south-east
}

// onward returns the distance to the first stop from a square, that square included, or 64 if the tile has none.
func (l *tileLines) onward(x, y uint64, h *heading) uint64 {
	stops, at := l[h.first+(h.perX*x+h.perY*y)%(2*tileSide)].stops, x^(x^y)&h.upright
	ahead, behind := uint64(bits.TrailingZeros64(stops>>(at%tileSide))), uint64(bits.LeadingZeros64(stops<<(^at%tileSide)))
	return ahead ^ (ahead^behind)&h.backward
}

// A tiling fills tiles as they are asked for.
type tiling struct {
	targets
	withLines bool
	tiles     map[Point]*tile // by corner
}

// cornerOf puts square 1 in the middle of a tile.
func cornerOf(p Point) Point {
	const half = tileSide / 2
	return Point{(p.X+half)&-tileSide - half, (p.Y+half)&-tileSide - half}
}

func (t *tiling) tileAt(p Point) *tile {
	corner := cornerOf(p)
	if found := t.tiles[corner]; found != nil {
		return found
	}
	made := &tile{corner: corner}
	t.tiles[corner] = made
	t.cover(lastNumber(max(corner.ring(), corner.plus(tileSide, Point{1, 1}).ring())), int64(len(t.tiles))*tileSide*tileSide)
	t.fill(made)
	for _, d := range compass {
		if next := t.tiles[corner.plus(tileSide, d)]; next != nil {
			made.around[1+d.X][1+d.Y], next.around[1-d.X][1-d.Y] = next, made
		}
	}
	return made
}

// fill takes the targets in runs of consecutive numbers: along the rows above and below the
// centre, and along the columns to its right and left.
func (t *tiling) fill(made *tile) {
	left, bottom := made.corner.X, made.corner.Y
	for i := range int64(tileSide) {
		y := bottom + i
		if from, to := max(left, -abs(y)), min(left+tileSide-1, abs(y)); from <= to {
			made.open[i] |= t.run(Point{from, y}, Point{to, y}) << (from - left)
		}
		x := left + i
		if from, to := max(bottom, 1-abs(x)), min(bottom+tileSide-1, abs(x)-1); from <= to {
			for column := t.run(Point{x, from}, Point{x, to}) << (from - bottom); column != 0; column &= column - 1 {
				made.open[bits.TrailingZeros64(column)%tileSide] |= 1 << i
			}
		}
	}
	if t.withLines {
		made.lines = new(tileLines)
		for y, row := range made.open {
			for ; row != 0; row &= row - 1 {
				made.lines.toggleStop(uint64(bits.TrailingZeros64(row)), uint64(y))
			}
		}
	}
}

// run returns a bit for each square from one to another along a side of a ring.
func (t *tiling) run(from, to Point) uint64 {
	first, last := from.Number(), to.Number()
	if first <= last {
		return t.window(first, last-first+1)
	}
	return bits.Reverse64(t.window(last, first-last+1)) >> (tileSide - (first - last + 1))
}
