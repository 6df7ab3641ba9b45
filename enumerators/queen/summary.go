package queen

import (
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/primes"
)

// A Step is a move from a(Index) to the next term. Terms are counted from a(1), the start.
type Step struct {
	Index           int   `json:"index"`
	From            int64 `json:"from"`
	To              int64 `json:"to"`
	SquaredDistance int64 `json:"squared_distance"`
}

// Gap is the difference between the two numbers.
func (s Step) Gap() int64 { return abs(s.To - s.From) }

// A Summary holds the figures that the OEIS gives for a walk. Of equal records the first counts.
// A walk of one term has zero Steps.
type Summary struct {
	Terms           int    `json:"terms"`
	Last            int64  `json:"last"`
	Largest         int64  `json:"largest"`
	LargestIndex    int    `json:"largest_index"`
	LongestStep     Step   `json:"longest_step"`
	LargestGap      Step   `json:"largest_gap"`
	LowestUnvisited int64  `json:"lowest_unvisited_prime"`
	Lowest          int64  `json:"lowest"` // the lowest square visited
	RecordSteps     []Step `json:"-"`      // each longer than all before it
}

// FarFromCentre reports whether the walk stayed so far out that LowestUnvisited says nothing about it.
func (s Summary) FarFromCentre() bool { return s.LowestUnvisited == 2 && s.Lowest > lastNumber(2) }

// Summary works out the figures of w, which must have a term.
func (w Walk) Summary() Summary {
	s := Summary{Terms: len(w.Terms), Last: w.Terms[len(w.Terms)-1], Largest: slices.Max(w.Terms), Lowest: slices.Min(w.Terms)}
	s.LargestIndex = slices.Index(w.Terms, s.Largest) + 1
	at := Locate(w.Terms[0])
	for i, term := range w.Terms[1:] {
		next := Locate(term)
		step := Step{i + 1, w.Terms[i], term, at.distance(next)}
		if step.SquaredDistance > s.LongestStep.SquaredDistance {
			s.LongestStep, s.RecordSteps = step, append(s.RecordSteps, step)
		}
		if step.Gap() > s.LargestGap.Gap() {
			s.LargestGap = step
		}
		at = next
	}
	s.LowestUnvisited = lowestUnvisited(w.Terms)
	return s
}

// lowestUnvisited looks at ever larger ranges, so that its memory follows the answer.
func lowestUnvisited(terms []int64) int64 {
	var sieve primes.Sieve
	for limit := int64(1 << 16); ; limit *= 4 {
		visited := make([]uint64, limit/64)
		for _, term := range terms {
			if term < limit {
				visited[term/64] |= 1 << (term % 64)
			}
		}
		sieve.Extend(uint64(limit))
		for n := range limit {
			if visited[n/64]>>(n%64)&1 == 0 && sieve.Is(uint64(n)) {
				return n
			}
		}
	}
}
