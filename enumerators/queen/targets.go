package queen

import "github.com/tourbench/tourbench/enumerators/internal/primes"

// targets tells the faster boards which numbers the piece may land on.
type targets struct {
	anySquare bool
	sieve     primes.Sieve
}

// cover sieves up to n if that is in proportion to the area of the board. Otherwise numbers are
// tested one at a time, which keeps the memory independent of the start.
func (t *targets) cover(n, area int64) {
	if !t.anySquare && n <= 32*area+1<<18 {
		t.sieve.Extend(uint64(n) + 256)
	}
}

func (t *targets) isTarget(n int64) bool { return t.anySquare || t.sieve.Is(uint64(n)) }

// window has bit i set if first+i is a target, for i below n.
func (t *targets) window(first, n int64) uint64 {
	if t.anySquare {
		return 1<<n - 1
	}
	return t.sieve.Window(uint64(first), int(n))
}

// lastNumber is the largest number within a ring.
func lastNumber(ring int64) int64 { return (2*ring + 1) * (2*ring + 1) }
