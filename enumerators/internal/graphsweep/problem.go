package graphsweep

import (
	"math/bits"
	"slices"
)

// Anywhere is an end that is not fixed.
const Anywhere = -1

// A Problem says which paths to count. Vertices are numbered from 0.
//
// With both ends free a path counts once, and must have an edge. With both fixed they must differ.
type Problem struct {
	Neighbours [][]int
	Start, End int
	Closed     bool // count cycles; through Start, unless that is Anywhere
	Partial    bool // they need not visit every vertex
}

func (p Problem) isTerminal(v int) bool { return !p.Closed && (v == p.Start || v == p.End) }

// colours returns +1 or -1 for each vertex, so that every edge joins two colours, and whether that
// can be done. A graph that is not connected gets nil.
func (p Problem) colours() (colours []int, bipartite bool) {
	colours = make([]int, len(p.Neighbours))
	colours[0], bipartite = 1, true
	reached := []int{0}
	for i := 0; i < len(reached); i++ {
		for _, next := range p.Neighbours[reached[i]] {
			if colours[next] == 0 {
				colours[next] = -colours[reached[i]]
				reached = append(reached, next)
			}
			bipartite = bipartite && colours[next] != colours[reached[i]]
		}
	}
	if len(reached) < len(colours) {
		return nil, false
	}
	return colours, bipartite
}

// Colouring returns +1 or -1 for each vertex of a connected graph, if every edge can join two colours, and otherwise zeros.
func (p Problem) Colouring() []int {
	if colours, bipartite := p.colours(); bipartite {
		return colours
	}
	return make([]int, len(p.Neighbours))
}

// PossibleEnds marks the vertices whose colour lets a free end lie on them. The problem must not be hopeless.
func (p Problem) PossibleEnds() (possible []bool) {
	for _, ends := range p.freeEnds() {
		possible = append(possible, ends != 0)
	}
	return possible
}

// hubDegree is the number of neighbours from which a vertex is too dear to look round at each step.
const hubDegree = 4 * MaxWidth

// The two free ends, as flags of a state.
const (
	firstEnd  = 1 << 60
	secondEnd = 1 << 61
	bothEnds  = firstEnd | secondEnd
)

// freeEnds returns the free ends that may lie on each vertex. It returns nil if there can be no
// tour: the graph is in pieces, or has two colours whose numbers do not suit the ends.
func (p Problem) freeEnds() []uint64 {
	var unplaced uint64
	if !p.Closed && p.Start == Anywhere {
		unplaced |= firstEnd
	}
	if !p.Closed && p.End == Anywhere {
		unplaced |= secondEnd
	}
	ends := slices.Repeat([]uint64{unplaced}, len(p.Neighbours))
	colours, bipartite := p.colours()
	switch {
	case p.Partial:
		return ends
	case colours == nil:
		return nil
	case !bipartite:
		return ends
	}
	// Colours alternate, so those of a path's two ends add up to twice those of all its vertices.
	wanted := 0
	for v, colour := range colours {
		wanted += 2 * colour
		if p.isTerminal(v) {
			wanted -= colour
		}
	}
	if max(wanted, -wanted) > bits.OnesCount64(unplaced) {
		return nil
	}
	for v, colour := range colours {
		switch {
		case wanted*colour < 0:
			ends[v] = 0
		case wanted == 0 && colour > 0: // one end on each colour
			ends[v] &= firstEnd
		case wanted == 0:
			ends[v] &= secondEnd
		}
	}
	return ends
}

// Hopeless reports whether a glance at the graph shows that it has no tour.
func (p Problem) Hopeless() bool {
	if len(p.Neighbours) == 1 && !p.Closed { // a path whose two ends are one vertex
		return false
	}
	return len(p.Neighbours) == 0 || p.freeEnds() == nil
}

// NeighboursOf takes edges between vertices that are numbered from 1. It gives each vertex, from 0, a sorted list without loops or repeats.
func NeighboursOf(vertices int, edges [][2]int) [][]int {
	degrees := make([]int, vertices+1)
	for _, edge := range edges {
		degrees[edge[0]]++
		degrees[edge[1]]++
	}
	neighbours, room := make([][]int, vertices), make([]int, 2*len(edges))
	for v := range neighbours {
		degree := degrees[v+1]
		neighbours[v], room = room[:0:degree], room[degree:]
	}
	for _, edge := range edges {
		if a, b := edge[0]-1, edge[1]-1; a != b {
			neighbours[a] = append(neighbours[a], b)
			neighbours[b] = append(neighbours[b], a)
		}
	}
	for v, list := range neighbours {
		slices.Sort(list)
		neighbours[v] = slices.Clip(slices.Compact(list))
	}
	return neighbours
}
