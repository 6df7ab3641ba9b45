package bench

import (
	"context"
	"fmt"
	"math/big"

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/solve"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// Paths is the problem of counting the self-avoiding paths between opposite corners of a square grid. Only the full suite times it.
func Paths() Problem[tour.Board, *big.Int] {
	const timed = "across-12x12"
	p := Problem[tour.Board, *big.Int]{
		Name: "path", Unit: tour.Frontier.Unit(), Equal: sameCount,
		About:   "Let cells stay empty, and ask for the paths from one corner of a grid to the opposite one that never meet themselves.",
		Suites:  map[string][]string{"default": {}, "full": {timed}},
		Heading: "Self-avoiding paths", Key: "path", Counts: "paths", Typical: func(string) string { return "across-6x6" },
	}
	for _, s := range solve.ForPaths() {
		p.Variants = append(p.Variants, pathVariant(s))
	}
	published, _ := known.Lookup("A007764")
	for side := 2; side <= 12; side++ {
		p.Cases = append(p.Cases, Case[tour.Board, *big.Int]{
			Name: fmt.Sprintf("across-%dx%[1]d", side), Input: tour.FarEnd.Board(side, side), Size: side,
			Want: &published.Terms[side-published.First], Source: published.ID,
		})
	}
	return p
}

func pathVariant(s solve.Strategy) Variant[tour.Board, *big.Int] {
	v := Variant[tour.Board, *big.Int]{Name: s.Name, Idea: s.Idea, Improves: s.Improves, Inputs: s.Boards, Threads: s.Threads}
	v.Solve = func(ctx context.Context, b tour.Board, o Options) (*big.Int, uint64, error) {
		request := solve.Request{Strategy: s.Name, Options: tour.Options{Threads: o.Threads}}
		answer, err := request.Count(ctx, solve.Question{Board: b, Partial: true})
		return answer.Tours, answer.Work, err
	}
	if isSearch := s.Tree != tour.Frontier; isSearch {
		const widestSearched = 6
		v.Unit, v.TooSlow = "recursion", func(b tour.Board) bool { return b.Rows > widestSearched }
	}
	return v
}
