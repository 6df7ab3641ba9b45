package graph

import (
	"context"
	"fmt"
	"iter"
	"math"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
	"github.com/tourbench/tourbench/enumerators/internal/uniform"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// Sample draws n tours of q, independently and exactly uniformly. The same seed gives the same
// tours, whatever n is. It keeps layers of a sweep in memory. An error, if there is one, comes last.
func Sample(ctx context.Context, q Query, n int, seed uint64) iter.Seq2[Path, error] {
	return func(yield func(Path, error) bool) {
		if err := sample(ctx, q, n, seed, func(path Path) bool { return yield(path, nil) }); err != nil {
			yield(nil, fmt.Errorf("cannot sample: %w", err))
		}
	}
}

func sample(ctx context.Context, q Query, n int, seed uint64, yield func(Path) bool) error {
	plan, err := newSweepPlan(ctx, q)
	if err != nil {
		return err
	}
	const keptWhole = 64 << 20 / 8 // words
	sampler, err := plan.newSampler(ctx, graphsweep.Budget{Updates: math.MaxUint64, Words: keptWhole})
	if err != nil {
		return err
	}
	defer sampler.Close()
	tours, random := plan.tours(sampler.Total), uniform.New(seed)
	if tours.Sign() == 0 {
		return tour.ErrNoTours
	}
	// The tours of a batch share the layers that are swept again.
	batch := min(256, 1+1<<19/q.Vertices)
	for ; n > 0 && ctx.Err() == nil; n -= batch {
		ranks := make([]*big.Int, min(n, batch))
		for i := range ranks {
			ranks[i] = random.Below(tours)
		}
		paths, err := plan.paths(ctx, sampler, ranks)
		if err != nil {
			return err
		}
		for _, path := range paths {
			if ctx.Err() != nil || !yield(renumbered(path, 1)) {
				return ctx.Err()
			}
		}
	}
	return ctx.Err()
}

func (plan *sweepPlan) newSampler(ctx context.Context, budget graphsweep.Budget) (*graphsweep.Sampler, error) {
	if plan.order.Vertices == nil {
		return &graphsweep.Sampler{Total: new(big.Int)}, nil
	}
	return graphsweep.NewSampler(ctx, plan.problem, plan.order, budget)
}

// paths returns the tours with some ranks: the single vertices come first, and then each swept path in each direction.
func (plan *sweepPlan) paths(ctx context.Context, sampler *graphsweep.Sampler, ranks []*big.Int) ([][]int, error) {
	singles := big.NewInt(int64(len(plan.singles)))
	beginsAtItsEnd := plan.problem.Start == graphsweep.Anywhere && plan.problem.End != graphsweep.Anywhere
	var sweptRanks []*big.Int
	var isBackwards []bool
	for _, rank := range ranks {
		if rank.Cmp(singles) >= 0 {
			own, direction := new(big.Int).QuoRem(new(big.Int).Sub(rank, singles), big.NewInt(plan.directions), new(big.Int))
			sweptRanks = append(sweptRanks, own)
			isBackwards = append(isBackwards, direction.Sign() != 0 || beginsAtItsEnd)
		}
	}
	paths, err := sampler.Paths(ctx, sweptRanks)
	if err != nil {
		return nil, err
	}
	for i, path := range paths {
		if isBackwards[i] {
			slices.Reverse(path)
		}
	}
	for i, rank := range ranks {
		if rank.Cmp(singles) < 0 {
			paths = slices.Insert(paths, i, []int{plan.singles[rank.Int64()]})
		}
	}
	return paths, nil
}
