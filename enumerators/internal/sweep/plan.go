package sweep

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
)

// MaxWidth is the widest cut whose masks and words fit machine words. Memory ends sooner.
const MaxWidth = 31

type cellKind uint8

const (
	inner    cellKind = iota // two edges
	maybeEnd                 // two edges, or one if the tour's free end is here
	terminal                 // one edge: the start or a fixed end
	hole                     // no edges
)

// A step enters one cell.
type step struct {
	bit    uint32 // the bit of the mask that is exchanged; 0 at the start of a row
	column uint8
	kind   cellKind
	finish bool // read off the count of the tours for which this is the last cell
}

// A plan is the course of a sweep, worked out before anything large is allocated.
type plan struct {
	width        int
	steps        []step // the last is only read off, never taken
	closed       bool
	partial      bool   // cells may stay empty; see partial.go
	lastTerminal int    // its step, or 0
	outer        bool   // both ends are on the border; see border.go
	reduced      bool   // the start is the last cell, and the other end is free; see corner.go
	mirrored     bool   // each tour stands for its mirror image too
	firstMask    uint32 // with firstNeed, the state that the sweep starts from
	firstNeed    int
	cells        int     // that are free
	shapes       []shape // of the layers, before the first step
	placements   []placement
	endsAtFinish bool // every finish is a terminal: a corner of a shorter board
	halved       bool // a count takes half a word
	optimism     int  // lets tests make a pass in limbs overflow
	looseEnds    int  // the most that any layer has
	extraSources int  // that a count of a reduced plan may have in a step; known once the tables are built
	peak         float64
	updates      float64 // in one pass
}

// A shape is a layer without its counts.
type shape struct {
	looseEnds int
	// balance is the sum of colour × edges over the cells entered. In every state it equals
	// the mask's colour sum plus the vertex's colour × need.
	balance int
}

// vertexColour is the colour of the cell that step i enters.
func vertexColour(i int) int { return 1 - i&1*2 }

// newPlan chooses the cheapest view of g. Terminals add a loose end, so they are best met last.
// A snapshot holds the slabs of that view, so the choice is part of the checkpoint format.
func newPlan(g grid.Grid, firstFormat bool) *plan {
	var best *plan
	for _, view := range g.Views() {
		view.Partial = g.Partial
		p := planView(view.Grid)
		if hasEndsOnBorder(view.Grid) && !firstFormat {
			p.enterFromAbove()
		}
		p.reduced = p.canBeReduced() && !firstFormat
		p.useSymmetry()
		p.measure()
		if best == nil || p.cost() < best.cost() {
			best = p
		}
	}
	return best
}

// cost is in updates. Holding a count, with its fresh page and its share of the tables, is worth about ten.
func (p *plan) cost() float64 { return p.updates + 10*p.peak }

func planView(g grid.Grid) *plan {
	p := snake(g)
	p.closed, p.partial = g.Closed, g.Partial
	for _, cell := range []int{g.Start, g.End} {
		if !g.Closed && !g.AnyStart && cell != grid.Anywhere {
			p.steps[stepOf(cell, g.Cols)].kind = terminal
		}
	}
	if g.Partial {
		p.allowEndsAnywhere(len(freeEndColours(g)))
	} else {
		p.allowEnds(freeEndColours(g)...)
	}
	return p
}

// snakeColumn is the column that a row reaches after so many steps along it. It is its own inverse.
func snakeColumn(row, along, width int) int {
	if row%2 == 1 {
		return width - 1 - along
	}
	return along
}

// stepOf is the step that enters a cell.
func stepOf(cell, width int) int {
	row := cell / width
	return row*width + snakeColumn(row, cell%width, width)
}

// snake plans the way through the cells and holes of g, with no end of a tour anywhere.
func snake(g grid.Grid) *plan {
	p := &plan{width: g.Cols, cells: g.Free(), shapes: []shape{{}}, steps: make([]step, g.Cells())}
	last := 0
	for row := range g.Rows {
		for along := range g.Cols {
			i, column := row*g.Cols+along, snakeColumn(row, along, g.Cols)
			s := &p.steps[i]
			s.column = uint8(column)
			if along > 0 {
				s.bit = 1 << min(s.column, p.steps[i-1].column)
			}
			if g.Hole[row*g.Cols+column] {
				s.kind = hole
				continue
			}
			last = i
		}
	}
	p.steps = p.steps[:last+1]
	p.steps[last].finish = true
	return p
}

