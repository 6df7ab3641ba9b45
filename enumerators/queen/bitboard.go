package queen

import (
	"context"
	"math/bits"
	"slices"
)

// bitboard keeps a bitset for each row, column and diagonal, of the squares that stop the piece,
// so that a line is one count of trailing or leading zeros. The bitsets come in tiles, filled when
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
	if *row>>b.x&1 == 0 && b.withLines { // a start that is no target still blocks
		b.here.lines.toggle(b.x, b.y)
	}
	*row &^= 1 << b.x
}

// undo takes back a whole walk, so that the tiles can serve another.
func (b *bitBoard) undo(terms []int64) {
	for i, term := range terms {
		if b.moveTo(Locate(term)); i > 0 || b.isTarget(term) {
			b.here.open[b.y] |= 1 << b.x
		} else if b.withLines {
			b.here.lines.toggle(b.x, b.y)
		}
	}
}

// above and below give the distance from bit i to the next set bit, or more than 64 if there is none.
func above(word, i uint64) uint64 { return uint64(bits.TrailingZeros64(word>>(i%64)>>1)) + 1 }
func below(word, i uint64) uint64 { return uint64(bits.LeadingZeros64(word<<(^i%64)<<1)) + 1 }

// reach returns the distance to the next stop in the tile, for each point of the compass.
func (l *tileLines) reach(x, y uint64) [8]uint64 {
	x, y = x%tileSide, y%tileSide
	row, rising, column, falling := l.rows[y], l.rising[x-y+tileSide], l.columns[x], l.falling[x+y]
	return [8]uint64{
		above(row, x), above(rising, x), above(column, y), below(falling, x),
		below(row, x), below(rising, x), below(column, y), above(falling, x),
	}
}

func (b *bitBoard) slide(w *walker) {
	// Sort the lines without branching: most are blocked, and which ones is not predictable.
	var found, leaving uint8
	var examined uint64
	here, reach := b.here, b.here.lines.reach(b.x, b.y)
	for i, d := range (*[8]Point)(compass) {
		t := reach[i]
		x, y := b.x+t*uint64(d.X), b.y+t*uint64(d.Y)
		found |= uint8(here.open[y%tileSide]>>(x%tileSide)&1) << (i % 8)
		leaving |= uint8((t-1)/tileSide) << (i % 8)
		examined += (t - 1) % tileSide * uint64(b.directions>>(i%8)&1)
	}
	w.Examined += examined + uint64(len(w.directions))
	for found &= b.directions &^ leaving; found != 0; found &= found - 1 {
		i := bits.TrailingZeros8(found) % 8
		w.offer(w.at.plus(int64(reach[i]), compass[i]))
	}
	for leaving &= b.directions; leaving != 0; leaving &= leaving - 1 {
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
		if w.Examined += uint64(steps); w.beaten(w.at.plus(t, d), d) {
			return
		}
		if through = b.neighbour(through, x>>6, y>>6); through == nil {
			b.probe(w, d, t)
			return
		}
		x, y = x&(tileSide-1), y&(tileSide-1)
		var stop int64
		if through.lines.rows[y]>>x&1 == 0 {
			stop = int64(through.lines.reach(uint64(x), uint64(y))[direction])
		}
		if stop < tileSide {
			if w.Examined += uint64(stop); through.open[y+stop*d.Y]>>(x+stop*d.X)&1 == 1 {
				w.offer(w.at.plus(t+stop, d))
			}
			return
		}
	}
}

func stepsToLeave(at, step int64) int64 {
	switch step {
	case 1:
		return tileSide - at
	case -1:
		return at + 1
	}
	return tileSide
}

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
			w.Examined += tileSide
			if right := t.open[row] >> (column % tileSide); right != 0 {
				consider(column+int64(bits.TrailingZeros64(right))-x, row-y)
			}
			if left := t.open[row] << (tileSide - column); left != 0 {
				consider(column-1-int64(bits.LeadingZeros64(left))-x, row-y)
			}
		}
	}
}
