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

// queens visits so many nodes of the tree of 13 queens, and returns how many it has yet to visit.
func queens(columns, left, right uint32, nodes int) int {
	const all = 1<<13 - 1
	nodes--
	for free := all &^ (columns | left | right); free != 0 && nodes > 0; free &= free - 1 {
		place := uint32(1) << bits.TrailingZeros32(free)
		nodes = queens(columns|place, (left|place)<<1, (right|place)>>1, nodes)
	}
	return nodes
}

// The tree is too large for a branch predictor to learn. BENCHMARKS.md says what becomes of one that is not.
func BenchmarkSearch(b *testing.B) {
	for b.Loop() {
		sink += queens(0, 0, 0, 1000*searches)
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
