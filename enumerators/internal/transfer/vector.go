package transfer

import (
	"math/big"
	"math/bits"
	"slices"
)

const (
	digitBits = 46
	headroom  = 10 // bits, for the most successors that a state can have
)

// A vector has a count for each state of a stage. Each plane has one digit of them all, the lowest first.
// Digits may outgrow their bits for a while, so that sums need no carries.
type vector struct {
	planes  [][]uint64
	room    int    // the states of the largest stage, so that no plane has to grow
	highest uint64 // all the digits, or-ed together
}

// gather gives each state of a stage the sum of the counts of its successors.
func (v *vector) gather(s *stage, next *vector) {
	if bits.LeadingZeros64(next.highest) < headroom {
		next.carry()
	}
	for len(v.planes) < len(next.planes) {
		v.planes = append(v.planes, nil)
	}
	v.planes, v.highest = v.planes[:len(next.planes)], 0
	for place, digits := range next.planes {
		sums := slices.Grow(v.planes[place][:0], v.room)[:s.states()]
		v.highest |= s.sum(sums, digits)
		v.planes[place] = sums
	}
}

// sum takes differences of running totals, since a loop over each state's few successors would be mispredicted.
// It returns the sums or-ed together.
func (s *stage) sum(sums, digits []uint64) (highest uint64) {
	var totals [2<<headroom + 1]uint64
	for done := 0; done < len(sums); {
		first := s.firsts[done]
		targets := s.targets[first:]
		targets = targets[:min(len(targets), len(totals)-1)]
		var total uint64
		for i, target := range targets {
			total += digits[target]
			totals[i+1] = total
		}
		var before uint64
		for _, end := range s.firsts[done+1:] {
			if int(end-first) > len(targets) {
				break
			}
			sums[done], before = totals[end-first]-before, totals[end-first]
			highest |= sums[done]
			done++
		}
	}
	return highest
}

// carry brings the digits back within their bits, but for what they take over.
func (v *vector) carry() {
	top := v.planes[len(v.planes)-1]
	if slices.ContainsFunc(top, func(digit uint64) bool { return bits.LeadingZeros64(digit) <= headroom }) {
		v.planes = append(v.planes, make([]uint64, len(top), v.room))
	}
	for place := len(v.planes) - 2; place >= 0; place-- {
		low, high := v.planes[place], v.planes[place+1]
		for i, digit := range low {
			low[i] = digit & (1<<digitBits - 1)
			high[i] += digit >> digitBits
		}
	}
	v.highest = 0
}

// first returns the count of the first state.
func (v *vector) first() *big.Int {
	count := new(big.Int)
	for _, digits := range slices.Backward(v.planes) {
		count.Lsh(count, digitBits).Add(count, new(big.Int).SetUint64(digits[0]))
	}
	return count
}
