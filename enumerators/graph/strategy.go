package graph

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/subsets"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// A Strategy counts the tours of a graph. Its methods may be called concurrently.
//
// The descriptions, options and results are those of package tour. Options.Confirm and Options.Params are not used.
type Strategy interface {
	Info() tour.Info
	// Supports returns nil if the strategy counts q correctly, given memory and time, and otherwise the reason why not.
	Supports(q Query) error
	// Count fails as Supports does, and soon after ctx ends.
	Count(ctx context.Context, q Query, o tour.Options) (tour.Result, error)
}

// Strategies returns the built-in strategies, from the plainest to the fastest.
func Strategies() []Strategy {
	return []Strategy{
		backtrack,
		bitboard,
		forced,
		overSubsets{},
		sweep{},
		byBlocks{},
	}
}

// Named returns the built-in strategy with the given name, or nil.
func Named(name string) Strategy {
	for _, s := range Strategies() {
		if s.Info().Name == name {
			return s
		}
	}
	return nil
}

// Fastest returns the strategy that should count q soonest.
func Fastest(q Query) Strategy {
	if q.Validate() != nil || q.Vertices <= fewVertices {
		return fastestWhole(q)
	}
	p := q.problem()
	if q.obstacle(p) != "" {
		return byBlocks{}
	}
	blocks := relevantBlocks(p)
	isOneBlock := len(blocks) == 1 && len(blocks[0].vertices) == q.Vertices
	if isOneBlock || countsManyTimes(q, blocks) && sweepBeats(q, blocks) {
		return fastestWhole(q)
	}
	return byBlocks{}
}

// sweepBeats reports whether one sweep of the whole graph should cost less than counting its largest block a few times.
func sweepBeats(q Query, blocks []block) bool {
	plan, err := newSweepPlan(context.Background(), q)
	largest := len(slices.MaxFunc(blocks, func(a, b block) int { return len(a.vertices) - len(b.vertices) }).vertices)
	const updatesPerSet = 8
	return err == nil && (largest > subsets.MaxVertices || plan.order.Cost < math.Ldexp(updatesPerSet, largest))
}

// fewVertices have so few subsets that finding an order for a sweep would take longer.
const fewVertices = 12

// fastestWhole is Fastest among the strategies that do not divide a graph.
func fastestWhole(q Query) Strategy {
	isDense := 3*len(q.Edges) > q.Vertices*q.Vertices // so that no order is narrow
	if q.Vertices <= fewVertices || isDense && q.Vertices <= subsets.MaxVertices {
		return overSubsets{}
	}
	if q.Vertices > wordVertices {
		return sweep{}
	}
	plan, err := newSweepPlan(context.Background(), q)
	const updatesPerSet = 2 // of those that an order's cost guesses at
	switch {
	case q.Vertices <= subsets.MaxVertices && (err != nil || plan.order.Cost > math.Ldexp(updatesPerSet, q.Vertices)):
		return overSubsets{}
	case err != nil && q.Vertices <= forced.maxVertices:
		return forced
	case err != nil:
		return bitboard
	}
	return sweep{}
}

// tooManyVertices refuses a graph, and names a strategy that would take it.
func tooManyVertices(name string, most int, q Query) error {
	return fmt.Errorf("%s takes at most %d vertices, and this graph has %d%s", name, most, q.Vertices, recommendation(q, name))
}

func recommendation(q Query, refused string) string {
	if best := Fastest(q); best.Info().Name != refused && q.Validate() == nil && best.Supports(q) == nil {
		return "; try " + best.Info().Name
	}
	return ""
}

func noCheckpoints(name string) error {
	return fmt.Errorf("%s has no checkpoints: of the strategies for graphs, only graph-sweep has", name)
}
