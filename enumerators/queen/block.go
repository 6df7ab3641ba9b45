package queen

import "math/bits"

// A blockBoard serves a king that takes the lowest prime within its reach. It keeps a bit for each unvisited prime,
// in tiles, so that a row of the king's block is one or two words, and only its primes are looked at.
type blockBoard struct {
	targets
	tiles map[Point]*blockTile
	// recent has the tile last used for each corner of a block of two by two, since the king stays among those for long.
	recent [2][2]*blockTile
}

const (
	blockSide = 64
	// mostBlockReach lets a block lie in two tiles each way.
	mostBlockReach = blockSide / 2
)

type blockTile struct {
	place Point
	rows  [blockSide]uint64
}

func (b *blockBoard) tile(place Point) *blockTile {
	recent := &b.recent[place.X&1][place.Y&1]
	if *recent != nil && (*recent).place == place {
		return *recent
	}
	if b.tiles[place] == nil {
		b.tiles[place] = b.newTile(place)
	}
	*recent = b.tiles[place]
	return *recent
}

func (b *blockBoard) newTile(place Point) *blockTile {
	t, corner := &blockTile{place: place}, Point{place.X * blockSide, place.Y * blockSide}
	b.cover(lastNumber(corner.ring()+blockSide), int64(len(b.tiles))*blockSide*blockSide)
	for y := range int64(blockSide) {
		for x := y & 1; x < blockSide; x += 2 { // the odd numbers lie where x+y is even
			if b.isTarget(Point{corner.X + x, corner.Y + y}.Number()) {
				t.rows[y] |= 1 << x
			}
		}
	}
	if two := Locate(2); place == (Point{}) {
		t.rows[two.Y] |= 1 << two.X
	}
	return t
}

func tileOf(p Point) Point { return Point{p.X >> 6, p.Y >> 6} }

func (b *blockBoard) land(p Point) {
	b.tile(tileOf(p)).rows[p.Y&(blockSide-1)] &^= 1 << (p.X & (blockSide - 1))
}

// offerBlock offers every unvisited prime within a reach.
func (b *blockBoard) offerBlock(w *walker) {
	low, high := w.at.plus(w.Rule.Reach, Point{-1, -1}), w.at.plus(w.Rule.Reach, Point{1, 1})
	for tileY := tileOf(low).Y; tileY <= tileOf(high).Y; tileY++ {
		for tileX := tileOf(low).X; tileX <= tileOf(high).X; tileX++ {
			t, left, bottom := b.tile(Point{tileX, tileY}), tileX*blockSide, tileY*blockSide
			const all = ^uint64(0)
			columns := all << max(0, low.X-left) & (all >> max(0, left+blockSide-1-high.X))
			for y := max(low.Y, bottom); y <= min(high.Y, bottom+blockSide-1); y++ {
				w.Examined++
				for row := t.rows[y-bottom] & columns; row != 0; row &= row - 1 {
					w.offer(Point{left + int64(bits.TrailingZeros64(row)), y})
				}
			}
		}
	}
}

func (r Rule) fitsBlockBoard() bool { return r.isBlock() && r.Reach <= mostBlockReach }

func (w *walker) runBlocks(o Options) (Walk, error) {
	b := &blockBoard{tiles: map[Point]*blockTile{}}
	return w.run(o, func() error {
		b.land(w.at)
		b.offerBlock(w)
		return nil
	})
}
