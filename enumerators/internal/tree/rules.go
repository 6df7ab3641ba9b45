package tree

// allows reports whether the tree has a child in direction d.
func (c *Cursor) allows(d int) bool {
	head := c.head()
	if !c.free[head+d] {
		return false
	}
	switch c.kind {
	case Womack: // the refused node is in the tree, as a leaf
		if len(c.path) == 1 {
			return true
		}
		came := head - c.path[len(c.path)-2]
		return came > 0 || !c.splits(head, came)
	case Split:
		return !c.splits(head+d, d)
	case Lookahead:
		return !c.hopeless && c.goals > 0 && c.leavesOneEnd(head+d) && !c.disconnects(head+d)
	default:
		return true
	}
}

// splits is QSCGZ's rule for a cell entered in direction d.
func (c *Cursor) splits(at, d int) bool {
	side := 1
	if d == 1 || d == -1 {
		side = c.stride
	}
	return !c.free[at+d] && c.free[at+side] && c.free[at-side]
}

// leavesOneEnd reports whether, besides at, there is at most one dead end, and a tour can end on it.
func (c *Cursor) leavesOneEnd(at int) bool {
	dead, stranded := c.dead, c.stranded
	if c.degree[at] <= 1 {
		dead--
		if !c.goal[at] {
			stranded--
		}
	}
	return dead <= 1 && stranded == 0
}

// disconnects reports whether the free cells fall apart without at.
func (c *Cursor) disconnects(at int) bool {
	// Going round the eight neighbours, count the arcs of free cells that touch a side.
	sides := [5]int{1, c.stride, -1, -c.stride, 1}
	arcs, neighbour := 0, 0
	for i, d := range sides[:4] {
		if next := sides[i+1]; c.free[at+d] && (!c.free[at+d+next] || !c.free[at+next]) {
			arcs, neighbour = arcs+1, at+d
		}
	}
	if arcs < 2 || c.solid {
		return arcs >= 2
	}
	// The arcs may still meet, round a hole or round the path itself.
	c.free[at] = false
	reached := c.flood(neighbour)
	c.free[at] = true
	return reached < c.left-1
}

// flood counts the free cells that are connected to from.
func (c *Cursor) flood(from int) int {
	if c.seen == nil {
		c.seen = make([]int, len(c.free))
	}
	c.floods++
	c.seen[from], c.queue = c.floods, append(c.queue[:0], from)
	for i := 0; i < len(c.queue); i++ {
		for _, d := range c.directions() {
			if next := c.queue[i] + d; c.free[next] && c.seen[next] != c.floods {
				c.seen[next], c.queue = c.floods, append(c.queue, next)
			}
		}
	}
	return len(c.queue)
}
