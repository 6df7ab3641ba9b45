package main

import (
	"math/big"
	"slices"
	"testing"

	"github.com/tourbench/tourbench/enumerators/known"
)

func TestTheSequencesOfTheSpiralAreThePublishedOnes(t *testing.T) {
	for id, entry := range spiralEntries {
		published, _ := known.Lookup(id)
		terms := len(published.Terms)
		if hasWalks := entry.most < manyTerms; hasWalks {
			terms = 7
		}
		got, err := entry.compute(t.Context(), terms)
		isSame := slices.EqualFunc(got, published.Terms[:terms], func(a, b *big.Int) bool { return a.Cmp(b) == 0 })
		if err != nil || !isSame || terms == 0 || entry.first != published.First {
			t.Errorf("%s: got %v, want %v (%v)", id, got, published.Terms, err)
		}
	}
}
