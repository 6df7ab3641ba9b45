package graph

import "slices"

// A block is a largest part of a graph that no one vertex cuts in two. An edge that is on no cycle is a block too.
type block struct {
	vertices []int // the first is its top: the one nearest to the root
	edges    [][2]int
}

// findBlocks returns the blocks of the pieces that hold some roots, each after all those below it.
func findBlocks(neighbours [][]int, roots []int) (blocks []block) {
	reachedAt, lowest := make([]int, len(neighbours)), make([]int, len(neighbours))
	var vertices []int
	var edges [][2]int
	clock := 0
	var visit func(v, parent int)
	visit = func(v, parent int) {
		clock++
		reachedAt[v], lowest[v] = clock, clock
		vertices = append(vertices, v)
		for _, next := range neighbours[v] {
			if next == parent || reachedAt[next] > reachedAt[v] {
				continue
			}
			vertexMark, edgeMark := len(vertices), len(edges)
			edges = append(edges, [2]int{v, next})
			if reachedAt[next] != 0 {
				lowest[v] = min(lowest[v], reachedAt[next])
				continue
			}
			visit(next, v)
			lowest[v] = min(lowest[v], lowest[next])
			if nothingBelowEscapes := lowest[next] >= reachedAt[v]; nothingBelowEscapes {
				blocks = append(blocks, block{append([]int{v}, vertices[vertexMark:]...), slices.Clone(edges[edgeMark:])})
				vertices, edges = vertices[:vertexMark], edges[:edgeMark]
			}
		}
	}
	for _, root := range roots {
		if reachedAt[root] == 0 {
			visit(root, -1)
		}
	}
	return blocks
}

func everyVertex(n int) []int {
	all := make([]int, n)
	for v := range all {
		all[v] = v
	}
	return all
}

// memberships counts the blocks that each vertex is in. One that is in several is a cut vertex.
func memberships(blocks []block, vertices int) []int {
	counts := make([]int, vertices)
	for _, b := range blocks {
		for _, v := range b.vertices {
			counts[v]++
		}
	}
	return counts
}

// between returns the blocks that every path from the root to a vertex goes through, from that vertex up.
func between(blocks []block, to int) (chain []block) {
	for _, b := range blocks {
		if slices.Contains(b.vertices[1:], to) {
			chain, to = append(chain, b), b.vertices[0]
		}
	}
	return chain
}
