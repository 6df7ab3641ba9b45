package sweep

import "math/bits"

// block returns the part of a slab that belongs to a mask, which has so many bits used.
func (f *family) block(slab []uint64, mask uint32, used, lanes int) []uint64 {
	from := f.offset[mask] * lanes
	return slab[from : from+f.size[used]*lanes]
}

func (p *pass) block(l *layer, need int, mask uint32) []uint64 {
	return p.families[l.looseEnds].block(l.slabs[need], mask, bits.OnesCount32(mask), p.lanes())
}

// advance takes one group of blocks through the steps of a stage.
func (p *pass) advance(st stage, group uint32) {
	var own [mostLayers]layer
	layers := own[:copy(own[:], p.layers)]
	for i := st.from; i < st.to; i++ {
		s, colour := p.steps[i], vertexColour(i)
		if p.partial && group == 0 {
			p.collect(layers, i)
		}
		for l := range layers {
			switch {
			case p.partial && s.bit == 0:
				p.startRowPartly(&layers[l], group, st.active)
			case p.partial:
				p.crossPartly(&layers[l], s.bit, group, st.active&^s.bit)
			case s.bit == 0:
				p.startRow(&layers[l], -colour, group, st.active)
			default:
				p.cross(&layers[l], s.bit, -colour, group, st.active&^s.bit)
			}
			layers[l].enter(colour)
		}
		for _, end := range p.placements {
			if s.kind == maybeEnd && (end.colour == colour || end.colour == eitherColour) {
				p.placeEnd(&layers[end.to], &layers[end.from], s, colour, group, st.active)
			}
		}
	}
}

// cross moves the vertex along its row, for every mask made of group and some bits of varying.
func (p *pass) cross(l *layer, bit uint32, colour int, group, varying uint32) {
	f, lanes := &p.families[l.looseEnds], p.lanes()
	for subset := varying; ; subset = (subset - 1) & varying {
		mask := group | subset
		if need := colour * (l.balance - colourSum(mask)); need == 1 || need == 2 {
			used := bits.OnesCount32(mask)
			a, b := f.block(l.slabs[need], mask, used, lanes), f.block(l.slabs[need-1], mask|bit, used+1, lanes)
			if need == 1 {
				p.turn(a, b)
			} else {
				p.join(a, b, f.join[used][bits.OnesCount32(mask&(bit-1))])
			}
		}
		if subset == 0 {
			return
		}
	}
}

// startRow moves the vertex down. A vertex that still needs two edges has only one left to take.
func (p *pass) startRow(l *layer, colour int, group, varying uint32) {
	for subset := varying; ; subset = (subset - 1) & varying {
		if mask := group | subset; colour*(l.balance-colourSum(mask)) == 2 {
			clear(p.block(l, 2, mask))
		}
		if subset == 0 {
			return
		}
	}
}

// placeEnd adds to target the states of source with an end of the tour at the vertex.
func (p *pass) placeEnd(target, source *layer, s step, colour int, group, varying uint32) {
	from, to, lanes := &p.families[source.looseEnds], &p.families[target.looseEnds], p.lanes()
	for subset := varying; ; subset = (subset - 1) & varying {
		mask := group | subset
		used, need := bits.OnesCount32(mask), colour*(source.balance-colourSum(mask))
		if p.partial {
			need = 2 - (used+source.looseEnds)&1
		}
		if need == 1 || need == 2 {
			at := bits.OnesCount32(mask & (1<<s.column - 1))
			tables := from.begin[used]
			if need == 1 {
				tables = from.stop[used+1]
			}
			p.move(to.block(target.slabs[need-1], mask, used, lanes), from.block(source.slabs[need], mask, used, lanes), tables[at])
		}
		if subset == 0 {
			return
		}
	}
}
