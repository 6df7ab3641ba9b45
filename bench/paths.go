package bench

import (
	"context"
	"fmt"
	"math/big"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// Paths is the problem of counting the self-avoiding paths between opposite corners of a square grid. Only the full suite times it.
func Paths() Problem[tour.Board, *big.Int] {
	const timed = "across-12x12"
	p := Problem[tour.Board, *big.Int]{
		Name: "path", Unit: tour.Frontier.Unit(), Equal: sameCount,
		About:  "Let cells stay empty, and ask for the paths from one corner of a grid to the opposite one that never meet themselves.",
		Suites: map[string][]string{"default": {}, "full": {timed}},
		Variants: []Variant[tour.Board, *big.Int]{
			{Name: "path-hashed", Idea: "the graph sweep, which hashes its states", Solve: sweepPathsAsGraph, Inputs: "square grids"},
			{Name: "path-dense", Idea: tour.SelfAvoiding().Info().Idea, Improves: "path-hashed", Solve: sweepPathsDensely, Inputs: "square grids"},
		},
		Heading: "Self-avoiding paths", Key: "path", Counts: "paths", Typical: func(string) string { return timed },
	}
	published, _ := known.Lookup("A007764")
	for side := 2; side <= 12; side++ {
		p.Cases = append(p.Cases, Case[tour.Board, *big.Int]{
			Name: fmt.Sprintf("across-%dx%[1]d", side), Input: tour.FarEnd.Board(side, side),
			Want: &published.Terms[side-published.First], Source: published.ID,
		})
	}
	return p
}

func sweepPathsAsGraph(ctx context.Context, b tour.Board, o Options) (*big.Int, uint64, error) {
	q, err := graph.Moves{}.On(b)
	if err != nil {
		return nil, 0, err
	}
	q.Partial = true
	result, err := graph.Named("graph-sweep").Count(ctx, q, tour.Options{Threads: o.Threads})
	return result.Tours, result.Work, err
}

func sweepPathsDensely(ctx context.Context, b tour.Board, o Options) (*big.Int, uint64, error) {
	result, err := tour.SelfAvoiding().Count(ctx, b, tour.Options{Threads: o.Threads})
	return result.Tours, result.Work, err
}
