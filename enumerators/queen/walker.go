package queen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tourbench/tourbench/internal/memory"
)

// A board is what a built-in strategy knows of the spiral.
type board interface {
	// land marks the square that the piece has moved to.
	land(p Point)
	// slide offers the candidates along the piece's lines.
	slide(w *walker)
	// jump offers the nearest unvisited targets.
	jump(w *walker)
	isTarget(n int64) bool
	// isVisited is asked only of a board on which every square is a target.
	isVisited(p Point) bool
}

// A builtin is a strategy that supports every rule.
type builtin struct {
	Name, Idea, Improves string
	bytesPerTerm         float64 // about, for the check of memory
	knowsBlocks          bool    // it takes a blockBoard where one fits
	newBoard             func(ctx context.Context, r Rule) board
}

func (s *builtin) Info() Info {
	return Info{Name: s.Name, Idea: s.Idea, Improves: s.Improves, EveryRule: true}
}

func (s *builtin) Supports(r Rule) error {
	_, err := r.Normal()
	return err
}

func (s *builtin) Walk(ctx context.Context, r Rule, o Options) (Walk, error) {
	w, err := s.newWalker(ctx, r, o)
	if err != nil {
		return Walk{}, err
	}
	if s.knowsBlocks && w.Rule.fitsBlockBoard() {
		return w.runBlocks(o)
	}
	return w.runOn(s.newBoard(ctx, w.Rule.boardRule()), o)
}

// A candidate is a square on offer. The least key wins, and then the least number.
type candidate struct {
	Point
	key, number int64
}

// A walker holds a walk under way, and the best candidate for its next move.
type walker struct {
	Walk
	ctx        context.Context
	limit      int
	directions []Point
	leaps      []Point
	lowest     bool
	isTarget   func(number int64) bool
	key        func(from, to Point) int64 // nil unless the rule has its own
	at         Point
	best       candidate
	visited    lineIndex
}

func (s *builtin) newWalker(ctx context.Context, r Rule, o Options) (*walker, error) {
	r, err := r.Normal()
	if err != nil {
		return nil, err
	}
	if o.Terms < 0 || o.Terms > MostTerms {
		return nil, errors.New("a walk has from 1 to 10^9 terms: ask for fewer")
	}
	if err := memory.Check(s.expectedBytes(r, o.Terms), 0); err != nil {
		return nil, fmt.Errorf("%s cannot walk %d terms: %w; ask for fewer", s.Name, o.Terms, err)
	}
	w := &walker{ctx: ctx, limit: cmp.Or(o.Terms, r.DefaultTerms()), lowest: r.Pick == Lowest}
	w.leaps, w.directions = r.moves()
	w.isTarget, w.key = r.targetTest(), r.design().Key
	w.Rule, w.Terms = r, make([]int64, 0, min(w.limit, 1<<10))
	if r.Piece == Free {
		w.Terms = make([]int64, 0, w.limit)
	}
	return w, nil
}

// maxRing keeps the discriminant of any line within 63 bits. It is eight times as far out as the last start.
const maxRing = 1 << 27

func (w *walker) runOn(b board, o Options) (Walk, error) {
	isClassic := w.Rule.isClassic()
	return w.run(o, func() error {
		b.land(w.at)
		switch {
		case !isClassic:
			return w.moveOpenly(b)
		case w.directions != nil:
			b.slide(w)
		case w.lowest:
			w.ascend(b.isTarget)
		default:
			b.jump(w)
		}
		return nil
	})
}

// run calls move on each square, to mark it and to offer the candidates from it.
func (w *walker) run(o Options, move func() error) (Walk, error) {
	w.best = candidate{Point: Locate(w.Rule.Start), number: w.Rule.Start}
	for {
		w.at.X, w.at.Y = w.best.X, w.best.Y // one wide load would stall on the two stores just made
		w.Terms = append(w.Terms, w.best.number)
		w.best.key = math.MaxInt64
		if err := move(); err != nil {
			return Walk{}, err
		}
		w.Trapped = !w.hasCandidate()
		isOver := w.Trapped || len(w.Terms) == w.limit
		if isOver || len(w.Terms)%64 == 0 && w.ctx.Err() != nil {
			// A board that sees the context end gives up on its move, so the walk is then not to be trusted.
			if err := w.ctx.Err(); err != nil {
				return Walk{}, err
			}
			return w.Walk, nil
		}
		if len(w.Terms) == cap(w.Terms) { // append alone grows a large slice by only a quarter
			w.Terms = slices.Grow(w.Terms, min(2*len(w.Terms), w.limit-len(w.Terms)))
		}
		if w.best.ring() > maxRing {
			return Walk{}, fmt.Errorf("after %d terms the walk leaves the numbers that it can represent", len(w.Terms))
		}
		if len(w.Terms)%(1<<14) == 0 {
			if err := w.takeStock(o); err != nil {
				return Walk{}, err
			}
		}
	}
}

func (w *walker) takeStock(o Options) error {
	if o.Progress != nil {
		o.Progress(float64(len(w.Terms)) / float64(w.limit))
	}
	if len(w.Terms)%roomEvery != 0 {
		return nil
	}
	return w.checkRoom()
}

func (w *walker) hasCandidate() bool { return w.best.key != math.MaxInt64 }

// offer considers an unvisited target.
func (w *walker) offer(p Point) {
	number := p.Number()
	key := number
	switch {
	case w.key != nil:
		key = min(w.key(w.at, p), math.MaxInt64-1)
	case !w.lowest:
		key = p.distance(w.at)
	}
	if key < w.best.key || key == w.best.key && number < w.best.number {
		w.best.X, w.best.Y, w.best.key, w.best.number = p.X, p.Y, key, number
	}
}

// beaten reports whether no square from p on, in direction d, can beat the best candidate.
// Along a line the ring is convex: once it grows, it keeps growing.
func (w *walker) beaten(p, d Point) bool {
	if !w.lowest {
		return p.distance(w.at) > w.best.key
	}
	ring := p.ring()
	return ring > p.plus(-1, d).ring() && (2*ring-1)*(2*ring-1) >= w.best.key
}

// ascend makes the lowest free jump. That takes no search: after the start, the targets come in order.
func (w *walker) ascend(isTarget func(int64) bool) {
	n := int64(0)
	if len(w.Terms) > 1 {
		n = w.best.number
	}
	for n++; n == w.Rule.Start || !isTarget(n); n++ {
		w.Examined++
	}
	w.Examined++
	w.offer(Locate(n))
}

// suspicious is how many squares of a line are examined between tests for a stretch without primes.
const suspicious = 32

// next returns the square to examine after the t-th in direction d, or 0 if the rest of the line is empty.
func (w *walker) next(d Point, t int64) int64 {
	if t%suspicious != 0 {
		return t + 1
	}
	return w.skip(d, t+1)
}

// skip returns the first square from the t-th on that may be prime or is visited, or 0 if there is none.
func (w *walker) skip(d Point, t int64) int64 {
	if w.ctx.Err() != nil {
		return 0
	}
	r := ray{w.at, d}
	resume := r.firstPossible(t)
	if resume > t {
		resume = min(resume, w.visited.first(w.Terms, r, t))
	}
	if resume == endless {
		return 0
	}
	return resume
}
