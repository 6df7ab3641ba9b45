package primes

import (
	"math/big"
	"testing"
)

func TestIs(t *testing.T) {
	// Strong pseudoprimes to several bases, and divisors of the witnesses.
	numbers := []uint64{3215031751, 3825123056546413051, 341550071728321, 407521, 299210837, 1<<64 - 59}
	for n := range uint64(3000) {
		numbers = append(numbers, n, 10_000+n, 1e15+n, 1<<63-n)
	}
	for _, n := range numbers {
		if Is(n) != new(big.Int).SetUint64(n).ProbablyPrime(0) {
			t.Errorf("Is(%d) is %t", n, Is(n))
		}
	}
}

func TestSieveAgreesWithIs(t *testing.T) {
	var s Sieve
	s.Extend(1000)
	s.Extend(1_000_000)
	for first := uint64(0); first < s.limit()+500; first += 61 {
		window := s.Window(first, 64)
		for i := range uint64(64) {
			if want := Is(first + i); s.Is(first+i) != want || window>>i&1 == 1 != want {
				t.Fatalf("the sieve is wrong at %d", first+i)
			}
		}
	}
}
