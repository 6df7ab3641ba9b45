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
// as it grows: one for the first rows, and the most only for the last.
const maxLimbs = 4

// safeBits is how large a top limb may be, such that no sum of a step can wrap round.
func (p *plan) safeBits() int { return 64 - bits.Len(uint(MaxWidth+1+p.extraSources)) }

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
	case used > p.safeBits():
		return errOutgrown
	case used+p.growth(steps) <= p.safeBits() || l.n == p.room:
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

func (p *plan) expectedBits() float64 { return p.bitsPerCell() * float64(p.cells) }

func (p *plan) limbsNeeded() int { return 1 + (int(p.expectedBits())+64-p.safeBits())/64 }

// suitsLimbs reports whether one pass in limbs can do the job, and should be quicker.
func (r *runner) suitsLimbs() bool {
	const floatBits = 53 // below which the pass in floating point is exact
	needsResidues := r.job.Spare || r.job.Shards > 1 || r.job.Store != nil
	isInRange := r.plan.expectedBits() > floatBits+8 && r.plan.limbsNeeded() <= maxLimbs
	return vectorKernels && !needsResidues && !r.plan.halved && isInRange && r.hasRoomFor(r.plan.limbsNeeded())
}

func (r *runner) countInLimbs(ctx context.Context) (*big.Int, error) {
	r.total = 1
	readings, err := r.run(ctx, &pass{arithmetic: newLimbs(1), room: r.plan.limbsNeeded()})
	if err != nil {
		return nil, err
	}
	count := new(big.Int)
	for _, limb := range slices.Backward(readings[0].Lanes[:]) {
		count.Lsh(count, 64).Add(count, new(big.Int).SetUint64(limb))
	}
	return count, nil
}
