package lengths

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
	"github.com/tourbench/tourbench/internal/memory"
)

const (
	anywhere = graphsweep.Anywhere
	far      = 1 << 20 // the distance to what cannot be reached
)

// A Problem is for paths of one edge or more, or for all cycles. With both ends free a path counts once.
// A path with one fixed end has that as its Start.
type Problem struct {
	graphsweep.Problem
	Limit int
	Hints [][]int // orders for the sweep to try
}

// A Job is the memory that a method may use, and whether only the sum of its counts is wanted.
type Job struct {
	Account  *memory.Account
	OnlySum  bool
	Progress func(done float64)
}

func distances(neighbours [][]int, from int, passable func(a, b int) bool) []int {
	all := slices.Repeat([]int{far}, len(neighbours))
	all[from] = 0
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range neighbours[queue[0]] {
			if all[next] == far && passable(queue[0], next) {
				all[next], queue = all[queue[0]]+1, append(queue, next)
			}
		}
	}
	return all
}

// Pruned returns the problem without the edges that no short enough path can use, and without the vertices that are left with none.
func (p Problem) Pruned() Problem {
	for before := -1; before != p.edges(); {
		before = p.edges()
		p.Neighbours = p.usefulEdges()
	}
	numbers, kept := slices.Repeat([]int{anywhere}, len(p.Neighbours)), 0
	for v, neighbours := range p.Neighbours {
		if len(neighbours) > 0 || v == p.Start || v == p.End {
			numbers[v] = kept
			kept++
		}
	}
	renumber := func(vertices []int) (own []int) {
		for _, v := range vertices {
			if v != anywhere && numbers[v] != anywhere {
				own = append(own, numbers[v])
			}
		}
		return own
	}
	small := Problem{Problem: p.Problem, Limit: min(p.Limit, kept)}
	small.Neighbours = nil
	for v, neighbours := range p.Neighbours {
		if numbers[v] != anywhere {
			small.Neighbours = append(small.Neighbours, renumber(neighbours))
		}
	}
	if p.Start != anywhere {
		small.Start = numbers[p.Start]
	}
	if p.End != anywhere {
		small.End = numbers[p.End]
	}
	for _, hint := range p.Hints {
		small.Hints = append(small.Hints, renumber(hint))
	}
	return small
}

func (p Problem) edges() (ends int) {
	for _, neighbours := range p.Neighbours {
		ends += len(neighbours)
	}
	return ends / 2
}

func (p Problem) usefulEdges() [][]int {
	distancesFrom := func(end, other int) []int {
		if end == anywhere {
			return make([]int, len(p.Neighbours))
		}
		return distances(p.Neighbours, end, func(a, _ int) bool { return a != other })
	}
	fromStart, toEnd := distancesFrom(p.Start, p.End), distancesFrom(p.End, p.Start)
	isDeadEnd := p.deadEnds()
	useful := make([][]int, len(p.Neighbours))
	for v, neighbours := range p.Neighbours {
		for _, next := range neighbours {
			shortest := 1 + min(fromStart[v]+toEnd[next], fromStart[next]+toEnd[v])
			if shortest <= p.Limit && !isDeadEnd[v] && !isDeadEnd[next] {
				useful[v] = append(useful[v], next)
			}
		}
	}
	return useful
}

// deadEnds marks the trees that hang from the graph, unless a path may end in one.
func (p Problem) deadEnds() []bool {
	dead, degrees := make([]bool, len(p.Neighbours)), make([]int, len(p.Neighbours))
	if !p.Closed && p.End == anywhere {
		return dead
	}
	var leaves []int
	consider := func(v int) {
		if degrees[v] == 1 && v != p.Start && v != p.End && !dead[v] {
			dead[v], leaves = true, append(leaves, v)
		}
	}
	for v, neighbours := range p.Neighbours {
		degrees[v] = len(neighbours)
		consider(v)
	}
	for ; len(leaves) > 0; leaves = leaves[1:] {
		for _, next := range p.Neighbours[leaves[0]] {
			degrees[next]--
			consider(next)
		}
	}
	return dead
}

// addTimes adds a multiple of some counts to others. Each has so many limbs, the lowest first, and must not outgrow them.
func addTimes(sums, counts []uint64, factor uint64, limbs int) {
	if limbs == 1 {
		for i, count := range counts {
			sums[i] += factor * count
		}
		return
	}
	// No count carries into the next, so they can all be taken for one long number.
	var carry uint64
	for i, limb := range counts {
		high, low := bits.Mul64(limb, factor)
		low, first := bits.Add64(low, carry, 0)
		sum, second := bits.Add64(sums[i], low, 0)
		sums[i], carry = sum, high+first+second
	}
}

func bigOf(limbs []uint64) *big.Int {
	n := new(big.Int)
	for _, limb := range slices.Backward(limbs) {
		n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(limb))
	}
	return n
}

func zeros(n int) []*big.Int {
	all := make([]*big.Int, n)
	for i := range all {
		all[i] = new(big.Int)
	}
	return all
}
