package graph

import (
	"context"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/cost"
	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// byBlocks counts each block of a graph by itself. A path that leaves a block by a cut vertex can never come back,
// so the counts multiply, and a tree or a chain of cliques takes time in proportion to its size.
type byBlocks struct{}

func (byBlocks) Info() tour.Info {
	return tour.Info{
		Name: "graph-blocks", Idea: "the blocks between cut vertices counted apart, each in the fastest way",
		Improves: "graph-sweep", Tree: tour.Frontier, Threads: true,
		Boards: "graphs whose blocks another strategy takes",
	}
}

func (byBlocks) Supports(q Query) error {
	if err := q.Validate(); err != nil || q.Obstacle() != "" {
		return err
	}
	p := q.problem()
	for _, b := range relevantBlocks(p) {
		if part := b.query(q, graphsweep.Anywhere, graphsweep.Anywhere); len(b.vertices) > wordVertices {
			part.Partial = true // so that no colouring excuses its width
			if _, err := newSweepPlan(context.Background(), part); err != nil {
				return err
			}
		}
	}
	return nil
}

// relevantBlocks are those that a tour can enter. If the query has a fixed end, that is their root.
func relevantBlocks(p graphsweep.Problem) []block {
	root := max(p.Start, p.End)
	if root == graphsweep.Anywhere {
		return findBlocks(p.Neighbours, everyVertex(len(p.Neighbours)))
	}
	blocks := findBlocks(p.Neighbours, []int{root})
	switch other := min(p.Start, p.End); {
	case p.Closed:
		return slices.DeleteFunc(blocks, func(b block) bool { return b.vertices[0] != root })
	case other != graphsweep.Anywhere && p.Partial:
		return between(blocks, other)
	}
	return blocks
}

// query asks for the tours of q's kind within a block, between two of q's vertices from 0.
func (b block) query(q Query, start, end int) Query {
	sorted := slices.Sorted(slices.Values(b.vertices))
	number := func(v int) int {
		if at, found := slices.BinarySearch(sorted, v); found {
			return at + 1
		}
		return Anywhere
	}
	part := Query{Graph: Graph{Vertices: len(sorted)}, Start: number(start), End: number(end), Closed: q.Closed, Partial: q.Partial}
	for _, edge := range b.edges {
		part.Edges = append(part.Edges, [2]int{number(edge[0]), number(edge[1])})
	}
	if isLarge := 4*len(sorted) > q.Vertices; isLarge {
		for _, order := range q.Orders {
			var own []int
			for _, v := range order {
				if number(v-1) != Anywhere {
					own = append(own, number(v-1))
				}
			}
			part.Orders = append(part.Orders, own)
		}
	}
	return part
}

// A blockCounter keeps the first error, after which every count is 0.
type blockCounter struct {
	Query
	ctx     context.Context
	options tour.Options
	blocks  []block
	within  []int
	work    uint64
	err     error
}

func (s byBlocks) Count(ctx context.Context, q Query, o tour.Options) (tour.Result, error) {
	if o.Checkpoint != "" {
		return tour.Result{}, noCheckpoints(byBlocks{}.Info().Name)
	}
	if err := q.Validate(); err != nil {
		return tour.Result{}, err
	}
	p := q.problem()
	switch hasOneVertex := q.Vertices < 2 || !q.Closed && q.Start == q.End && q.Start != Anywhere; {
	case hasOneVertex:
		return sweep{}.Count(ctx, q, o)
	case q.obstacle(p) != "":
		return tour.Result{Tours: new(big.Int)}, nil
	}
	c := &blockCounter{Query: q, ctx: ctx, options: o, blocks: relevantBlocks(p)}
	c.within = memberships(c.blocks, q.Vertices)
	var tours *big.Int
	switch {
	case q.Closed:
		tours = c.cycles(p.Start)
	case !q.Partial || q.freeEnds() == 0:
		tours = c.alongTheChain(p)
	default:
		tours = c.branching(max(p.Start, p.End))
	}
	if c.err != nil {
		return tour.Result{}, c.err
	}
	return tour.Result{Tours: tours, Work: c.work}, ctx.Err()
}

func (c *blockCounter) count(b block, start, end int) *big.Int {
	if c.err != nil {
		return new(big.Int)
	}
	part, o := b.query(c.Query, start, end), c.options
	if len(b.vertices) <= fewVertices {
		o.Progress, o.Memory = nil, 0
	}
	result, err := fastestWhole(part).Count(c.ctx, part, o)
	if c.work += result.Work; err != nil {
		c.err = err
		return new(big.Int)
	}
	return result.Tours
}

func (c *blockCounter) cycles(through int) *big.Int {
	sum := new(big.Int)
	for _, b := range c.blocks {
		if len(b.vertices) > 2 {
			sum.Add(sum, c.count(b, through, graphsweep.Anywhere))
		}
	}
	return sum
}

// alongTheChain multiplies the paths across blocks that lie in a row. Each is crossed between its cut vertices and fixed ends.
func (c *blockCounter) alongTheChain(p graphsweep.Problem) *big.Int {
	if len(c.blocks) == 1 {
		return c.count(c.blocks[0], p.Start, p.End)
	}
	factors := []*big.Int{big.NewInt(1)}
	if c.freeEnds() == 2 {
		factors[0].SetInt64(2) // for the directions
	}
	for _, b := range c.blocks {
		doors := slices.DeleteFunc(slices.Clone(b.vertices), func(v int) bool { return c.within[v] == 1 && !c.isFixedEnd(v) })
		switch {
		case len(doors) > 2:
			return new(big.Int)
		case len(b.vertices) > 2:
			factors = append(factors, c.count(b, doors[0], append(doors, graphsweep.Anywhere)[1]))
		}
	}
	for len(factors) > 1 { // in pairs, so that the factors stay alike in size
		factors = append(factors[2:], factors[0].Mul(factors[0], factors[1]))
	}
	return factors[0]
}

// branching counts the self-avoiding paths from a root to anywhere, or without a root those from anywhere too.
func (c *blockCounter) branching(root int) *big.Int {
	// below counts, for each vertex, the paths of an edge or more from it into the blocks under it.
	below, one := make([]big.Int, c.Vertices), big.NewInt(1)
	all := big.NewInt(int64(c.Vertices))
	for _, b := range c.blocks {
		top := b.vertices[0]
		doors := slices.DeleteFunc(slices.Clone(b.vertices[1:]), func(v int) bool { return below[v].Sign() == 0 })
		toDoors, down := make([]*big.Int, len(doors)), new(big.Int)
		if len(b.vertices) == 2 {
			down.Add(one, &below[b.vertices[1]])
		} else {
			fromTop := c.count(b, top, graphsweep.Anywhere)
			down.Sub(fromTop, one)
			for i, door := range doors {
				toDoors[i] = c.count(b, top, door)
				down.Add(down, product(toDoors[i], &below[door]))
			}
			if root == graphsweep.Anywhere {
				all.Add(all, c.acrossBlock(b, fromTop, doors, toDoors, below))
			}
		}
		if root == graphsweep.Anywhere { // those that turn at the top or end there, in both directions
			turning := product(down, new(big.Int).Add(one, &below[top]))
			all.Add(all, turning.Lsh(turning, 1))
		}
		below[top].Add(&below[top], down)
		for _, door := range doors {
			below[door] = big.Int{} // its digits are not needed again
		}
	}
	if root == graphsweep.Anywhere {
		return all
	}
	return one.Add(one, &below[root])
}

// acrossBlock counts the paths whose highest part joins two vertices of a block, neither of which is its top.
func (c *blockCounter) acrossBlock(b block, fromTop *big.Int, doors []int, toDoors []*big.Int, below []big.Int) *big.Int {
	one := big.NewInt(1)
	oneWay := new(big.Int).Sub(one, fromTop) // takes out those that end at the top
	for i, door := range doors {
		endingInside := c.count(b, door, graphsweep.Anywhere)
		endingInside.Sub(endingInside, one).Sub(endingInside, toDoors[i])
		for _, other := range doors[:i] {
			endingInside.Add(endingInside, product(c.count(b, door, other), &below[other]))
		}
		oneWay.Add(oneWay, product(endingInside, &below[door]))
	}
	inside := c.count(b, graphsweep.Anywhere, graphsweep.Anywhere)
	inside.Sub(inside, big.NewInt(int64(len(b.vertices))))
	return inside.Add(inside, oneWay.Lsh(oneWay, 1))
}

func product(a, b *big.Int) *big.Int { return new(big.Int).Mul(a, b) }

// countsManyTimes reports whether some large block would be counted once for each of many cut vertices.
func countsManyTimes(q Query, blocks []block) bool {
	if !q.Partial || q.freeEnds() == 0 {
		return false
	}
	const many = 3
	within := memberships(blocks, q.Vertices)
	return slices.ContainsFunc(blocks, func(b block) bool {
		cuts := slices.DeleteFunc(slices.Clone(b.vertices), func(v int) bool { return within[v] == 1 })
		return len(b.vertices) > fewVertices && len(cuts) > many
	})
}

// Cost is that of cost.Estimator. Where each block is counted once, dividing is never worse, and it says 0.
func (byBlocks) Cost(q Query, _ cost.Cost) cost.Cost {
	if q.Vertices <= fewVertices || q.Validate() != nil {
		return cost.Never
	}
	p := q.problem()
	if q.obstacle(p) != "" {
		return 0
	}
	blocks := relevantBlocks(p)
	switch isOneBlock := len(blocks) == 1 && len(blocks[0].vertices) == q.Vertices; {
	case isOneBlock:
		return cost.Never
	case !countsManyTimes(q, blocks):
		return 0
	}
	const times = 4 // about, that the largest block is counted
	largest := slices.MaxFunc(blocks, func(a, b block) int { return len(a.vertices) - len(b.vertices) })
	return min(times*subsetsCost(len(largest.vertices)), cost.Unknown)
}
