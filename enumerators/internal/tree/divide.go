package tree

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
)

// Divide cuts a tree at the first depth with at least count nodes, or above its first leaves that are
// tours. It returns the paths at that depth, in order, and the number of nodes above them.
// Shards and checkpoints number these paths, so the result must never change.
func Divide(g grid.Grid, kind Kind, count int) (paths [][]int, above uint64) {
	const maxDepth = 64 // a long corridor does not branch
	c := New(g, kind)
	level, depth := []int{g.Start}, 1
	var moves []int
	for ; len(level) > 0 && len(level) < count*depth && depth < min(g.Free(), maxDepth); depth++ {
		var next []int
		for path := range slices.Chunk(level, depth) {
			c.Seek(path)
			above++
			moves = c.Moves(moves[:0])
			for _, move := range moves {
				next = append(append(next, path...), move)
			}
		}
		level = next
	}
	return slices.Collect(slices.Chunk(level, depth)), above
}

// Levels estimates the nodes at each depth, by following a random sample of at most beam nodes
// down the tree. It is exact while a depth has no more than that. It stops early when the
// estimates add up to more than limit, or when ctx ends.
func Levels(ctx context.Context, g grid.Grid, kind Kind, beam int, limit float64) (levels []float64, total float64) {
	random := rand.New(rand.NewPCG(1, 2))
	c := New(g, kind)
	level, weight := [][]int{{g.Start}}, 1.0
	type child struct{ parent, move int }
	var moves []int
	for len(level) > 0 && total <= limit && ctx.Err() == nil {
		levels = append(levels, weight*float64(len(level)))
		total += levels[len(levels)-1]
		var children []child
		for parent, path := range level {
			c.Seek(path)
			moves = c.Moves(moves[:0])
			for _, move := range moves {
				children = append(children, child{parent, move})
			}
		}
		// One child at random from each of beam equal runs keeps the sample spread out, and in order.
		kept := min(beam, len(children))
		run := float64(len(children)) / float64(kept)
		next := make([][]int, kept)
		for i := range next {
			pick := children[min(int((float64(i)+random.Float64())*run), len(children)-1)]
			next[i] = slices.Concat(level[pick.parent], []int{pick.move})
		}
		level, weight = next, weight*run
	}
	return levels, total
}
