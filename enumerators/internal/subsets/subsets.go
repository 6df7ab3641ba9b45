// Package subsets counts paths by the set of vertices that they have visited, as Bellman, and Held and Karp, did for tours.
//
// Let next(S, v) be the number of paths through exactly the vertices of S that can go on to v. Then
//
//	next(S, v) = the sum, over the neighbours u of v in S, of next(S less u, u)
//
// A layer holds the sets of one size, in colexicographic order, each with a count for every vertex outside it:
//
//	{a,b}: c d   {a,c}: b d   {b,c}: a d   {a,d}: b c   ...
//
// So only two layers exist at a time, and a set's place is a sum of binomials. The sums over neighbours take
// no branch: for each set, the sums of every subset of each four vertices are tabulated first.
//
// One pass wraps round at 2^64. If a count might be larger, a pass in floating point gives its high bits.
package subsets

import (
	"context"
	"math/big"
	"math/bits"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
	"github.com/tourbench/tourbench/internal/memory"
)

// MaxVertices keeps a count below 2^82, and so the error of a float far below 2^63.
const MaxVertices = 24

var binomial = func() (table [32][32]int) {
	for n := range table {
		table[n][0] = 1
		for k := 1; k <= n; k++ {
			table[n][k] = table[n-1][k-1] + table[n-1][k]
		}
	}
	return table
}()

// A pass is the paths that begin with one of some firsts, and end on a goal. Sets are bits.
type pass struct {
	vertices      int
	neighbours    [32]uint32
	firsts, goals uint32
}

// without returns the pass among the vertices of a problem below a bound, less one that the paths start from.
func without(p graphsweep.Problem, bound, start int) pass {
	number := func(v int) uint32 {
		switch {
		case v >= bound || v == start:
			return 0
		case v > start && start != graphsweep.Anywhere:
			v--
		}
		return 1 << v
	}
	around := func(v int) (set uint32) {
		for _, next := range p.Neighbours[v] {
			set |= number(next)
		}
		return set
	}
	var s pass
	for v := range bound {
		if v != start {
			s.neighbours[s.vertices] = around(v)
			s.vertices++
		}
	}
	s.firsts, s.goals = 1<<s.vertices-1, 1<<s.vertices-1
	if start != graphsweep.Anywhere {
		s.firsts = around(start)
	}
	switch {
	case p.Closed:
		s.goals = s.firsts
	case p.End != graphsweep.Anywhere:
		s.goals = number(p.End)
	}
	return s
}

// Count returns the tours with each number of edges, and the number of sets. A path has a direction, and may be a single vertex.
func Count(ctx context.Context, p graphsweep.Problem, memoryLimit uint64) (byLength []*big.Int, sets uint64, err error) {
	n := len(p.Neighbours)
	if err := memory.Check(16*float64(largestLayer(n)), memoryLimit); err != nil {
		return nil, 0, err
	}
	for range n + 1 {
		byLength = append(byLength, new(big.Int))
	}
	if !p.Closed && p.Start == graphsweep.Anywhere { // a fixed end saves a vertex, so it had better be the start
		p.Start, p.End = p.End, p.Start
	}
	// A pass counts vertices, and a path's edges are one fewer than those with its start.
	passes, moreEdges := []pass{without(p, n, p.Start)}, 0
	switch {
	case p.Closed && p.Start == graphsweep.Anywhere: // each cycle starts at its highest vertex
		passes, moreEdges = nil, 1
		for start := n - 1; start >= 2 && (p.Partial || start == n-1); start-- {
			passes = append(passes, without(p, start+1, start))
		}
	case p.Closed:
		moreEdges = 1
	case p.Start == graphsweep.Anywhere:
		moreEdges = -1
	case p.End == graphsweep.Anywhere || p.End == p.Start:
		byLength[0].SetInt64(1)
	}
	for _, s := range passes {
		for vertices, count := range s.exactly(ctx)[1:] {
			sum := byLength[vertices+1+moreEdges]
			sum.Add(sum, count)
		}
		sets += 1 << s.vertices
	}
	for length, count := range byLength {
		isWhole := length == n && p.Closed || length == n-1 && !p.Closed
		switch {
		case !p.Partial && !isWhole, p.Closed && length < 3:
			count.SetInt64(0)
		case p.Closed:
			count.Rsh(count, 1) // for the directions
		}
	}
	return byLength, sets, ctx.Err()
}

