package queen

import "context"

// naive follows the definition. It keeps the visited squares in a map, tests each number by
// trial division, and finds the candidate on every line before it chooses. A free jump searches
// ever larger rings round the piece. Far from the centre trial division makes it very slow.
var naive = &builtin{
	Name:         "queen-naive",
	Idea:         "maps and trial division",
	bytesPerTerm: 80,
	newBoard: func(_ context.Context, r Rule) board {
		return &mapBoard{visited: map[Point]bool{}, anySquare: r.Target == Any}
	},
}

type mapBoard struct {
	visited   map[Point]bool
	anySquare bool
}

func (b *mapBoard) land(p Point) { b.visited[p] = true }

func (b *mapBoard) isVisited(p Point) bool { return b.visited[p] }

func (b *mapBoard) isTarget(n int64) bool {
	if b.anySquare {
		return true
	}
	if n < 3 || n%2 == 0 {
		return n == 2
	}
	for divisor := int64(3); divisor*divisor <= n; divisor += 2 {
		if n%divisor == 0 {
			return false
		}
	}
	return true
}

func (b *mapBoard) slide(w *walker) {
	for _, d := range w.directions {
		for t := int64(1); t > 0 && w.ctx.Err() == nil; t = w.next(d, t) {
			p := w.at.plus(t, d)
			w.Examined++
			if b.visited[p] {
				break
			}
			if b.isTarget(p.Number()) {
				w.offer(p)
				break
			}
		}
	}
}

func (b *mapBoard) jump(w *walker) {
	w.searchRings(func(p Point) bool { return !b.visited[p] && b.isTarget(p.Number()) })
}
