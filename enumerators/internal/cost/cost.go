// Package cost is the one rule by which a strategy is chosen: each says what a question would cost it, and the cheapest wins.
package cost

import (
	"math"
	"slices"
)

// A Cost is a rough time, in updates of the dense sweep, which take about a nanosecond.
type Cost float64

const (
	// Unknown is that of a strategy which cannot tell. It is taken only if no other can.
	Unknown Cost = 1e300
	// Never is that of one which cannot answer, or is surely beaten.
	Never Cost = math.MaxFloat64
)

// An Estimator is a strategy that knows its costs. An estimate takes time too, so it is told of the best so far,
// and may answer Never as soon as it cannot beat that.
type Estimator[Question any] interface {
	Cost(q Question, best Cost) Cost
}

// Of asks a strategy. One that is no Estimator is never chosen.
func Of[Strategy, Question any](s Strategy, q Question, best Cost) Cost {
	if estimator, ok := any(s).(Estimator[Question]); ok {
		return estimator.Cost(q, best)
	}
	return Never
}

// Cheapest chooses from strategies that are listed from the plainest to the fastest. A tie goes to the later one.
// If each says Never, it is the first.
func Cheapest[Strategy, Question any](strategies []Strategy, q Question) (Strategy, Cost) {
	cheapest, best := strategies[0], Never
	for _, s := range slices.Backward(strategies) {
		if own := Of(s, q, best); own < best {
			cheapest, best = s, own
		}
	}
	return cheapest, best
}
