package solve

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/internal/cost"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// A Strategy is a row of the table.
type Strategy struct {
	tour.Info
	hasCheckpoints bool
	// hasModuli says that it can confirm its count with a spare one.
	hasModuli bool
	hasShards bool

	// refusal says why it cannot answer a kind of question, or is empty. It may still refuse one for its size.
	refusal  func(q *posed) string
	estimate func(q *posed, best cost.Cost) cost.Cost
	count    func(ctx context.Context, q *posed) (Answer, error)
	// shard is set with hasShards.
	shard func(ctx context.Context, q *posed, k, n int) (tour.Shard, error)
}

// Cost is that of cost.Estimator.
func (s Strategy) Cost(q *posed, best cost.Cost) cost.Cost { return s.estimate(q, best) }

// Strategies returns the table, with each kind from its plainest strategy to its fastest.
func Strategies() []Strategy { return slices.Clone(table()) }

var table = sync.OnceValue(func() (all []Strategy) {
	for _, s := range tour.Strategies() {
		all = append(all, forGrids(s))
	}
	for _, s := range graph.Strategies() {
		all = append(all, forGraphs(s))
	}
	return append(all, ForPaths()...)
})

// ForPaths returns the strategies that count only the paths and cycles that may leave cells empty.
func ForPaths() []Strategy {
	return append([]Strategy{hashedPaths(), densePaths()}, forLengths()...)
}

// Named returns a strategy of the table, and whether there is one.
func Named(name string) (Strategy, bool) {
	at := slices.IndexFunc(table(), func(s Strategy) bool { return s.Name == name })
	if at < 0 {
		return Strategy{}, false
	}
	return table()[at], true
}

// refuses is the refusal, with that of the options.
func (s Strategy) refuses(q *posed) string {
	return cmp.Or(
		s.refusal(q),
		when(q.Checkpoint != "" && !s.hasCheckpoints, "has no checkpoints"),
		when(q.Confirm && !s.hasModuli, "uses no moduli, and so takes no --confirm"),
	)
}

func when(holds bool, reason string) string {
	if holds {
		return reason
	}
	return ""
}

func onlyPartial(q *posed) string {
	return when(!q.Partial, "counts only the paths that may leave cells empty, which --visit any asks for")
}

func noLengths(q *posed) string { return when(q.needsLengths(), "knows no lengths") }
