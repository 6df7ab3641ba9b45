package solve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/enumerators/internal/cost"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// willing returns the strategies that do not refuse a question.
func willing(q *posed) []Strategy {
	return slices.DeleteFunc(Strategies(), func(s Strategy) bool { return s.refuses(q) != "" })
}

// choose is the one place where a strategy is chosen. It returns the cheapest that is willing, or none.
// Nothing tells beforehand which of the strategies for lengths is faster, so it may return several, to be run side by side.
func choose(q *posed) []Strategy {
	candidates := willing(q)
	if len(candidates) == 0 {
		return nil
	}
	if isPlainlyZero := !q.IsGrid() && !q.Partial && q.excludesWholeTours(); isPlainlyZero { // and estimating would take longer
		return candidates[:1]
	}
	cheapest, own := cost.Cheapest(candidates, q)
	if own != cost.Unknown || !q.needsLengths() {
		return []Strategy{cheapest}
	}
	slices.Reverse(candidates)
	return slices.DeleteFunc(candidates, func(s Strategy) bool { return s.Cost(q, own) != cost.Unknown })
}

// chosen returns the strategies for a request: the one that it names, or else those of choose.
// If every one refuses the options, it is those that would have been chosen without them, which then say why.
func (r Request) chosen(q *posed, isSharded bool) ([]Strategy, error) {
	name, _, _ := strings.Cut(r.Strategy, ":")
	isToursOfAGrid := q.IsGrid() && !q.Partial && !q.AnyStart
	if name == "" && isToursOfAGrid && (isSharded || len(r.Settings) > 0) {
		name = tour.FastestSharded(q.Board).Info().Name // which must never change, since every shard has to make the same choice
	}
	if name == "" {
		if all := choose(q); all != nil {
			return all, nil
		}
		return choose(pose(q.Question, tour.Options{})), nil
	}
	s, isKnown := Named(name)
	if !isKnown {
		return nil, fmt.Errorf("there is no tour strategy %q: bench list shows them all", name)
	}
	return []Strategy{s}, nil
}

// withAdvice adds to a strategy's refusal the name of another that would take the question, if there is one.
func withAdvice(refusal error, by Strategy, q *posed) error {
	others := choose(q)
	if len(others) == 0 {
		return refusal
	}
	areBothDense := others[0].hasModuli && by.hasModuli // frontier and path-dense fail alike
	if others[0].Name == by.Name || areBothDense && by.refuses(q) == "" {
		return refusal
	}
	return fmt.Errorf("%w; try %s", refusal, others[0].Name)
}
