package sweep

import (
	"math/big"
	"slices"
	"unsafe"
)

// When memory is tight, a word holds two counts: floats of 32 bits, or residues modulo 31-bit primes.
// That takes twice the passes. Each block is padded to whole words.

func halvesOf[T uint32 | float32](words []uint64) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(words))), 2*len(words))
}

// halfFloats is the arithmetic of the bounding pass, with counts of 32 bits.
type halfFloats struct{}

func (halfFloats) lanes() int { return 1 }

func (halfFloats) turn(first, second []uint64) {
	a, b := halvesOf[float32](first), halvesOf[float32](second)
	for i, old := range a {
		a[i], b[i] = old+b[i], old
	}
}

func (halfFloats) join(first, second []uint64, table []uint32) {
	a, b := halvesOf[float32](first), halvesOf[float32](second)
	for entry := range joinEntries(table) {
		var sum float32
		for _, source := range entry[2:] {
			sum += b[source]
		}
		a[entry[0]], b[entry[1]] = sum, a[entry[0]]+b[entry[1]]
	}
}

func (halfFloats) move(first, second []uint64, table []uint32) {
	for target, source := halvesOf[float32](first), halvesOf[float32](second); len(table) > 1; table = table[2:] {
		target[table[1]] += source[table[0]]
	}
}

// A halfModulus is below 2^31, so that the sum of two residues fits.
type halfModulus uint32

func (m halfModulus) add(a, b uint32) uint32 { return min(a+b, a+b-uint32(m)) }

func (halfModulus) lanes() int { return 1 }

func (m halfModulus) turn(first, second []uint64) {
	a, b := halvesOf[uint32](first), halvesOf[uint32](second)
	for i, old := range a {
		a[i], b[i] = m.add(old, b[i]), old
	}
}

func (m halfModulus) join(first, second []uint64, table []uint32) {
	a, b := halvesOf[uint32](first), halvesOf[uint32](second)
	for entry := range joinEntries(table) {
		var sum uint32
		for _, source := range entry[2:] {
			sum = m.add(sum, b[source])
		}
		a[entry[0]], b[entry[1]] = sum, m.add(a[entry[0]], b[entry[1]])
	}
}

func (m halfModulus) move(first, second []uint64, table []uint32) {
	for target, source := halvesOf[uint32](first), halvesOf[uint32](second); len(table) > 1; table = table[2:] {
		target[table[1]] = m.add(target[table[1]], source[table[0]])
	}
}

func halfArithmetic(moduli []uint64) arithmetic {
	if len(moduli) == 0 {
		return halfFloats{}
	}
	return halfModulus(moduli[0])
}

// rescaleHalves is rescale for floats of 32 bits. Their range is so short that it must be called every row.
func (s *scale) rescaleHalves(layers []layer) {
	const above, shift, least = 0x1p70, 24, 0x1p-120
	var slabs [][]float32
	var largest float32
	for _, l := range layers {
		for _, slab := range l.slabs {
			if len(slab) > 0 {
				slabs = append(slabs, halvesOf[float32](slab))
				largest = max(largest, slices.Max(halvesOf[float32](slab)))
			}
		}
	}
	if largest < above {
		return
	}
	s.Exponent += shift
	for _, slab := range slabs {
		for i, count := range slab {
			slab[i] = count / (1 << shift)
			if count != 0 && slab[i] < least {
				slab[i], s.Raised = least, true
			}
		}
	}
}

// canBeHalved reports whether the bound on the rounding error holds for floats of 32 bits.
func (p *plan) canBeHalved() bool { return p.additions() < 1<<22 }

// halfPrimes returns enough primes below 2^31 to tell apart the values of an interval, and perhaps a spare one.
func halfPrimes(bounds Interval, spare bool) []uint64 {
	n := new(big.Int).Sub(bounds.High, bounds.Low).BitLen()/31 + 1
	if spare {
		n++
	}
	return primesBelow(1<<31, n)
}
