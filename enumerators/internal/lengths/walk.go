package lengths

import (
	"cmp"
	"context"
	"math/big"
	"slices"
)

// longestByWedges is the length of cycle up to which none need be followed.
const longestByWedges = 4

// A walker follows every short path, and keeps nothing but the path.
type walker struct {
	Problem
	ctx    context.Context
	counts []uint64
	steps  uint64
	// isBarred marks the path, and the vertices that are done with.
	isBarred []bool
	// isLast marks the vertices next to the first of a cycle.
	isLast []bool
	// toEnd is the distance to a fixed end, or 0.
	toEnd []int
}

// Walk returns the counts by length, and its steps. Unlike the other methods it also takes the cycles through a start.
func Walk(ctx context.Context, p Problem, job Job) ([]*big.Int, uint64, error) {
	n := len(p.Neighbours)
	w := &walker{Problem: p, ctx: ctx, counts: make([]uint64, p.Limit+1), isBarred: make([]bool, n), isLast: make([]bool, n), toEnd: make([]int, n)}
	if p.End != anywhere {
		w.toEnd = distances(p.Neighbours, p.End, func(int, int) bool { return true })
	}
	starts := []int{p.Start}
	if p.Start == anywhere {
		starts = byFallingDegree(p.Neighbours)
	}
	wedges := make([]uint64, n)
	for done, v := range starts {
		w.isBarred[v] = true
		if p.Closed {
			w.cyclesThrough(v, wedges) // it stays barred, so each cycle is counted from its busiest vertex
		} else {
			w.extend(v, 0)
			w.isBarred[v] = false
		}
		if job.Progress != nil && done%1024 == 0 {
			job.Progress(float64(done) / float64(len(starts)))
		}
	}
	counts := zeros(p.Limit + 1)
	for length, count := range w.counts {
		if wasFoundBothWays := p.Closed || p.Start == anywhere; wasFoundBothWays {
			count /= 2
		}
		counts[length].SetUint64(count)
	}
	return counts, w.steps, ctx.Err()
}

func byFallingDegree(neighbours [][]int) []int {
	order := make([]int, len(neighbours))
	for v := range order {
		order[v] = v
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(neighbours[b]), len(neighbours[a])) })
	return order
}

func (w *walker) cyclesThrough(v int, wedges []uint64) {
	for _, next := range w.Neighbours[v] {
		w.isLast[next] = true
	}
	if w.Limit <= longestByWedges {
		w.countWedges(v, wedges)
	} else {
		w.extend(v, 0)
	}
	for _, next := range w.Neighbours[v] {
		w.isLast[next] = false
	}
}

// countWedges is Chiba and Nishizeki's method. A path of two edges from v closes a triangle if it ends next to v,
// and any two with the same end make a square. It leaves wedges at 0.
func (w *walker) countWedges(v int, wedges []uint64) {
	var ends []int
	var triangles, squares uint64
	for _, middle := range w.Neighbours[v] {
		if w.isBarred[middle] {
			continue
		}
		w.steps += uint64(len(w.Neighbours[middle]))
		for _, end := range w.Neighbours[middle] {
			if w.isBarred[end] {
				continue
			}
			if wedges[end] == 0 {
				ends = append(ends, end)
			}
			squares += 2 * wedges[end]
			wedges[end]++
		}
	}
	for _, end := range ends {
		if w.isLast[end] {
			triangles += wedges[end]
		}
		wedges[end] = 0
	}
	for length, count := range []uint64{3: triangles, 4: squares} {
		if length <= w.Limit {
			w.counts[length] += count
		}
	}
}

// extend goes on from the last vertex of a path of some length.
func (w *walker) extend(v, length int) {
	const betweenPolls = 1 << 12
	if w.steps++; w.steps%betweenPolls == 0 && w.ctx.Err() != nil {
		w.Limit = 0
	}
	length++
	for _, next := range w.Neighbours[v] {
		if w.isBarred[next] || length+w.toEnd[next] > w.Limit {
			continue
		}
		switch {
		case w.Closed && w.isLast[next] && length >= 2 && length < w.Limit:
			w.counts[length+1]++
		case !w.Closed && (w.End == anywhere || next == w.End):
			w.counts[length]++
		}
		if hasRoom := length < w.Limit-1 || !w.Closed && length < w.Limit; hasRoom && next != w.End {
			w.isBarred[next] = true
			w.extend(next, length)
			w.isBarred[next] = false
		}
	}
}

// WalkSteps estimates the steps of Walk, by the walks that never turn straight back. It gives up once they pass a limit.
func (p Problem) WalkSteps(limit float64) (steps float64) {
	p = p.withFixedEndFirst()
	if p.Closed && p.Limit <= longestByWedges {
		return float64(p.edges())
	}
	// arriving[v] is about the paths of the current length that end on v.
	arriving := slices.Repeat([]float64{1}, len(p.Neighbours))
	if p.Start != anywhere {
		clear(arriving)
		arriving[p.Start] = 1
	}
	for length := 0; length < p.Limit && steps <= limit; length++ {
		next := make([]float64, len(arriving))
		for v, paths := range arriving {
			share := paths
			if degree := float64(len(p.Neighbours[v])); length > 0 && degree > 0 {
				share *= (degree - 1) / degree
			}
			for _, neighbour := range p.Neighbours[v] {
				next[neighbour] += share
				steps += share
			}
		}
		arriving = next
	}
	return steps
}
