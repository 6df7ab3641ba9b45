// The benchmarks on which the gate is measured: plain Go, with no import of tourbench.
// The experiment edits the constants, and the function that no benchmark calls.
package subject

import (
	"math/bits"
	"strconv"
	"testing"
)

// Each benchmark does so many units of work.
const (
	sums     = 100
	searches = 100
	trees    = 100
)

var sink int

func TestUnrelated(t *testing.T) {
	if strconv.Itoa(7) != "7" {
		t.Fail()
	}
}

//go:noinline
func mix(x uint64) uint64 {
	for i := range uint64(2000) {
		x = x*6364136223846793005 + i ^ x>>29
	}
	return x
}

func BenchmarkArithmetic(b *testing.B) {
	for b.Loop() {
		for i := range sums {
			sink += int(mix(uint64(i)))
		}
	}
}

func queens(all, columns, left, right uint32) (solutions int) {
	if columns == all {
		return 1
	}
	for free := all &^ (columns | left | right); free != 0; free &= free - 1 {
		place := uint32(1) << bits.TrailingZeros32(free)
		solutions += queens(all, columns|place, (left|place)<<1, (right|place)>>1)
	}
	return solutions
}

func BenchmarkSearch(b *testing.B) {
	for b.Loop() {
		for range searches {
			sink += queens(1<<8-1, 0, 0, 0)
		}
	}
}

type node struct{ left, right *node }

func grow(depth int) *node {
	if depth == 0 {
		return new(node)
	}
	return &node{grow(depth - 1), grow(depth - 1)}
}

var kept *node

func BenchmarkAllocate(b *testing.B) {
	for b.Loop() {
		for range trees {
			kept = grow(7)
		}
	}
}
