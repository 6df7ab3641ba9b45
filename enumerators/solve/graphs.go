package solve

import (
	"cmp"
	"context"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/internal/cost"
	"github.com/tourbench/tourbench/enumerators/tour"
)

const (
	graphSweepName  = "graph-sweep"
	subsetsName     = "graph-subsets"
	hashedPathsName = "path-hashed"
)

// forGraphs is the row of a strategy of package graph, with what it can do beyond that package's interface.
func forGraphs(s graph.Strategy) Strategy {
	row := Strategy{Info: s.Info(), refusal: noLengths}
	row.estimate = func(q *posed, best cost.Cost) cost.Cost {
		if gridDoesBetter := q.IsGrid() && (!q.Partial || best < cost.Unknown); gridDoesBetter {
			return cost.Never
		}
		query, err := q.query()
		if err != nil {
			return cost.Unknown // its count says why
		}
		return cost.Of(s, query, best)
	}
	row.count = func(ctx context.Context, q *posed) (a Answer, _ error) {
		query, err := q.query()
		if err == nil {
			a.Result, err = s.Count(ctx, query, q.Options)
		}
		return a, err
	}
	switch row.Name {
	case graphSweepName:
		row.hasCheckpoints = true
	case subsetsName:
		row = withLengthsBySubsets(row)
	}
	return row
}

// hashedPaths is graph-sweep, under the name by which it is raced on paths.
func hashedPaths() Strategy {
	s := forGraphs(graph.Named(graphSweepName))
	s.Info = tour.Info{Name: hashedPathsName, Idea: "the graph sweep, which hashes its states", Tree: tour.Frontier, Threads: true, Boards: "any graph"}
	s.refusal = func(q *posed) string { return cmp.Or(onlyPartial(q), noLengths(q)) }
	s.estimate = func(*posed, cost.Cost) cost.Cost { return cost.Never }
	return s
}
