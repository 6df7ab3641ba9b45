package sweep

import (
	"math/bits"
	"sync"
)

// This file is for paths and cycles that may leave cells empty.
//
// Colours then say nothing of the need. A mask has one block if the parity of its plugs makes the
// vertex one, and otherwise two: need 0, and need 2. A vertex that needs two edges may also take
// none, which to the next cell is the same as needing none. So a step is that of a tour, and one addition:
//
//	the vertex is a plug in A   A, B0 = A+B0, A   and then   A += B2
//	it is one in B              A0 += A2          and then   A2, B = cap(B), B+cup(A2)
//
// A path can be finished at any cell. Those are added up in one more count, after the blocks of the first layer.

// hasVertexPlug reports whether the vertex needs one edge under a mask of so many bits.
func hasVertexPlug(used, looseEnds int) bool { return (used+looseEnds)&1 == 1 }

// identity is a table that moves each of so many counts to its own place.
func identity(counts int) []uint32 {
	table := make([]uint32, 2*counts)
	for i := range table {
		table[i] = uint32(i / 2)
	}
	return table
}

// identities makes one for each size of block.
func (f *family) identities(counts func(maskBits int) int) {
	whole := sync.OnceValue(func() []uint32 {
		most := 0
		for maskBits := range f.size {
			most = max(most, counts(maskBits))
		}
		return identity(most)
	})
	for maskBits := range f.size {
		f.same = append(f.same, whole()[:2*counts(maskBits)])
	}
}

func (p *pass) crossPartly(l *layer, bit uint32, group, varying uint32) {
	f, lanes := &p.families[l.looseEnds], p.lanes()
	for subset := varying; ; subset = (subset - 1) & varying {
		mask := group | subset
		switch used := bits.OnesCount32(mask); {
		case f.size[used] == 0 && f.size[used+1] == 0:
		case hasVertexPlug(used, l.looseEnds):
			a := f.block(l.slabs[1], mask, used, lanes)
			p.turn(a, f.block(l.slabs[0], mask|bit, used+1, lanes))
			p.move(a, f.block(l.slabs[2], mask|bit, used+1, lanes), f.same[used])
		default:
			a := f.block(l.slabs[2], mask, used, lanes)
			p.move(f.block(l.slabs[0], mask, used, lanes), a, f.same[used])
			p.join(a, f.block(l.slabs[1], mask|bit, used+1, lanes), f.join[used][bits.OnesCount32(mask&(bit-1))])
		}
		if subset == 0 {
			return
		}
	}
}

// startRowPartly leaves a vertex that still needs two edges empty.
func (p *pass) startRowPartly(l *layer, group, varying uint32) {
	f, lanes := &p.families[l.looseEnds], p.lanes()
	for subset := varying; ; subset = (subset - 1) & varying {
		mask := group | subset
		if used := bits.OnesCount32(mask); !hasVertexPlug(used, l.looseEnds) {
			empty := f.block(l.slabs[2], mask, used, lanes)
			p.move(f.block(l.slabs[0], mask, used, lanes), empty, f.same[used])
			clear(empty)
		}
		if subset == 0 {
			return
		}
	}
}

// tally is the count of what has been finished so far.
func (p *pass) tally(layers []layer) []uint64 {
	slab := layers[0].slabs[1]
	return slab[len(slab)-p.lanes():]
}

// collect adds to the tally the states that the cell of a step finishes. They all lie in the group of the empty mask.
func (p *pass) collect(layers []layer, at int) {
	s := p.steps[at]
	if s.kind == hole || at < p.lastTerminal {
		return
	}
	add := func(l *layer, mask uint32, need int) {
		p.move(p.tally(layers), p.block(l, need, mask), []uint32{0, 0})
	}
	for i := range layers {
		l := &layers[i]
		switch {
		case l.looseEnds == 1 && (s.kind == terminal || s.kind == maybeEnd): // one edge comes in
			add(l, 0, 1)
			if s.bit != 0 {
				add(l, s.bit, 0)
				add(l, s.bit, 2)
			}
		case s.kind != terminal && s.bit != 0 && (p.closed || l.looseEnds == maxLoose): // two edges meet
			add(l, s.bit, 1)
		}
	}
}

// skipHole keeps only the states that gave the cell no edge.
func (p *pass) skipHole() {
	for i := range p.layers {
		l := &p.layers[i]
		l.slabs[0], l.slabs[2] = l.slabs[2], l.slabs[0]
		clear(l.slabs[1][:len(l.slabs[1])-p.lanes()]) // which spares the tally
		clear(l.slabs[2])
	}
}
