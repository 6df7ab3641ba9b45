package sweep

import (
	"errors"
	"math/big"

	"github.com/tourbench/tourbench/enumerators/internal/primes"
)

// ErrInconsistent means that the passes of a sweep contradict each other.
var ErrInconsistent = errors.New("the residues and the bounds contradict each other: a pass or a file is corrupt")

// Primes returns the first n moduli of every sweep: the primes below 2^63, descending.
func Primes(n int) []uint64 { return primesBelow(1<<63, n) }

func primesBelow(last uint64, n int) []uint64 {
	moduli := make([]uint64, n)
	for i := range moduli {
		last = primes.Before(last)
		moduli[i] = last
	}
	return moduli
}

// Reconstruct returns the one value in bounds that has the given residues modulo the first
// Primes. Residues beyond those that the bounds need confirm it.
func Reconstruct(bounds Interval, residues []uint64) (*big.Int, error) {
	return reconstruct(primes.NewBasis(Primes(len(residues))), bounds, residues)
}

func reconstruct(basis *primes.Basis, bounds Interval, residues []uint64) (*big.Int, error) {
	if len(residues) < bounds.Moduli() {
		return nil, errors.New("too few residues to fix the count")
	}
	count, product := basis.Combine(residues)
	count.Sub(count, bounds.Low).Mod(count, product).Add(count, bounds.Low)
	if count.Cmp(bounds.High) > 0 {
		return nil, ErrInconsistent
	}
	return count, nil
}
