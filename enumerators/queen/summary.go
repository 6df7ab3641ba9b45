package queen

import (
	"math/bits"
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

// lowestUnvisited looks at one window of numbers after another. They grow, so that a low answer is found quickly.
func lowestUnvisited(terms []int64) int64 {
	const widestWindow = 1 << 30 // 128 MiB of bits
	var sieve primes.Sieve
	for from, width := int64(0), int64(1<<16); ; from, width = from+width, min(4*width, widestWindow) {
		visited := make([]uint64, width/64)
		for _, term := range terms {
			if offset := term - from; offset >= 0 && offset < width {
				visited[offset/64] |= 1 << (offset % 64)
			}
		}
		sieve.Extend(uint64(from + width))
		for word, bitsVisited := range visited {
			first := from + 64*int64(word)
			if unvisited := sieve.Window(uint64(first), 64) &^ bitsVisited; unvisited != 0 {
				return first + int64(bits.TrailingZeros64(unvisited))
			}
		}
	}
}
