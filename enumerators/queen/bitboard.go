package queen

import (
	"context"
	"math"
	"math/bits"
	"slices"
)

// bitboard keeps a bitset for each row, column and diagonal, of the squares that stop the piece,
// so that a line is a few operations on one word. The bitsets come in tiles, filled when
// the piece lands in them, so memory follows the area walked. A free jump looks at the rows of
// unvisited targets, nearest first.
//
// For example, with the piece in column 4 of a row, and bit 0 on the left:
//
//	column    0 1 2 3 4 5 6 7 8
//	stops     1 0 1 0 1 0 0 1 1    primes, visited or not
//	visited   0 0 1 0 1 0 0 0 1
//	east      0 0 0 0 0 1 1 1 1    the lowest stop here is 7, which is unvisited: a candidate
//	west      1 1 1 1 0 0 0 0 0    the highest stop here is 2, which is visited: the line is blocked
//
// A line with no stop in its part leaves the tile, and is followed into the next.
var bitboard = &builtin{
	Name:         "queen-bitboard",
	Idea:         "a bitset a line, in tiles",
	knowsBlocks:  true,
	Improves:     "queen-sieve",
	bytesPerTerm: 40,
	newBoard:     func(_ context.Context, r Rule) board { return newBitBoard(r) },
}

type bitBoard struct {
	tiling
	directions uint64 // a bit for each point of the compass that the piece moves to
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
		b.here.lines.toggleVisited(b.x, b.y)
		if *row>>(b.x%tileSide)&1 == 0 { // a start that is no target still blocks
			b.here.lines.toggleStop(b.x, b.y)
		}
	}
	*row &^= 1 << (b.x % tileSide)
}

func (b *bitBoard) isVisited(p Point) bool {
	in := b.here
	if corner := cornerOf(p); corner != in.corner {
		in = b.tiles[corner]
	}
	return in != nil && in.open[p.Y-in.corner.Y]>>(p.X-in.corner.X)&1 == 0
}

// undo takes back a whole walk, so that the tiles can serve another.
func (b *bitBoard) undo(terms []int64) {
	for i, term := range terms {
		b.moveTo(Locate(term))
		if b.withLines {
			b.here.lines.toggleVisited(b.x, b.y)
		}
		if i > 0 || b.isTarget(term) {
			b.here.open[b.y] |= 1 << b.x
		} else if b.withLines {
			b.here.lines.toggleStop(b.x, b.y)
		}
	}
}

// slide first sorts the lines without branching, because most are blocked and which ones is not predictable.
func (b *bitBoard) slide(w *walker) {
	lines, x, y := b.here.lines, b.x, b.y
	west, south := uint64(1)<<(x%tileSide)-1, uint64(1)<<(y%tileSide)-1
	east, north := ^west<<1, ^south<<1
	row, rising, column, falling := lines.row(y), lines.rising(x, y), lines.column(x), lines.falling(x, y)
	// A bit for each point of the compass.
	found := row.openAbove(east) | rising.openAbove(east)<<1 | column.openAbove(north)<<2 | falling.openBelow(west)<<3 |
		row.openBelow(west)<<4 | rising.openBelow(west)<<5 | column.openBelow(south)<<6 | falling.openAbove(east)<<7
	leaving := row.empty(east) | rising.empty(east)<<1 | column.empty(north)<<2 | falling.empty(west)<<3 |
		row.empty(west)<<4 | rising.empty(west)<<5 | column.empty(south)<<6 | falling.empty(east)<<7
	w.Examined += uint64(len(w.directions))
	found &= b.directions
	if found != 0 {
		b.offerBest(w, found)
	}
	for leaving &= b.directions; leaving != 0; leaving &= leaving - 1 {
		b.follow(w, &headings[bits.TrailingZeros64(leaving)%8])
	}
}

// offerBest offers the best of the targets that some lines find within the tile. Which one that is
// cannot be predicted, so each is packed into a word that orders them, and the least word wins.
// From the top it holds the squared distance, if that counts, the change of number, and the place in the tile.
func (b *bitBoard) offerBest(w *walker, found uint64) {
	const change = 38 // within maxRing, the numbers of a tile differ by less than 2^37
	lines, from, nearest, least := b.here.lines, w.best.number, int64(flag(!w.lowest)), int64(math.MaxInt64)
	for ; found != 0; found &= found - 1 {
		h := &headings[bits.TrailingZeros64(found)%8]
		t := 1 + lines.onward(b.x+h.dx, b.y+h.dy, h)
		move := Point{int64(t * h.dx), int64(t * h.dy)}
		order := move.dot(move)*nearest<<change + w.at.plus(1, move).Number() - from
		least = min(least, (order*tileSide+move.X+int64(b.x))*tileSide+move.Y+int64(b.y))
	}
	w.offer(b.here.corner.plus(1, Point{int64(uint64(least) / tileSide % tileSide), int64(uint64(least) % tileSide)}))
}

// follow takes a line on through the neighbouring tiles.
func (b *bitBoard) follow(w *walker, h *heading) {
	d, through := Point{int64(h.dx), int64(h.dy)}, b.here
	for x, y, t := b.x, b.y, uint64(0); ; {
		steps := min(stepsToLeave(x, h.dx), stepsToLeave(y, h.dy))
		x, y, t = x+steps*h.dx, y+steps*h.dy, t+steps
		through = through.around[(x+tileSide)/tileSide][(y+tileSide)/tileSide]
		if through == nil {
			b.probe(w, d, int64(t))
			return
		}
		x, y = x%tileSide, y%tileSide
		w.Examined++
		if distance := through.lines.onward(x, y, h); distance < tileSide {
			if through.open[(y+distance*h.dy)%tileSide]>>((x+distance*h.dx)%tileSide)&1 == 1 {
				w.offer(w.at.plus(int64(t+distance), d))
			}
			return
		}
	}
}

// stepsToLeave is 64-at for a step of 1, at+1 for -1, and 64 for 0.
func stepsToLeave(at, step uint64) uint64 {
	return tileSide - (at^uint64(int64(step)>>1))%tileSide*(step&1)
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
