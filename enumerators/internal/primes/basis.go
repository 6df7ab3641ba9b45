package primes

import "math/big"

// A Basis rebuilds numbers from their residues modulo distinct primes, by Garner's method.
type Basis struct {
	moduli   []uint64
	inverses []uint64 // of the product of the earlier moduli
}

// NewBasis prepares for residues modulo the given primes, or any prefix of them.
func NewBasis(moduli []uint64) *Basis {
	b := &Basis{moduli: moduli}
	product := big.NewInt(1)
	for _, p := range moduli {
		b.inverses = append(b.inverses, Inverse(Reduce(product, p), p))
		product.Mul(product, new(big.Int).SetUint64(p))
	}
	return b
}

// Combine returns the least number with the given residues, and the product of their moduli.
func (b *Basis) Combine(residues []uint64) (value, product *big.Int) {
	value, product = new(big.Int), big.NewInt(1)
	var word, term big.Int
	for i, residue := range residues {
		p := b.moduli[i]
		digit := Mul((residue%p+p-Reduce(value, p))%p, b.inverses[i], p)
		value.Add(value, term.Mul(product, word.SetUint64(digit)))
		product.Mul(product, word.SetUint64(p))
	}
	return value, product
}

// Reduce returns x mod m.
func Reduce(x *big.Int, m uint64) uint64 {
	var rem big.Int
	return rem.Mod(x, new(big.Int).SetUint64(m)).Uint64()
}
