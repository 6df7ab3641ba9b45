package graphsweep

import (
	"encoding/binary"
	"iter"
	"math/big"
	"math/bits"
	"slices"
	"sync"

	"github.com/tourbench/tourbench/internal/memory"
)

// A layer is the states before one step, each followed by its count in 64-bit limbs, the lowest first.
type layer struct {
	words, limbs int
	buckets      [][][]uint64 // lists of chunks
	states       int
	// heavy says that the counts add up to more than their limbs hold, so that a count of the next layer might.
	heavy bool
}

func (l *layer) stride() int { return l.words + l.limbs }

func (l *layer) stateOf(entry []uint64) state {
	s := state{low: entry[0]}
	if l.words == 2 {
		s.high = entry[1]
	}
	return s
}

// entries yields the states of some buckets, with their counts.
func (l *layer) entries(buckets [][][]uint64) iter.Seq2[state, []uint64] {
	return func(yield func(state, []uint64) bool) {
		for _, chunk := range slices.Concat(buckets...) {
			for entry := range slices.Chunk(chunk, l.stride()) {
				if !yield(l.stateOf(entry), entry[l.words:]) {
					return
				}
			}
		}
	}
}

func bigCount(limbs []uint64) *big.Int {
	bytes := make([]byte, 0, 8*len(limbs))
	for _, limb := range slices.Backward(limbs) {
		bytes = binary.BigEndian.AppendUint64(bytes, limb)
	}
	return new(big.Int).SetBytes(bytes)
}

// bucketsFor keeps a bucket's table within the cache, and the buckets few enough to deal into.
func bucketsFor(states int) int {
	const statesEach = 512
	return min(1<<bits.Len(uint(states/statesEach)), mostBuckets)
}

const mostBuckets = 1 << 12

// shrink moves what lies in chunks that are mostly empty into slices that just hold it, and gives those chunks back.
func (l *layer) shrink(p *pool) error {
	for _, chunks := range l.buckets {
		for i, chunk := range chunks {
			if 4*len(chunk) > 3*cap(chunk) {
				continue
			}
			if err := p.account.Take(8 * uint64(len(chunk))); err != nil {
				return err
			}
			chunks[i] = slices.Clone(chunk)
			p.give([][]uint64{chunk})
		}
	}
	return nil
}

// A dealer is one thread's part of a layer that is being filled.
type dealer struct {
	*layer
	pool    *pool
	filling [][]uint64 // a chunk for each bucket
	full    [][][]uint64
	dealt   int
	topSum  uint64
	carries uint64
}

func newDealer(l *layer, p *pool) *dealer {
	return &dealer{layer: l, pool: p, filling: make([][]uint64, len(l.buckets)), full: make([][][]uint64, len(l.buckets))}
}

func (d *dealer) deal(bucket int, s state, count []uint64) (err error) {
	chunk := &d.filling[bucket]
	if len(*chunk)+d.stride() > cap(*chunk) {
		d.setAside(bucket)
		if *chunk, err = d.pool.take(); err != nil {
			return err
		}
	}
	at := len(*chunk)
	*chunk = (*chunk)[:at+d.stride()]
	entry := (*chunk)[at:]
	entry[1], entry[0] = s.high, s.low // a state of one word has its count in the second
	for i, limb := range count {       // quicker than a copy, for so few
		entry[d.words+i] = limb
	}
	d.dealt++
	var carry uint64
	d.topSum, carry = bits.Add64(d.topSum, count[len(count)-1], 1) // 1 for all that the lower limbs can carry
	d.carries |= carry
	return nil
}

func (d *dealer) setAside(bucket int) {
	if d.filling[bucket] != nil {
		d.full[bucket] = append(d.full[bucket], d.filling[bucket])
	}
	d.filling[bucket] = nil
}

// gather completes a layer from its dealers.
func (l *layer) gather(dealers ...*dealer) {
	var topSum, carry uint64
	for _, d := range dealers {
		for bucket := range l.buckets {
			d.setAside(bucket)
			l.buckets[bucket] = append(l.buckets[bucket], d.full[bucket]...)
		}
		topSum, carry = bits.Add64(topSum, d.topSum, 0)
		l.states += d.dealt
		l.heavy = l.heavy || carry|d.carries != 0
	}
}

// A pool hands out chunks. Those of a bucket that is done go straight into the next layer, so the
// sweep needs little more memory than its largest layer.
type pool struct {
	account    *memory.Account
	chunkWords int

	mu    sync.Mutex
	spare [][]uint64
	slabs [][]uint64
}

func (p *pool) take() ([]uint64, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.spare) == 0 {
		const largestSlab = 1 << 19
		chunks := max(1, min(4<<min(len(p.slabs), 20), largestSlab/p.chunkWords))
		slab, err := p.account.Words(chunks * p.chunkWords)
		if err != nil {
			return nil, err
		}
		p.slabs = append(p.slabs, slab)
		p.spare = slices.AppendSeq(p.spare, slices.Chunk(slab, p.chunkWords))
	}
	chunk := p.spare[len(p.spare)-1]
	p.spare = p.spare[:len(p.spare)-1]
	return chunk[:0], nil
}

func (p *pool) give(chunks [][]uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spare = append(p.spare, chunks...)
}

func (p *pool) release() {
	for _, slab := range p.slabs {
		p.account.Free(slab)
	}
}
