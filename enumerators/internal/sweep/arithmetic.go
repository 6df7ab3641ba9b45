package sweep

import "math"

// An arithmetic adds blocks of counts. A count takes lanes words.
type arithmetic interface {
	lanes() int
	// turn sets a, b = a+b, a.
	turn(a, b []uint64)
	// join sets a, b = cap(b), b+cup(a), by a join table.
	join(a, b []uint64, table []uint32)
	// move adds counts of source to counts of target, by a table of pairs.
	move(target, source []uint64, table []uint32)
}

// floats keeps the bits of a float64 in each word.
type floats struct{}

func addFloats(a, b uint64) uint64 {
	return math.Float64bits(math.Float64frombits(a) + math.Float64frombits(b))
}

func (floats) lanes() int { return 1 }

func (floats) turn(a, b []uint64) {
	b = b[:len(a)]
	for i, old := range a {
		a[i], b[i] = addFloats(old, b[i]), old
	}
}

func (floats) join(a, b []uint64, table []uint32) {
	for len(table) > 0 {
		stride, length := table[0]+2, table[1]
		for table = table[2:]; length > 0; length, table = length-1, table[stride:] {
			sum := 0.0
			for _, source := range table[2:stride] {
				sum += math.Float64frombits(b[source])
			}
			a[table[0]], b[table[1]] = math.Float64bits(sum), addFloats(a[table[0]], b[table[1]])
		}
	}
}

func (floats) move(target, source []uint64, table []uint32) {
	for ; len(table) > 1; table = table[2:] {
		target[table[1]] = addFloats(target[table[1]], source[table[0]])
	}
}

// A modulus is below 2^63, so that the sum of two residues fits a word.
type modulus uint64

func (m modulus) add(a, b uint64) uint64 { return min(a+b, a+b-uint64(m)) }

func (modulus) lanes() int { return 1 }

func (m modulus) turn(a, b []uint64) {
	b = b[:len(a)]
	for i, old := range a {
		a[i], b[i] = m.add(old, b[i]), old
	}
}

func (m modulus) join(a, b []uint64, table []uint32) {
	for len(table) > 0 {
		stride, length := table[0]+2, table[1]
		for table = table[2:]; length > 0; length, table = length-1, table[stride:] {
			var sum uint64
			for _, source := range table[2:stride] {
				sum = m.add(sum, b[source])
			}
			a[table[0]], b[table[1]] = sum, m.add(a[table[0]], b[table[1]])
		}
	}
}

func (m modulus) move(target, source []uint64, table []uint32) {
	for ; len(table) > 1; table = table[2:] {
		target[table[1]] = m.add(target[table[1]], source[table[0]])
	}
}

// wideLanes is the number of residues that the vector kernels carry in one pass.
const wideLanes = 4

// portableArithmetic returns the plain Go arithmetic for one modulus, or for floats if there is none.
func portableArithmetic(moduli []uint64) arithmetic {
	if len(moduli) == 0 {
		return floats{}
	}
	return modulus(moduli[0])
}
