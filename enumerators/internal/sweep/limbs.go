package sweep

import (
	"context"
	"errors"
	"iter"
	"math/big"
	"math/bits"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// A count that fits a few words needs no moduli. One pass carries it whole, in limbs that are added
// as it grows: one for the first rows, and three only for the last.
const (
	maxLimbs = 3
	// safeBits is how large a top limb may be, such that a sum of MaxWidth+1 of them cannot wrap round.
	safeBits = 58
)

// errOutgrown means that a pass in limbs must give way to the passes in residues.
var errOutgrown = errors.New("the counts outgrew their limbs")

// A limbKernel is an operation of an arithmetic. It returns the bitwise or of the top limbs of all its sums.
type limbKernel func(a, b []uint64, table []uint32) (tops uint64)

type limbKernels struct{ turn, join, move limbKernel }

// limbs is the arithmetic of whole numbers. It watches how large they get.
type limbs struct {
	limbKernels
	n    int
	tops atomic.Uint64
}

func newLimbs(n int) *limbs { return &limbs{limbKernels: fastestLimbs(n), n: n} }

func (l *limbs) lanes() int                         { return l.n }
func (l *limbs) turn(a, b []uint64)                 { l.see(l.limbKernels.turn(a, b, nil)) }
func (l *limbs) join(a, b []uint64, table []uint32) { l.see(l.limbKernels.join(a, b, table)) }
func (l *limbs) move(a, b []uint64, table []uint32) { l.see(l.limbKernels.move(a, b, table)) }

func (l *limbs) see(tops uint64) {
	if tops&^l.tops.Load() != 0 {
		l.tops.Or(tops)
	}
}

// makeRoom adds a limb if the counts might outgrow theirs within some steps. It is a guess, but one
// that is checked: it fails if they already have.
func (p *pass) makeRoom(l *limbs, steps int) error {
	used := bits.Len64(l.tops.Load())
	switch {
	case used > safeBits:
		return errOutgrown
	case used+p.growth(steps) <= safeBits || l.n == maxLimbs:
		return nil
	}
	var group errgroup.Group
	group.SetLimit(p.threads)
	for i := range p.layers {
		for need := range p.layers[i].slabs {
			group.Go(func() error {
				p.layers[i].slabs[need] = widened(p.layers[i].slabs[need], l.n)
				return nil
			})
		}
	}
	p.arithmetic = newLimbs(l.n + 1)
	return group.Wait()
}

// growth is more bits than the largest count has been seen to gain in so many steps.
func (p *plan) growth(steps int) int {
	if p.partial {
		return 4 + steps - p.optimism
	}
	return 4 + steps*3/4 - p.optimism
}

// widened gives each count of a slab one limb more, in the slab's own spare room.
func widened(slab []uint64, limbs int) []uint64 {
	counts := len(slab) / limbs
	slab = slab[:counts*(limbs+1)]
	for from, to := counts*limbs, len(slab); to > 0; {
		to--
		slab[to] = 0
		for range limbs {
			from, to = from-1, to-1
			slab[to] = slab[from]
		}
	}
	return slab
}

func portableLimbs(n int) limbKernels {
	type count = [maxLimbs]uint64
	load := func(block []uint64, rank uint32) (c count) {
		copy(c[:n], block[int(rank)*n:])
		return c
	}
	store := func(block []uint64, rank uint32, c count) (top uint64) {
		copy(block[int(rank)*n:], c[:n])
		return c[n-1]
	}
	add := func(a, b count) count {
		var carry uint64
		for limb := range n {
			a[limb], carry = bits.Add64(a[limb], b[limb], carry)
		}
		return a
	}
	return limbKernels{
		turn: func(a, b []uint64, _ []uint32) (tops uint64) {
			for rank := range uint32(len(a) / n) {
				old := load(a, rank)
				tops |= store(a, rank, add(old, load(b, rank)))
				store(b, rank, old)
			}
			return tops
		},
		join: func(a, b []uint64, table []uint32) (tops uint64) {
			for entry := range joinEntries(table) {
				var sum count
				for _, source := range entry[2:] {
					sum = add(sum, load(b, source))
				}
				tops |= store(b, entry[1], add(load(a, entry[0]), load(b, entry[1])))
				tops |= store(a, entry[0], sum)
			}
			return tops
		},
		move: func(target, source []uint64, table []uint32) (tops uint64) {
			for ; len(table) > 1; table = table[2:] {
				tops |= store(target, table[1], add(load(target, table[1]), load(source, table[0])))
			}
			return tops
		},
	}
}

// joinEntries yields each entry of a join table: the rank in A, the rank of its cup in B, and the ranks in B whose cap it is.
func joinEntries(table []uint32) iter.Seq[[]uint32] {
	return func(yield func([]uint32) bool) {
		for len(table) > 0 {
			stride, length := table[0]+2, table[1]
			for table = table[2:]; length > 0; length, table = length-1, table[stride:] {
				if !yield(table[:stride]) {
					return
				}
			}
		}
	}
}

// suitsLimbs reports whether one pass in limbs can do the job, and should be quicker.
func (r *runner) suitsLimbs() bool {
	const floatBits = 53 // below which the pass in floating point is exact
	expected := r.plan.bitsPerCell() * float64(r.plan.cells)
	needsResidues := r.job.Spare || r.job.Shards > 1 || r.job.Store != nil
	isInRange := expected > floatBits+8 && expected < 64*(maxLimbs-1)+safeBits
	return vectorKernels && !needsResidues && !r.plan.halved && isInRange && r.hasRoomFor(maxLimbs)
}

func (r *runner) countInLimbs(ctx context.Context) (*big.Int, error) {
	r.total = 1
	readings, err := r.run(ctx, &pass{arithmetic: newLimbs(1), room: maxLimbs})
	if err != nil {
		return nil, err
	}
	count := new(big.Int)
	for _, limb := range slices.Backward(readings[0].Lanes[:]) {
		count.Lsh(count, 64).Add(count, new(big.Int).SetUint64(limb))
	}
	return count, nil
}
