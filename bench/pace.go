package bench

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/grid"
	"github.com/tourbench/tourbench/internal/runfile"
	"github.com/tourbench/tourbench/internal/tree"
	"github.com/tourbench/tourbench/internal/workload"
)

// A pace is a contender's time on one small board, from which its time on others is estimated.
type pace struct {
	cells   int
	work    uint64
	seconds float64
}

// searchTrees are the trees whose size can be estimated.
var searchTrees = map[tour.Tree]tree.Kind{tour.Full: tree.Full, tour.Womack: tree.Womack, tour.Split: tree.Split, tour.Lookahead: tree.Lookahead}

// paceBeam is the sample that sizes a tree. A fifth of it can be out by a factor of three.
const paceBeam = 1000

// takePace goes up through some boards until a call is long enough to time. On the way, a
// contender that names no tree is given the one whose size its recursions match.
func (c *contender) takePace(ctx context.Context) error {
	if c.Walker != nil || c.Tree == tour.Frontier {
		return nil
	}
	for i, b := range []tour.Board{size(5, 5), size(5, 6), size(6, 6), size(6, 7), size(7, 7)} {
		if supported := c.Counter.Supports(b) == nil; !supported || c.pace.seconds > 0.004 {
			break
		}
		began := time.Now()
		result, err := c.Counter.Count(ctx, b, c.Options)
		if err != nil {
			return err
		}
		c.pace = pace{b.Rows * b.Cols, result.Work, max(0, time.Since(began).Seconds()-c.startup)}
		if i == 0 && c.Tree == "" {
			for name, kind := range searchTrees {
				if _, nodes := exactLevels(ctx, b, kind); nodes == result.Work {
					c.Tree = name
				}
			}
		}
	}
	return nil
}

func exactLevels(ctx context.Context, b tour.Board, kind tree.Kind) ([]float64, uint64) {
	var levels []float64
	var path []int
	cursor, nodes := tree.New(grid.Rectangle(b.Rows, b.Cols), kind), uint64(0)
	cursor.Walk(func() bool {
		if path = cursor.Path(path[:0]); len(path) > len(levels) {
			levels = append(levels, 0)
		}
		levels[len(path)-1]++
		nodes++
		return ctx.Err() == nil
	})
	return levels, nodes
}

// expect estimates the seconds of one call. It is 0 for the sweeps and the walks, which are not estimated.
func (c *contender) expect(ctx context.Context, w *workload.Workload) float64 {
	b := w.Board
	kind, searches := searchTrees[c.Tree]
	switch {
	case c.pace.cells == 0 || w.Kind == runfile.Walk:
		return 0
	case searches && c.pace.work > 0 && len(b.Holes) == 0:
		_, nodes := tree.Levels(ctx, grid.Rectangle(b.Rows, b.Cols), kind, paceBeam, 1e15)
		return c.startup + nodes*c.pace.seconds/float64(c.pace.work)
	}
	const growthPerCell = 1.7 // about that of the full tree
	return c.startup + c.pace.seconds*math.Pow(growthPerCell, float64(b.Rows*b.Cols-len(b.Holes)-c.pace.cells))
}

// depths counts the nodes at each depth of each tree, on a board small enough to walk.
func depths(ctx context.Context, contenders []*contender) []runfile.Depths {
	b := size(5, 5)
	var all []runfile.Depths
	for _, name := range treeOrder {
		kind, searches := searchTrees[name]
		if searches && slices.ContainsFunc(contenders, func(c *contender) bool { return c.Tree == name }) {
			levels, _ := exactLevels(ctx, b, kind)
			all = append(all, runfile.Depths{Board: b.String(), Tree: string(name), Nodes: levels})
		}
	}
	return all
}
