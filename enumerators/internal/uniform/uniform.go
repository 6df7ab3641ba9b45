// Package uniform draws the ranks from which tours are sampled.
package uniform

import (
	"encoding/binary"
	"math/big"
	"math/rand/v2"
)

// A Source gives the same numbers for the same seed.
type Source struct{ random *rand.ChaCha8 }

// New returns the source for a seed.
func New(seed uint64) Source {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	return Source{rand.NewChaCha8(key)}
}

// Below returns a uniform number under limit, by rejection.
func (s Source) Below(limit *big.Int) *big.Int {
	bytes := make([]byte, (limit.BitLen()+7)/8)
	for n := new(big.Int); ; {
		_, _ = s.random.Read(bytes) // never fails
		n.SetBytes(bytes).Rsh(n, uint(8*len(bytes)-limit.BitLen()))
		if n.Cmp(limit) < 0 {
			return n
		}
	}
}
