package lengths

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
)

// A Method is a way to count by length.
type Method int

// The methods.
const (
	ByWalk Method = iota
	BySearch
	BySweep
)

// Count takes any problem, and puts it to the method in the forms that that takes. A path has a direction,
// and a single vertex is one. It returns the counts by length, and the work.
func (m Method) Count(ctx context.Context, p Problem, job Job) ([]*big.Int, uint64, error) {
	c := counter{ctx: ctx, method: m, job: job, counts: zeros(p.Limit + 1)}
	err := c.count(p.withFixedEndFirst())
	return c.counts, c.work, err
}

func (p Problem) withFixedEndFirst() Problem {
	if !p.Closed && p.Start == anywhere {
		p.Start, p.End = p.End, p.Start
	}
	return p
}

// A counter is a count under way.
type counter struct {
	ctx    context.Context
	method Method
	job    Job
	counts []*big.Int
	work   uint64
}

func (c *counter) count(p Problem) error {
	switch {
	case p.Closed && c.method == ByWalk:
		return c.add(p, 1)
	case p.Closed && p.Start != anywhere:
		return c.addCycles(p, p.Start, 0)
	case p.Closed && c.method == BySearch:
		for lowest := range p.Neighbours {
			if err := c.addCycles(p, lowest, lowest); err != nil {
				return err
			}
		}
		return nil
	case p.Closed:
		return c.add(p, 1)
	case p.Start == anywhere:
		c.counts[0].SetInt64(int64(len(p.Neighbours)))
		return c.add(p, 2)
	case p.End == anywhere || p.End == p.Start:
		c.counts[0].SetInt64(1)
	}
	if p.Start == p.End {
		return nil
	}
	return c.add(p, 1)
}

func (c *counter) add(p Problem, times int64) error {
	counts, err := c.run(p)
	for length, count := range counts {
		c.counts[length].Add(c.counts[length], count.Mul(count, big.NewInt(times)))
	}
	return err
}

func (c *counter) run(p Problem) ([]*big.Int, error) {
	method := Walk
	switch c.method {
	case BySweep:
		method, p = Sweep, p.Pruned()
	case BySearch:
		method, p = Search, p.Pruned()
	}
	counts, work, err := method(c.ctx, p, c.job)
	c.work += work
	return counts, cmp.Or(err, c.ctx.Err())
}

// addCycles counts those through a vertex that keep to the vertices from a lowest on. Each is two paths from it to a copy of it.
func (c *counter) addCycles(p Problem, through, lowest int) error {
	twin := len(p.Neighbours)
	neighbours := make([][]int, twin+1)
	for v := lowest; v < twin; v++ {
		neighbours[v] = slices.DeleteFunc(slices.Clone(p.Neighbours[v]), func(next int) bool { return next < lowest })
	}
	neighbours[twin] = neighbours[through]
	for _, next := range neighbours[twin] {
		neighbours[next] = append(neighbours[next], twin)
	}
	const shortestCycle = 3
	if p.Limit < shortestCycle || len(neighbours[twin]) < 2 {
		return nil
	}
	open := Problem{Problem: graphsweep.Problem{Neighbours: neighbours, Start: through, End: twin, Partial: true}, Limit: p.Limit}
	for _, hint := range p.Hints {
		open.Hints = append(open.Hints, slices.Insert(slices.Clone(hint), slices.Index(hint, through), twin))
	}
	counts, err := c.run(open)
	if err != nil {
		return err
	}
	// There and back along one edge is no cycle.
	thereAndBack := counts[2]
	if c.job.OnlySum && c.method == BySearch {
		thereAndBack = counts[len(counts)-1]
	}
	thereAndBack.Sub(thereAndBack, big.NewInt(int64(len(neighbours[twin]))))
	for length, count := range counts {
		c.counts[length].Add(c.counts[length], count.Rsh(count, 1))
	}
	return nil
}