func largestLayer(n int) int { return max(n, binomial[n][n/2]*(n-n/2)) }

// exactly returns the paths with each number of vertices.
func (s pass) exactly(ctx context.Context) []*big.Int {
	const mostInAWord = 20 // vertices, as 21! is past 2^64
	var counts []*big.Int
	for _, low := range run[uint64](ctx, s) {
		counts = append(counts, new(big.Int).SetUint64(low))
	}
	if s.vertices <= mostInAWord {
		return counts
	}
	for i, rough := range run[float64](ctx, s) {
		high, _ := big.NewFloat(rough).Int(nil)
		high.Sub(high, counts[i]).Add(high, new(big.Int).SetUint64(1<<63)).Rsh(high, 64)
		counts[i].Add(counts[i], high.Lsh(high, 64))
	}
	return counts
}

func run[T uint64 | float64](ctx context.Context, s pass) []T {
	n := s.vertices
	totals := make([]T, n+1)
	before, after := make([]T, largestLayer(n)), make([]T, largestLayer(n))
	for v := range n {
		before[v] = T(s.firsts >> v & 1)
	}
	var sums [MaxVertices / 4][16]T
	for size := 1; size <= n; size++ {
		filled := 0
		for set, rank := uint32(1)<<size-1, 0; set < 1<<n; set, rank = nextOfSameSize(set), rank+1 {
			if rank%(1<<8) == 0 && ctx.Err() != nil {
				return totals
			}
			var ending [32]T
			gather(&ending, before, set, rank, n-size+1)
			for group := range (n + 3) / 4 {
				tabulate(&sums[group], (*[4]T)(ending[4*group:]))
			}
			totals[size] += sumOver(&sums, s.goals)
			for outside := ^set & (1<<n - 1); outside != 0; outside &= outside - 1 {
				after[filled] = sumOver(&sums, s.neighbours[bits.TrailingZeros32(outside)%32])
				filled++
			}
		}
		before, after = after, before
	}
	return totals
}

// gather finds the paths through a set that end on each of its members.
func gather[T uint64 | float64](ending *[32]T, layer []T, set uint32, rank, rowLength int) {
	// Going down from the highest member, the ranks of those above the one left out move down a place.
	for place := bits.OnesCount32(set); place > 0; place-- {
		member := (bits.Len32(set) - 1) % 32
		set &^= 1 << member
		rank -= binomial[member][place%32]
		ending[member] = layer[rank*rowLength+member-(place-1)]
		rank += binomial[member][(place-1)%32]
	}
}

func tabulate[T uint64 | float64](sums *[16]T, four *[4]T) {
	a, b, c, d := four[0], four[1], four[2], four[3]
	ab, cd := a+b, c+d
	sums[1], sums[2], sums[3] = a, b, ab
	sums[4], sums[5], sums[6], sums[7] = c, c+a, c+b, c+ab
	sums[8], sums[9], sums[10], sums[11] = d, d+a, d+b, d+ab
	sums[12], sums[13], sums[14], sums[15] = cd, cd+a, cd+b, cd+ab
}

func sumOver[T uint64 | float64](sums *[MaxVertices / 4][16]T, set uint32) T {
	return sums[0][set&15] + sums[1][set>>4&15] + sums[2][set>>8&15] + sums[3][set>>12&15] + sums[4][set>>16&15] + sums[5][set>>20&15]
}

// nextOfSameSize is Gosper's.
func nextOfSameSize(set uint32) uint32 {
	carried := set + set&-set
	return carried | (set^carried)>>(bits.TrailingZeros32(set)%32+2)
}
