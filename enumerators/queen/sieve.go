package queen

import "context"

// sieve keeps a byte a square in one dense grid round the start, filled from a sieve. The grid
// doubles when the walk leaves it. If the walk is too thin for that to pay, the squares outside are
// tested one at a time instead. A line is followed only while it can still win.
var sieve = &builtin{
	Name:         "queen-sieve",
	Idea:         "a sieved dense grid",
	Improves:     "queen-naive",
	bytesPerTerm: 160,
	newBoard: func(ctx context.Context, r Rule) board {
		return &denseBoard{targets: targets{anySquare: r.Target == Any}, ctx: ctx, centre: Locate(r.Start), outside: map[Point]bool{}}
	},
}

type square uint8

const (
	empty square = iota
	open         // an unvisited target
	taken
)

const (
	firstRadius = 16
	maxRadius   = 8192
	// squaresPerTerm is the most grid that a term may pay for.
	squaresPerTerm = 512
)

type denseBoard struct {
	targets
	ctx     context.Context
	centre  Point
	radius  int64 // the grid spans -radius to radius-1 each way
	squares []square
	outside map[Point]bool // visited squares beyond the grid
	terms   int64
}

// index returns -1 outside the grid.
func (b *denseBoard) index(p Point) int64 {
	x, y, side := p.X-b.centre.X+b.radius, p.Y-b.centre.Y+b.radius, 2*b.radius
	if uint64(x) >= uint64(side) || uint64(y) >= uint64(side) {
		return -1
	}
	return y*side + x
}

func (b *denseBoard) look(p Point) square {
	if i := b.index(p); i >= 0 {
		return b.squares[i]
	}
	return b.test(p)
}

func (b *denseBoard) isVisited(p Point) bool { return b.look(p) == taken }

func (b *denseBoard) test(p Point) square {
	switch {
	case b.outside[p]:
		return taken
	case b.isTarget(p.Number()):
		return open
	}
	return empty
}

func (b *denseBoard) land(p Point) {
	b.terms++
	if i := b.index(p); i >= 0 {
		b.squares[i] = taken
		return
	}
	b.outside[p] = true
	if radius := max(2*b.radius, firstRadius); radius <= maxRadius && radius*radius <= squaresPerTerm*b.terms/4+firstRadius*firstRadius {
		b.grow(radius)
	}
}

func (b *denseBoard) grow(radius int64) {
	old := *b
	b.radius, b.squares = radius, make([]square, 4*radius*radius)
	b.cover(lastNumber(b.centre.ring()+radius), 4*radius*radius)
	for y := -radius; y < radius && b.ctx.Err() == nil; y++ {
		for x := -radius; x < radius; x++ {
			p := b.centre.plus(1, Point{x, y})
			if i := old.index(p); i >= 0 {
				b.squares[b.index(p)] = old.squares[i]
			} else if b.isTarget(p.Number()) {
				b.squares[b.index(p)] = open
			}
		}
	}
	for p := range b.outside {
		if i := b.index(p); i >= 0 {
			b.squares[i] = taken
			delete(b.outside, p)
		}
	}
}

func (b *denseBoard) slide(w *walker) {
	for _, d := range w.directions {
		for t := int64(1); t > 0; t = w.next(d, t) {
			p := w.at.plus(t, d)
			if w.beaten(p, d) {
				break
			}
			w.Examined++
			if found := b.look(p); found != empty {
				if found == open {
					w.offer(p)
				}
				break
			}
		}
	}
}

func (b *denseBoard) jump(w *walker) {
	for radius := int64(1); radius*radius <= w.best.key; radius++ {
		w.Examined += 8 * uint64(radius)
		for i := -radius; i < radius; i++ {
			for _, d := range [4]Point{{radius, i}, {-i, radius}, {-radius, -i}, {i, -radius}} {
				if p := w.at.plus(1, d); b.look(p) == open {
					w.offer(p)
				}
			}
		}
	}
}
