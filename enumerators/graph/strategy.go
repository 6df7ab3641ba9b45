package graph

import (
	"context"
	"fmt"

	"github.com/tourbench/tourbench/enumerators/internal/cost"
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
	fastest, _ := cost.Cheapest(Strategies(), q)
	return fastest
}

// fastestWhole is Fastest among the strategies that do not divide a graph.
func fastestWhole(q Query) Strategy {
	fastest, own := cost.Cheapest([]Strategy{bitboard, forced, overSubsets{}, sweep{}}, q)
	if own == cost.Never {
		return sweep{} // which says why
	}
	return fastest
}

// fewVertices have so few subsets that dividing the graph, or finding an order for a sweep, would take longer.
const fewVertices = 12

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
