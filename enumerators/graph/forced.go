package graph

import (
	"math/bits"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
)

// forced does not grow one path. It takes edges wherever they are forced, and chooses only when none is, as Selby's
// search and Knuth's SSHAM do. The edges so far form fragments:
//
//	a-o-o-b   c-o-d   e      a and b are mates, as are c and d. e is bare
//
// A bare vertex needs two edges. An end needs one, and not to its mate, which would close the cycle too soon.
// A vertex with no more open neighbours than it needs must take them. One more vertex, joined to every goal,
// turns a path into a cycle. Each choice is a recursion.
var forced = &search{
	name:        "graph-forced",
	idea:        "edges in any order, the forced ones first",
	improves:    "graph-bitboard",
	maxVertices: wordVertices - 1,
	glances:     true,
	run: func(p graphsweep.Problem, t *tally) {
		if p.Partial { // then nothing is forced
			bitboard.run(p, t)
			return
		}
		s := edgeSearch{tally: *t}
		if p.Hopeless() {
			return
		}
		for r := range roots(p) {
			s.stack[0] = *s.begin(p, r)
			s.visit(0)
		}
		*t = s.tally
	},
}

type edgeSearch struct {
	tally
	neighbours [wordVertices]uint64
	stack      [wordVertices]fragments // by the number of choices made
}

// fragments are the edges taken so far. A vertex is open while it is bare or an end.
type fragments struct {
	bare, ends uint64
	besideMate uint64 // the ends that are neighbours of their mates
	degrees    counters
	mate       [wordVertices]uint8 // a bare vertex is its own
}

// counters hold the open neighbours of every vertex at once: each word has one binary digit of all the counts.
type counters struct{ ones, twos, fours, eights, sixteens, thirtyTwos uint64 }

// decrement takes 1 from the counts of some vertices.
func (c *counters) decrement(vertices uint64) {
	borrow := vertices
	c.ones, borrow = c.ones^borrow, borrow&^c.ones
	c.twos, borrow = c.twos^borrow, borrow&^c.twos
	c.fours, borrow = c.fours^borrow, borrow&^c.fours
	c.eights, borrow = c.eights^borrow, borrow&^c.eights
	c.sixteens, borrow = c.sixteens^borrow, borrow&^c.sixteens
	c.thirtyTwos ^= borrow
}

func (c *counters) belowFour() uint64 { return ^(c.fours | c.eights | c.sixteens | c.thirtyTwos) }

// begin returns the one fragment of a root, which runs from the further vertex to the head.
func (s *edgeSearch) begin(p graphsweep.Problem, r root) *fragments {
	head, further := r.path[len(r.path)-1], len(p.Neighbours)
	f := &fragments{bare: word(r.free), ends: 1<<head | 1<<further}
	open, goals := f.bare|f.ends, word(r.goals)
	s.neighbours = [wordVertices]uint64{}
	s.neighbours[further] = goals
	for v, neighbours := range p.Neighbours {
		s.neighbours[v] = goals >> v & 1 << further
		for _, next := range neighbours {
			s.neighbours[v] |= 1 << next
		}
	}
	digits := []*uint64{&f.degrees.ones, &f.degrees.twos, &f.degrees.fours, &f.degrees.eights, &f.degrees.sixteens, &f.degrees.thirtyTwos}
	for v, neighbours := range s.neighbours {
		f.mate[v] = uint8(v)
		for place, digit := range digits {
			*digit |= uint64(bits.OnesCount64(neighbours&open)) >> place & 1 << v
		}
	}
	s.pair(f, uint8(head), uint8(further))
	return f
}

// pair makes mates of two ends.
func (s *edgeSearch) pair(f *fragments, a, b uint8) {
	a, b = a%wordVertices, b%wordVertices
	f.mate[a], f.mate[b] = b, a
	both, areNeighbours := uint64(1)<<a|1<<b, s.neighbours[a]>>b&1
	f.besideMate = f.besideMate&^both | both&-areNeighbours
}

// take adds an edge. A vertex that was an end is then closed, and its neighbours lose it.
func (s *edgeSearch) take(f *fragments, a, b uint) {
	a, b = a%wordVertices, b%wordVertices
	s.pair(f, f.mate[a], f.mate[b])
	f.degrees.decrement(s.neighbours[a] & -(f.ends >> a & 1))
	f.degrees.decrement(s.neighbours[b] & -(f.ends >> b & 1))
	both := uint64(1)<<a | 1<<b
	f.ends ^= both
	f.bare &^= both
}

// choices are the neighbours to which a vertex may take an edge.
func (s *edgeSearch) choices(f *fragments, v uint) uint64 {
	v %= wordVertices
	return s.neighbours[v] & (f.bare | f.ends) &^ (1 << (f.mate[v] % wordVertices))
}

func (s *edgeSearch) visit(depth int) {
	if !s.enter() {
		return
	}
	f := &s.stack[depth]
	for {
		few, ones, twos := (f.bare|f.ends)&f.degrees.belowFour(), f.degrees.ones, f.degrees.twos
		needTwo := f.bare | f.besideMate // open neighbours, that is
		if starved := few &^ twos & (needTwo | ^ones); starved != 0 {
			isWhole := f.bare == 0 && bits.OnesCount64(f.ends) == 2 && f.besideMate&f.ends != 0
			if isWhole {
				s.tours++
			}
			return
		}
		tight := few & (^twos | needTwo&^ones)
		if tight == 0 {
			s.choose(depth, few&(needTwo|^ones), few)
			return
		}
		v := lowest(tight)
		s.take(f, v, lowest(s.choices(f, v)))
	}
}

// choose tries each edge of one end: if it can, of one with two choices, and otherwise of one with few.
func (s *edgeSearch) choose(depth int, twoChoices, few uint64) {
	f, next := &s.stack[depth], &s.stack[depth+1]
	ends := f.ends
	if ends&few != 0 {
		ends &= few
	}
	if ends&twoChoices != 0 {
		ends &= twoChoices
	}
	v := lowest(ends)
	for choices := s.choices(f, v); choices != 0; choices &= choices - 1 {
		*next = *f
		s.take(next, v, lowest(choices))
		s.visit(depth + 1)
	}
}

func lowest(vertices uint64) uint { return uint(bits.TrailingZeros64(vertices)) }
