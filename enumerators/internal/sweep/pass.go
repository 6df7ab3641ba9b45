package sweep

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tourbench/tourbench/internal/memory"
)

// A layer holds the counts of the states with one shape.
type layer struct {
	shape
	slabs [3][]uint64 // by the need of the vertex
}

// A pass is one sweep over the grid in one arithmetic.
type pass struct {
	*plan
	arithmetic
	families []family
	threads  int
	moduli   []uint64 // none for a pass in floating point or in limbs
	room     int      // the words that a count may grow to

	next     int // the step to take
	layers   []layer
	scale    scale
	readings []reading
}

// A reading is a count as one pass sees it.
type reading struct {
	Lanes [wideLanes]uint64
	Scale scale
}

// allocate makes empty layers for the moment before step next.
func (p *pass) allocate() error {
	for _, s := range p.shapesBefore(p.next) {
		p.layers = append(p.layers, layer{shape: s})
		if err := p.fill(&p.layers[len(p.layers)-1], vertexColour(p.next-1), 0); err != nil {
			return err
		}
	}
	return nil
}

// fill gives a layer empty slabs for the needs from least up.
func (p *pass) fill(l *layer, colour, least int) (err error) {
	for need := least; need < len(l.slabs) && err == nil; need++ {
		counts, sum := 0, l.balance-colour*need
		switch {
		case p.partial: // the slab of need 1 has room for the tally
			counts = p.families[l.looseEnds].slab[need&1+MaxWidth] + need&1
		case sum >= -MaxWidth && sum < MaxWidth:
			counts = p.families[l.looseEnds].slab[sum+MaxWidth]
		}
		if l.slabs[need], err = memory.Words(counts * max(p.room, p.lanes())); err == nil {
			l.slabs[need] = l.slabs[need][:counts*p.lanes()]
		}
	}
	return err
}

func release(layers []layer) {
	for _, l := range layers {
		for _, slab := range l.slabs {
			memory.Free(slab)
		}
	}
}

// seed counts the empty board once, or twice for a mirrored plan.
func (p *pass) seed() {
	first, weight := p.block(&p.layers[0], p.firstNeed, p.firstMask), uint64(1)
	if p.mirrored {
		weight = 2
	}
	switch p.arithmetic.(type) {
	case *limbs:
		first[0] = weight
	case halfFloats:
		halvesOf[float32](first)[0] = float32(weight)
	case halfModulus:
		halvesOf[uint32](first)[0] = uint32(weight)
	default:
		if len(p.moduli) == 0 {
			weight = math.Float64bits(float64(weight))
		}
		copy(first, slices.Repeat([]uint64{weight}, p.lanes()))
	}
}

// run takes the remaining steps, and calls staged whenever the layers are at rest.
func (p *pass) run(ctx context.Context, staged func()) error {
	for {
		if p.steps[p.next].finish {
			p.read()
		}
		if p.next == len(p.steps)-1 {
			return p.keepInRange(stage{})
		}
		st := p.nextStage(p.next, p.stageBits(p.lanes(), p.threads))
		if err := p.keepInRange(st); err != nil {
			return err
		}
		p.inParallel(ctx, st, func(group uint32) { p.advance(st, group) })
		for i := st.from; i < st.to; i++ {
			for l := range p.layers {
				p.layers[l].enter(vertexColour(i))
			}
		}
		if err := p.reshape(ctx, st); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		p.next = st.to
		staged()
	}
}

// keepInRange prepares the counts for a stage, if theirs is an arithmetic that can overflow.
func (p *pass) keepInRange(st stage) error {
	passes := func(steps int) bool { return st.from/steps != st.to/steps }
	switch a := p.arithmetic.(type) {
	case *limbs:
		return p.makeRoom(a, st.to-st.from)
	case halfFloats:
		if passes(p.width) {
			p.scale.rescaleHalves(p.layers)
		}
	default:
		if len(p.moduli) == 0 && passes(rescaleSteps) {
			p.scale.rescale(p.layers)
		}
	}
	return nil
}