// shapesBefore returns the layers as they are before step i.
func (p *plan) shapesBefore(i int) []shape {
	shapes := slices.Clone(p.shapes)
	for j, s := range p.steps[:i] {
		for l := range shapes {
			shapes[l] = shapes[l].after(s.kind, vertexColour(j))
		}
	}
	return shapes
}

func (s shape) after(kind cellKind, colour int) shape {
	switch kind {
	case hole:
		return s
	case terminal:
		return shape{s.looseEnds + 1, s.balance + colour}
	default:
		return shape{s.looseEnds, s.balance + 2*colour}
	}
}

// slabSize is the number of counts in a shape's slab for a need, under a vertex of the given colour.
func (p *plan) slabSize(s shape, colour, need int) (total float64) {
	blockSize := func(used int) float64 { return p.wordCount(blockPlugs(used, s.looseEnds), s.looseEnds) }
	if p.partial {
		for used := (need + s.looseEnds) & 1; used < p.width; used += 2 {
			total += binomial[p.width-1][used] * blockSize(used)
		}
		return total
	}
	blackBits, whiteBits := p.width/2, (p.width-1)/2
	for black := range blackBits + 1 {
		if white := black - (s.balance - colour*need); white >= 0 && white <= whiteBits {
			total += binomial[blackBits][black] * binomial[whiteBits][white] * blockSize(black+white)
		}
	}
	return total
}

// measure finds the most counts held at once, and the work of a pass.
func (p *plan) measure() {
	shapes := p.shapesBefore(0)
	for _, s := range shapes {
		p.looseEnds = max(p.looseEnds, s.looseEnds)
	}
	total := func(colour int) (sum float64) {
		for _, s := range shapes {
			sum += p.slabSize(s, colour, 0) + p.slabSize(s, colour, 1) + p.slabSize(s, colour, 2)
		}
		return sum
	}
	for i, s := range p.steps {
		if s.kind == terminal {
			p.lastTerminal = i
		}
	}
	held := total(vertexColour(-1))
	p.peak = held
	for i, s := range p.steps[:len(p.steps)-1] {
		p.updates += held
		for l := range shapes {
			shapes[l] = shapes[l].after(s.kind, vertexColour(i))
		}
		switch s.kind {
		case terminal: // the old layers and the new exist together
			old := held
			held = total(vertexColour(i))
			p.peak = max(p.peak, old+held)
			p.looseEnds++
		case hole:
			held = total(vertexColour(i))
			p.peak = max(p.peak, held)
		default:
		}
	}
}

// bytes is the memory for one pass that keeps so many words a count.
func (p *plan) bytes(lanes int) float64 {
	if p.halved {
		return 4*p.peak + p.tableBytes()
	}
	return 8*float64(lanes)*p.peak + p.tableBytes()
}

// A stage is a run of steps that one group of blocks takes together.
type stage struct {
	from, to int
	active   uint32 // the bits that its steps exchange
	idle     uint32 // masks with one of these bits hold zeros, or can no longer reach a finish
}

// cacheBytes is the size that a group of blocks should keep to: that of a small second-level cache.
const cacheBytes = 512 << 10

// stageBits returns how many bits a stage may exchange. Each one doubles the blocks in a group.
func (p *plan) stageBits(lanes, threads int) int {
	// Most counts are in the blocks whose masks are about two thirds full.
	typical := 8 * float64(lanes) * max(1, p.wordCount(blockPlugs(2*p.width/3, p.looseEnds), p.looseEnds))
	fit := max(4, int(math.Log2(cacheBytes/typical))+1)
	if threads > 1 {
		return max(1, min(fit, p.width-4-bits.Len(uint(threads))))
	}
	return fit
}

// nextStage groups the steps from a given one. A stage stops before a finish, and after a cell
// that changes the shape of the layers.
func (p *plan) nextStage(from, maxBits int) stage {
	st := stage{from: from, to: from}
	for st.to-from < 2*p.width {
		s := p.steps[st.to]
		if st.to > from && (s.finish || bits.OnesCount32(st.active|s.bit) > maxBits) {
			break
		}
		st.active |= s.bit
		st.to++
		if s.kind == terminal || s.kind == hole {
			break
		}
	}
	before, after := p.firstMask, uint32(0)
	for _, s := range p.steps[max(0, st.to-2*p.width):st.to] {
		before |= s.bit
	}
	for _, s := range p.steps[from:min(from+2*p.width, len(p.steps))] {
		after |= s.bit
	}
	st.idle = ^(before & after) &^ st.active
	return st
}
