package graph

import (
	"context"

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
		sweep{},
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

// Fastest returns the sweep, unless the graph is too wide for it and small enough for the bitboard search.
func Fastest(q Query) Strategy {
	isSmall := bitboard.Supports(q) == nil
	if isSmall && (sweep{}).Supports(q) != nil {
		return bitboard
	}
	return sweep{}
}
