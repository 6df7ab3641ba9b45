package lengths

// nearby finds distances in a large graph, in a time that depends only on how much of it is near.
type nearby struct {
	neighbours [][]int
	passable   func(a, b int) bool
	limit      int
}

// distances returns a function that gives at most the distance from a vertex to any other.
func (n nearby) distances(from int) func(to int) int32 {
	const most = 400 // vertices
	found, queue := map[int]int32{from: 0}, []int{from}
	for ; len(queue) > 0 && len(found) < most && int(found[queue[0]]) < n.limit; queue = queue[1:] {
		for _, next := range n.neighbours[queue[0]] {
			if _, known := found[next]; !known && n.passable(queue[0], next) {
				found[next], queue = found[queue[0]]+1, append(queue, next)
			}
		}
	}
	beyond := int32(far)
	if len(queue) > 0 {
		beyond = found[queue[0]] + 1
	}
	return func(to int) int32 {
		if distance, known := found[to]; known {
			return distance
		}
		return beyond
	}
}
