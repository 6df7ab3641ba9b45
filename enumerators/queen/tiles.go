package queen

import "math/bits"

const tileSide = 64

// A tile is 64x64 squares of the spiral, in bits.
type tile struct {
	corner Point            // its lowest x and y
	open   [tileSide]uint64 // the unvisited targets: a word a row, a bit a column
	lines  *tileLines       // nil for free jumps
	around [3][3]*tile      // its neighbours, as far as they have been looked up
}

// A lineWord is the part of a line that lies in one tile. A bit stands for a row in a column, and for a column in the others.
type lineWord struct {
	stops   uint64 // the targets and the start
	visited uint64
}

type tileLines struct {
	rows, columns   [tileSide]lineWord
	rising, falling [2 * tileSide]lineWord
}

// through returns the lines through a square, for the first four points of the compass.
func (l *tileLines) through(x, y uint64) (row, rising, column, falling *lineWord) {
	x, y = x%tileSide, y%tileSide
	return &l.rows[y], &l.rising[(x-y+tileSide)%(2*tileSide)], &l.columns[x], &l.falling[(x+y)%(2*tileSide)]
}

func (l *tileLines) toggleStop(x, y uint64) {
	row, rising, column, falling := l.through(x, y)
	bit := uint64(1) << (x % tileSide)
	row.stops ^= bit
	rising.stops ^= bit
	falling.stops ^= bit
	column.stops ^= 1 << (y % tileSide)
}

func (l *tileLines) toggleVisited(x, y uint64) {
	row, rising, column, falling := l.through(x, y)
	bit := uint64(1) << (x % tileSide)
	row.visited ^= bit
	rising.visited ^= bit
	falling.visited ^= bit
	column.visited ^= 1 << (y % tileSide)
}

// onward looks from a square, that square included, towards a point of the compass. It returns
// the distance to the first stop, or 64 if the tile has none, and whether that stop is unvisited.
func (l *tileLines) onward(x, y uint64, direction int) (distance int64, open bool) {
	row, rising, column, falling := l.through(x, y)
	line, at := [4]*lineWord{row, rising, column, falling}[direction&3], [4]uint64{x, x, y, x}[direction&3]%tileSide
	if (direction+1)&4 == 0 { // towards higher bits
		distance := bits.TrailingZeros64(line.stops >> at)
		return int64(distance), line.visited>>((at+uint64(distance))%tileSide)&1 == 0
	}
	back := bits.LeadingZeros64(line.stops << (tileSide - 1 - at))
	return int64(back), line.visited>>((at-uint64(back))%tileSide)&1 == 0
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
	return made
}

// neighbour returns the tile next to from, or nil if it is not filled yet.
func (t *tiling) neighbour(from *tile, dx, dy int64) *tile {
	link := &from.around[dx+1][dy+1]
	if *link == nil {
		*link = t.tiles[from.corner.plus(tileSide, Point{dx, dy})]
	}
	return *link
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
