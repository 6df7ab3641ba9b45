package sweep

import (
	"math/rand/v2"
	"testing"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
)

// finishes is 1 if two words, one from each side of the cut, make a single path.
func finishes(top, bottom spelling) int {
	at, met := 0, 1
	for top.at(at) != loose {
		at++
	}
	for ; bottom.mate(at) >= 0; met += 2 {
		at = top.mate(bottom.mate(at))
	}
	if met == top.plugs {
		return 1
	}
	return 0
}

// With seven plugs this is the proof of the rules. More plugs test the finding of the brackets.
func TestEveryWayToFinishSeesAWordAsItsEquivalents(t *testing.T) {
	all, outer, reduced := new(plan), &plan{outer: true}, &plan{reduced: true}
	for plugs := 1; plugs <= 11; plugs += 2 {
		for _, top := range all.allWords(plugs, 1) {
			for _, bottom := range outer.allWords(plugs, 1) {
				sum := 0
				reduced.eachEquivalent(spelling{top, plugs}, func(w word) { sum += finishes(spelling{w, plugs}, spelling{bottom, plugs}) })
				if want := finishes(spelling{top, plugs}, spelling{bottom, plugs}); sum != want {
					t.Fatalf("%b over %b makes %d paths, and its equivalents %d", top, bottom, want, sum)
				}
			}
		}
		if kept := len(reduced.allWords(plugs, 1)); float64(kept) != reduced.wordCount(plugs, 1) {
			t.Errorf("%d words of %d plugs are kept, and %v planned", kept, plugs, reduced.wordCount(plugs, 1))
		}
	}
}

func TestReducedPlansAgreeWithFormat1(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var reduced, mirrored int
	for trial := range 120 {
		side := 2 + random.IntN(11)
		g := grid.Rectangle(side+trial%3/2*random.IntN(4), side)
		g.Partial = trial%5 == 4
		for range random.IntN(3) { // a domino keeps the colours in balance
			row, col := random.IntN(side), 1+random.IntN(side-1)
			if row > 0 && col > 1 {
				g.Hole[row*side+col], g.Hole[row*side+col-1] = true, true
			}
			if row > 0 && col > 1 && trial%2 == 0 {
				g.Hole[col*side+row], g.Hole[(col-1)*side+row] = true, true
			}
		}
		if !g.Balanced() {
			continue
		}
		p := newPlan(g, false)
		got, _ := exactCount(t, p, Job{})
		if want, _ := exactCount(t, newPlan(g, true), Job{}); got.Cmp(want) != 0 {
			t.Errorf("%+v: %v, want %v", g, got, want)
		}
		if p.reduced && got.Sign() > 0 {
			reduced++
		}
		if p.mirrored && got.Sign() > 0 {
			mirrored++
		}
	}
	if reduced < 40 || mirrored < 10 {
		t.Errorf("only %d plans were reduced, and %d mirrored", reduced, mirrored)
	}
}

func TestTheBoundsAllowForTheExtraSources(t *testing.T) {
	p := newPlan(grid.Rectangle(16, 16), false)
	if _, err := newRunner(t.Context(), p, Job{}); err != nil {
		t.Fatal(err)
	}
	if p.extraSources != 36+36 || p.additions() != 257*(19+72) || p.safeBits() != 57 {
		t.Errorf("%d extra sources give %d additions and %d safe bits", p.extraSources, p.additions(), p.safeBits())
	}
}