// enter renames the slabs after a step: a cell that needed n edges leaves the next needing 2-n.
func (l *layer) enter(colour int) {
	l.balance += 2 * colour
	l.slabs[0], l.slabs[2] = l.slabs[2], l.slabs[0]
}

// inParallel calls work with each value of the bits that a stage leaves alone.
func (p *pass) inParallel(ctx context.Context, st stage, work func(group uint32)) {
	passive := (1<<(p.width-1) - 1) &^ st.active &^ st.idle
	groups := int64(1) << bits.OnesCount32(passive)
	chunk := max(1, min(groups/int64(64*p.threads), 8))
	var taken atomic.Int64
	worker := func() {
		for ctx.Err() == nil {
			// The fullest masks have the largest blocks. They go first, so that the threads finish together.
			last := groups - taken.Add(chunk) + chunk - 1
			if last < 0 {
				return
			}
			group := deposit(uint32(last), passive)
			for range min(chunk, last+1) {
				work(group)
				group = (group - 1) & passive
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(int64(p.threads), groups) - 1 {
		helpers.Go(worker)
	}
	worker()
	helpers.Wait()
}

// deposit spreads the low bits of value over the set bits of mask.
func deposit(value, mask uint32) (result uint32) {
	for ; value != 0; value, mask = value>>1, mask&(mask-1) {
		result |= mask & -mask * (value & 1)
	}
	return result
}

// reshape turns the vertex just entered into a hole or a terminal, if it is one.
func (p *pass) reshape(ctx context.Context, st stage) error {
	s, colour := p.steps[st.to-1], vertexColour(st.to-1)
	switch {
	case s.kind == hole && p.partial:
		p.skipHole()
	case s.kind == hole: // only the states that gave the cell no edge go on
		for i := range p.layers {
			l := &p.layers[i]
			memory.Free(l.slabs[0])
			memory.Free(l.slabs[1])
			*l = layer{shape{l.looseEnds, l.balance - 2*colour}, [3][]uint64{l.slabs[2]}}
		}
		for i := range p.layers {
			if err := p.fill(&p.layers[i], colour, 1); err != nil {
				return err
			}
		}
	case s.kind == terminal:
		old := p.layers
		defer release(old)
		p.layers = make([]layer, len(old))
		for i, l := range old {
			p.layers[i].shape = shape{l.looseEnds + 1, l.balance - colour}
			if err := p.fill(&p.layers[i], colour, 0); err != nil {
				return err
			}
			p.inParallel(ctx, st, func(group uint32) { p.placeEnd(&p.layers[i], &old[i], s, colour, group, st.active) })
		}
		if p.partial {
			copy(p.tally(p.layers), p.tally(old))
		}
	}
	return nil
}

// read sums the states that the next cell completes.
func (p *pass) read() {
	s, colour := p.steps[p.next], vertexColour(p.next-1)
	r := reading{Scale: p.scale}
	if p.partial {
		p.collect(p.layers, p.next)
		copy(r.Lanes[:], p.tally(p.layers))
		p.readings = append(p.readings, r)
		return
	}
	add := func(l *layer, mask uint32, need int) {
		if colourSum(mask)+colour*need == l.balance {
			p.move(r.Lanes[:], p.block(l, need, mask), []uint32{0, 0})
		}
	}
	for i := range p.layers {
		l := &p.layers[i]
		mustEnd := s.kind == terminal || p.endsAtFinish
		switch {
		case l.looseEnds == 1 && (mustEnd || s.kind == maybeEnd): // one edge comes in
			add(l, 0, 1)
			if s.bit != 0 {
				add(l, s.bit, 0)
			}
		case !mustEnd && s.bit != 0 && (p.closed || l.looseEnds == maxLoose): // two edges meet
			add(l, s.bit, 1)
		}
	}
	p.readings = append(p.readings, r)
}
