//go:build (amd64 || arm64) && !purego

package sweep

import (
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/kernel"
)

var vectorKernels = slices.Contains(kernel.Available(), kernel.AVX2) || slices.Contains(kernel.Available(), kernel.NEON)

// newArithmetic returns the fastest arithmetic for up to wideLanes moduli, or for floats if there are none.
func newArithmetic(moduli []uint64) arithmetic {
	switch {
	case !vectorKernels:
		return portableArithmetic(moduli)
	case len(moduli) == 0:
		return vectorFloats{}
	}
	var vector [wideLanes]uint64
	for lane := range vector {
		vector[lane] = moduli[lane%len(moduli)]
	}
	if len(moduli) == 1 {
		return (*vectorModulus)(&vector)
	}
	return (*wideModuli)(&vector)
}

type vectorFloats struct{}

func (vectorFloats) lanes() int                     { return 1 }
func (vectorFloats) turn(a, b []uint64)             { turnFloat(a, b, nil) }
func (vectorFloats) join(a, b []uint64, t []uint32) { joinFloat(a, b, t, nil) }
func (vectorFloats) move(a, b []uint64, t []uint32) { moveFloat(a, b, t, nil) }

// A vectorModulus is one modulus in every lane.
type vectorModulus [wideLanes]uint64

func (*vectorModulus) lanes() int                       { return 1 }
func (m *vectorModulus) turn(a, b []uint64)             { turnResidue(a, b, &m[0]) }
func (m *vectorModulus) join(a, b []uint64, t []uint32) { joinResidue(a, b, t, &m[0]) }
func (m *vectorModulus) move(a, b []uint64, t []uint32) { moveResidue(a, b, t, &m[0]) }

// With wideModuli a count is a vector, so one look at a table serves every modulus.
type wideModuli [wideLanes]uint64

func (*wideModuli) lanes() int                       { return wideLanes }
func (m *wideModuli) turn(a, b []uint64)             { turnResidue(a, b, &m[0]) }
func (m *wideModuli) join(a, b []uint64, t []uint32) { joinWide(a, b, t, &m[0]) }
func (m *wideModuli) move(a, b []uint64, t []uint32) { moveWide(a, b, t, &m[0]) }

func fastestLimbs(n int) limbKernels {
	if !vectorKernels {
		return portableLimbs(n)
	}
	return [...]limbKernels{
		{turnLimbs1, joinLimbs1, moveLimbs1}, {turnLimbs2, joinLimbs2, moveLimbs2},
		{turnLimbs3, joinLimbs3, moveLimbs3}, {turnLimbs4, joinLimbs4, moveLimbs4},
	}[n-1]
}
