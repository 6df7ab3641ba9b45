// The benchmark on which the gate is measured. Its second revision counts 11 times in place of 10.
package subject

import (
	"testing"

	"github.com/tourbench/tourbench/enumerators/tour"
)

const counts = 10

func BenchmarkPruned(b *testing.B) {
	for b.Loop() {
		for range counts {
			if _, err := tour.Named("pruned").Count(b.Context(), tour.Board{Rows: 4, Cols: 7}, tour.Options{}); err != nil {
				b.Fatal(err)
			}
		}
	}
}
