package graph

import (
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
	"github.com/tourbench/tourbench/internal/human"
)

// Obstacle gives a plain reason why a valid query has no tour, and names the vertices concerned. It is empty if a glance shows none.
func (q Query) Obstacle() string { return q.obstacle(q.problem()) }

func (q Query) obstacle(p graphsweep.Problem) string {
	if q.Vertices < 2 {
		return ""
	}
	distances := distancesFrom(p.Neighbours, []int{max(0, p.Start)}, nil)
	if q.Partial {
		if p.Start != graphsweep.Anywhere && p.End != graphsweep.Anywhere && distances[p.End] == unreached {
			return fmt.Sprintf("the graph is in pieces, and %s cannot be reached from %s", q.Name(q.End), q.Name(q.Start))
		}
		return ""
	}
	if apart := q.namesOf(func(v int) bool { return distances[v] == unreached }); len(apart) > 0 {
		return fmt.Sprintf("the graph is in pieces, and %s cannot be reached from %s", human.Some(apart), q.Name(max(1, q.Start)))
	}
	if reason := q.leafObstacle(p); reason != "" {
		return reason
	}
	if reason := q.cutObstacle(p); reason != "" {
		return reason
	}
	if p.Hopeless() {
		return "every edge joins two colours, and their numbers do not suit the ends"
	}
	return ""
}

func (q Query) namesOf(matches func(v int) bool) (names []string) {
	for v := range q.Vertices {
		if matches(v) {
			names = append(names, q.Name(v+1))
		}
	}
	return names
}

// freeEnds is the number of a tour's ends that may lie anywhere.
func (q Query) freeEnds() (free int) {
	for _, end := range []int{q.Start, q.End} {
		if end == Anywhere && !q.Closed {
			free++
		}
	}
	return free
}

func (q Query) isFixedEnd(v int) bool { return !q.Closed && (v+1 == q.Start || v+1 == q.End) }

func (q Query) leafObstacle(p graphsweep.Problem) string {
	leaves := q.namesOf(func(v int) bool { return len(p.Neighbours[v]) == 1 && !q.isFixedEnd(v) })
	switch {
	case len(leaves) <= q.freeEnds():
		return ""
	case len(leaves) == 1:
		return fmt.Sprintf("%s is a leaf, with only one neighbour, and a tour cannot end there", leaves[0])
	}
	return fmt.Sprintf("%s are leaves, with only one neighbour each, and a tour cannot end at them all", human.Some(leaves))
}

// cutObstacle checks that the blocks lie in a row, with the ends in the first and the last.
func (q Query) cutObstacle(p graphsweep.Problem) string {
	blocks := findBlocks(p.Neighbours, []int{0})
	within := memberships(blocks, q.Vertices)
	mostPieces := func(v int) int {
		if q.Closed || q.isFixedEnd(v) {
			return 1
		}
		return 2
	}
	for v, pieces := range within {
		if pieces > mostPieces(v) {
			return fmt.Sprintf("without %s the graph falls into %d pieces, which is too many for a tour", q.Name(v+1), pieces)
		}
	}
	var doors []string
	for _, b := range blocks {
		cuts := slices.DeleteFunc(slices.Clone(b.vertices), func(v int) bool { return within[v] == 1 })
		if len(cuts) == 1 && !slices.ContainsFunc(b.vertices, q.isFixedEnd) {
			doors = append(doors, q.Name(cuts[0]+1))
		}
	}
	if len(doors) > q.freeEnds() {
		return fmt.Sprintf("a tour would have to end beyond %s, since it cannot come back from there", human.Some(doors))
	}
	return ""
}

const unreached = 1 << 30

// distancesFrom counts the edges from the nearest of some sources. If passable is not nil, it goes only through those vertices.
func distancesFrom(neighbours [][]int, sources []int, passable []bool) []int {
	distances, queue := slices.Repeat([]int{unreached}, len(neighbours)), slices.Clone(sources)
	for _, v := range sources {
		distances[v] = 0
	}
	for i := 0; i < len(queue); i++ {
		for _, next := range neighbours[queue[i]] {
			if distances[next] == unreached && (passable == nil || passable[next]) {
				distances[next] = distances[queue[i]] + 1
				queue = append(queue, next)
			}
		}
	}
	return distances
}
