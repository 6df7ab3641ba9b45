package sweep

import (
	"math"
	"math/big"
)

const (
	// A step multiplies the sum of all counts by at most six, and the rules of corner.go by four in all.
	// So a count under rescaleAbove cannot overflow within rescaleSteps and a stage.
	rescaleSteps = 128
	rescaleAbove = 0x1p500
	// smallest keeps counts clear of the subnormal range, where the relative error has no bound.
	smallest = 0x1p-1000
)

// A scale relates the floats of a pass to the counts that they stand for.
type scale struct {
	Exponent int64
	// Raised records that a tiny count was rounded up, after which only the upper bound holds.
	Raised bool
}

// rescale divides every count by a power of two, which is exact, if any has grown large.
func (s *scale) rescale(layers []layer) {
	var largest uint64 // floats that are not negative order as their bits do
	for _, l := range layers {
		for _, slab := range l.slabs {
			for _, count := range slab {
				largest = max(largest, count)
			}
		}
	}
	if math.Float64frombits(largest) < rescaleAbove {
		return
	}
	const shift = 256
	s.Exponent += shift
	for _, l := range layers {
		for _, slab := range l.slabs {
			for i, count := range slab {
				scaled := math.Ldexp(math.Float64frombits(count), -shift)
				if count != 0 && scaled < smallest {
					scaled, s.Raised = smallest, true
				}
				slab[i] = math.Float64bits(scaled)
			}
		}
	}
}

// An Interval holds a count: Low <= count <= High.
type Interval struct {
	Low, High *big.Int
}

// interval bounds the count behind a reading in floating point.
//
// In one step a value passes through at most width+3 additions: a join has at most width
// sources, and placing an end at most two. A reduced plan has its extra sources besides.
// After d additions of numbers that are not negative,
// each with relative error at most u = 2^-53, the true value is within a factor 1 ± 2du of the
// computed one, as long as du <= 1/2. Below 2^53 no addition that contributed was rounded.
// For floats of 32 bits, read 24 for 53.
func (p *plan) interval(r reading) Interval {
	value, precision := big.NewFloat(p.float(r)), uint(53)
	if p.halved {
		precision = 24
	}
	floor, _ := value.SetMantExp(value, int(r.Scale.Exponent)).Int(nil)
	if uint(floor.BitLen()) <= precision && !r.Scale.Raised {
		return Interval{floor, floor}
	}
	slack := new(big.Int).Mul(floor, big.NewInt(2*p.additions()))
	slack.Rsh(slack, precision).Add(slack, big.NewInt(3)) // for the fractions dropped here and above
	bounds := Interval{new(big.Int).Sub(floor, slack), new(big.Int).Add(floor, slack)}
	if r.Scale.Raised {
		bounds.Low.SetInt64(0)
	}
	return bounds
}

func (p *plan) additions() int64 {
	each := p.width + 3 + p.extraSources
	if p.partial { // one for an empty cell, and four into the tally
		each += 5
	}
	return int64(len(p.steps)+1) * int64(each)
}

func (p *plan) float(r reading) float64 {
	if p.halved {
		return float64(halvesOf[float32](r.Lanes[:])[0])
	}
	return math.Float64frombits(r.Lanes[0])
}

// Moduli returns how many of the sweep's primes tell apart all the values in the interval.
func (iv Interval) Moduli() int {
	width := new(big.Int).Sub(iv.High, iv.Low)
	if width.Sign() == 0 {
		return 0
	}
	// The product of the first n primes below 2^63 exceeds 2^(63n-1).
	return width.BitLen()/63 + 1
}
