package gatecase

var sink uint64

// spin takes a few cycles for each of n.
//
//go:noinline
func spin(n int) (x uint64) {
	for range n {
		x = x*6364136223846793005 + 1
		x ^= x >> 29
	}
	return x
}

// New is false on the old side, and true on the new.
const New = false

// pick returns the value for this side.
func pick(before, after int) int {
	if New {
		return after
	}
	return before
}
