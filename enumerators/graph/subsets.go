package graph

import (
	"context"
	"fmt"
	"math"
	"math/big"

	"github.com/tourbench/tourbench/enumerators/internal/cost"
	"github.com/tourbench/tourbench/enumerators/internal/subsets"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// overSubsets sums over the sets of vertices that a path has visited; see enumerators/internal/subsets.
// Its time does not depend on the edges, so it suits a small, dense graph. An update is one set.
type overSubsets struct{}

const subsetsName = "graph-subsets"

func (overSubsets) Info() tour.Info {
	return tour.Info{
		Name: subsetsName, Idea: "a count for each set of visited vertices, and each last one", Tree: tour.Frontier,
		Boards: fmt.Sprintf("graphs of up to %d vertices", subsets.MaxVertices),
	}
}

func (overSubsets) Supports(q Query) error {
	if q.Vertices > subsets.MaxVertices {
		return tooManyVertices(subsetsName, subsets.MaxVertices, q)
	}
	return q.Validate()
}

// Cost is that of cost.Estimator.
func (overSubsets) Cost(q Query, _ cost.Cost) cost.Cost { return subsetsCost(q.Vertices) }

func subsetsCost(vertices int) cost.Cost {
	if vertices > subsets.MaxVertices {
		return cost.Never
	}
	const eachSet = 4 // which makes it tie with a sweep where the two were measured to
	return cost.Cost(math.Ldexp(eachSet, vertices))
}

func (s overSubsets) Count(ctx context.Context, q Query, o tour.Options) (tour.Result, error) {
	if o.Checkpoint != "" {
		return tour.Result{}, noCheckpoints(subsetsName)
	}
	if err := s.Supports(q); err != nil {
		return tour.Result{}, err
	}
	p := q.problem()
	if p.Hopeless() {
		return tour.Result{Tours: new(big.Int)}, nil
	}
	byLength, sets, err := subsets.Count(ctx, p, o.Memory)
	if err != nil {
		return tour.Result{}, err
	}
	return tour.Result{Tours: total(byLength), Work: sets}, nil
}

func total(counts []*big.Int) *big.Int {
	sum := new(big.Int)
	for _, count := range counts {
		sum.Add(sum, count)
	}
	return sum
}
