package queen

import (
	"context"
	"math/bits"
	"slices"
)

// bitboard keeps a bitset for each row, column and diagonal, of the squares that stop the piece,
// so that a line is a few operations on one word. The bitsets come in tiles, filled when
// the piece lands in them, so memory follows the area walked. A free jump looks at the rows of
// unvisited targets, nearest first.
var bitboard = &builtin{
	Name:         "queen-bitboard",
	Idea:         "a bitset a line, in tiles",
	bytesPerTerm: 40,
	newBoard:     func(_ context.Context, r Rule) board { return newBitBoard(r) },
}

type bitBoard struct {
	tiling
	directions uint8 // a bit for each point of the compass that the piece moves to
	here       *tile
	x, y       uint64 // of the piece, in here
}

func newBitBoard(r Rule) *bitBoard {
	b := &bitBoard{tiling: tiling{targets: targets{anySquare: r.Target == Any}, withLines: r.Piece != Free, tiles: map[Point]*tile{}}}
	for _, d := range r.Piece.directions() {
		b.directions |= 1 << slices.Index(compass, d)
	}
	return b
}

func (b *bitBoard) moveTo(p Point) {
	if b.here == nil || uint64(p.X-b.here.corner.X)|uint64(p.Y-b.here.corner.Y) >= tileSide {
		b.here = b.tileAt(p)
	}
	b.x, b.y = uint64(p.X-b.here.corner.X), uint64(p.Y-b.here.corner.Y)
}

func (b *bitBoard) land(p Point) {
	b.moveTo(p)
	row := &b.here.open[b.y%tileSide]
	if b.withLines {
		if b.here.lines.toggleVisited(b.x, b.y); *row>>(b.x%tileSide)&1 == 0 { // a start that is no target still blocks
			b.here.lines.toggleStop(b.x, b.y)
		}
	}
	*row &^= 1 << (b.x % tileSide)
}

// undo takes back a whole walk, so that the tiles can serve another.
func (b *bitBoard) undo(terms []int64) {
	for i, term := range terms {
		if b.moveTo(Locate(term)); b.withLines {
			b.here.lines.toggleVisited(b.x, b.y)
		}
		if i > 0 || b.isTarget(term) {
			b.here.open[b.y] |= 1 << b.x
		} else if b.withLines {
			b.here.lines.toggleStop(b.x, b.y)
		}
	}
}

func flag(condition bool) uint {
	if condition {
		return 1
	}
	return 0
}

// look has bit 0 set if the first stop among the higher bits is unvisited, and bit 8 if there
// is none. Bits 4 and 12 say the same of the lower bits. It does not branch, because most lines
// are blocked and which ones is not predictable.
func (l *lineWord) look(higher, lower uint64) uint {
	above, below := l.stops&higher, l.stops&lower
	return flag(above&-above&^l.visited != 0) | flag(below&^l.visited > below&l.visited)<<4 | flag(above == 0)<<8 | flag(below == 0)<<12
}

func (b *bitBoard) slide(w *walker) {
	lines := b.here.lines
	row, rising, column, falling := lines.through(b.x, b.y)
	west, south := uint64(1)<<(b.x%tileSide)-1, uint64(1)<<(b.y%tileSide)-1
	east, north := ^west<<1, ^south<<1
	// A bit for each point of the compass. The higher bits of a falling line lie to the south-east.
	reversed := falling.look(east, west)
	seen := row.look(east, west) | rising.look(east, west)<<1 | column.look(north, south)<<2 | reversed&0x0101<<7 | reversed&0x1010>>1
	w.Examined += uint64(len(w.directions))
	for found := uint8(seen) & b.directions; found != 0; found &= found - 1 {
		direction := bits.TrailingZeros8(found) % 8
		d := compass[direction]
		distance, _ := lines.onward(b.x+uint64(d.X), b.y+uint64(d.Y), direction)
		w.offer(w.at.plus(distance+1, d))
	}
	for leaving := uint8(seen>>8) & b.directions; leaving != 0; leaving &= leaving - 1 {
		b.follow(w, bits.TrailingZeros8(leaving)%8)
	}
}

// follow takes a line on through the neighbouring tiles.
func (b *bitBoard) follow(w *walker, direction int) {
	d, t, through := compass[direction], int64(0), b.here
	x, y := int64(b.x), int64(b.y)
	for {
		steps := min(stepsToLeave(x, d.X), stepsToLeave(y, d.Y))
		x, y, t = x+steps*d.X, y+steps*d.Y, t+steps
		if through = b.neighbour(through, x>>6, y>>6); through == nil {
			b.probe(w, d, t)
			return
		}
		x, y = x&(tileSide-1), y&(tileSide-1)
		w.Examined++
		if distance, open := through.lines.onward(uint64(x), uint64(y), direction); distance < tileSide {
			if open {
				w.offer(w.at.plus(t+distance, d))
			}
			return
		}
	}
}

func stepsToLeave(at, step int64) int64 { return [3]int64{at + 1, tileSide, tileSide - at}[step+1] }

// probe goes on square by square. Filling a tile for one line would cost far more.
func (b *bitBoard) probe(w *walker, d Point, t int64) {
	for ; t > 0; t = w.next(d, t) {
		p := w.at.plus(t, d)
		if w.beaten(p, d) {
			return
		}
		w.Examined++
		if n := p.Number(); n == w.Rule.Start || b.isTarget(n) {
			if in := b.tiles[cornerOf(p)]; in == nil || in.open[p.Y-in.corner.Y]>>(p.X-in.corner.X)&1 == 1 {
				w.offer(p)
			}
			return
		}
	}
}

func (b *bitBoard) jump(w *walker) {
	b.here.offerNearest(w)
	x, y := int64(b.x), int64(b.y)
	margin := min(x, y, tileSide-1-x, tileSide-1-y) + 1 // to the nearest square of the next ring of tiles
	for ring := int64(1); margin*margin <= w.best.key; ring, margin = ring+1, margin+tileSide {
		for i := -ring; i < ring; i++ {
			for _, d := range [4]Point{{ring, i}, {-i, ring}, {-ring, -i}, {i, -ring}} {
				corner := b.here.corner.plus(tileSide, d)
				nearest := Point{min(max(w.at.X, corner.X), corner.X+tileSide-1), min(max(w.at.Y, corner.Y), corner.Y+tileSide-1)}
				if nearest.distance(w.at) <= w.best.key {
					b.tileAt(corner).offerNearest(w)
				}
			}
		}
	}
}

// offerNearest offers the targets on either side of the piece in each row that can still win.
func (t *tile) offerNearest(w *walker) {
	x, y := w.at.X-t.corner.X, w.at.Y-t.corner.Y
	column, middle := min(max(x, 0), tileSide-1), min(max(y, 0), tileSide-1)
	consider := func(dx, dy int64) {
		if dx*dx+dy*dy <= w.best.key {
			w.offer(Point{w.at.X + dx, w.at.Y + dy})
		}
	}
	for offset := int64(0); offset <= max(middle, tileSide-1-middle); offset++ {
		if dx, dy := x-column, abs(y-middle)+offset; dx*dx+dy*dy > w.best.key {
			return
		}
		for row := middle - offset; row <= middle+offset; row += max(1, 2*offset) {
			if uint64(row) >= tileSide {
				continue
			}
			w.Examined++
			if right := t.open[row] >> (column % tileSide); right != 0 {
				consider(column+int64(bits.TrailingZeros64(right))-x, row-y)
			}
			if left := t.open[row] << (tileSide - column); left != 0 {
				consider(column-1-int64(bits.LeadingZeros64(left))-x, row-y)
			}
		}
	}
}
