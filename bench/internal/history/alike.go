package history

import (
	"context"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/record"
)

// A pairing is two commits as they are measured against each other.
type pairing struct {
	builds [2]*gate.Build
	marks  marks
	// borrowers has the side that was given the other's test files, if one was.
	borrowers []*gate.Build
}

// isAlike reports whether both sides run the same code for a benchmark.
func (p pairing) isAlike(id record.ID) bool { return len(p.borrowers) > 0 || !p.marks.has(id, Edited) }

func (p pairing) release() {
	for _, b := range p.borrowers {
		b.Remove()
	}
}

// likeForLike gives two commits the same test files if their benchmarks were edited: the new ones if the old code
// compiles with them, and otherwise the old ones.
func (w *walk) likeForLike(ctx context.Context, old, build *gate.Build) (pairing, error) {
	p := pairing{builds: [2]*gate.Build{old, build}, marks: markEdits(ctx, old, build)}
	if !slices.ContainsFunc(p.marks, func(m Mark) bool { return m.Kind == Edited }) {
		return p, ctx.Err()
	}
	for side, own := range p.builds {
		if own == build && !build.Compiles(ctx) { // other tests must not hide that
			break
		}
		borrower, err := w.workshop.CheckOut(ctx, own.Revision, side)
		if err != nil {
			return p, err
		}
		if borrower.BorrowTests(ctx, p.builds[1-side]) == nil && borrower.Compiles(ctx) {
			p.builds[side], p.borrowers = borrower, append(p.borrowers, borrower)
			break
		}
		borrower.Remove()
	}
	return p, ctx.Err()
}
