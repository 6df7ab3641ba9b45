package transfer

import (
	"cmp"
	"math/bits"
)

// A stateSet numbers states in the order of their coming.
type stateSet struct {
	all   buffer[state]
	index buffer[uint32] // each a number plus 1, or 0
	seen  uint64         // keeps the loads of a look ahead from being optimised away
}

func (s *stateSet) len() int { return len(s.all.items) }

// addAll appends the numbers of some states to a buffer. It first looks where each would be, so that the cache misses overlap.
func (s *stateSet) addAll(states []state, numbers *buffer[uint32]) error {
	if err := cmp.Or(s.all.reserve(len(states)), numbers.reserve(len(states)), s.growIndex(len(states))); err != nil {
		return err
	}
	if all, index := s.all.items, s.index.items; len(all) > 0 {
		var seen uint64
		for _, each := range states {
			seen += all[max(1, index[s.home(each)])-1][0]
		}
		s.seen = seen
	}
	for _, each := range states {
		numbers.items = append(numbers.items, s.add(each))
	}
	return nil
}

func (s *stateSet) add(wanted state) uint32 {
	index, place := s.index.items, s.home(wanted)
	for index[place] != 0 && s.all.items[index[place]-1] != wanted {
		place = s.after(place)
	}
	if index[place] == 0 {
		s.all.items = append(s.all.items, wanted)
		index[place] = uint32(s.len())
	}
	return index[place] - 1
}

// growIndex keeps it at most two thirds full, with so many more states.
func (s *stateSet) growIndex(more int) error {
	needed := (s.len() + more) * 3 / 2
	if needed <= len(s.index.items) {
		return nil
	}
	size := 1 << bits.Len(uint(needed))
	s.index.free()
	if err := s.index.reserve(size); err != nil {
		return err
	}
	s.index.items = s.index.items[:size]
	for number, each := range s.all.items {
		place := s.home(each)
		for s.index.items[place] != 0 {
			place = s.after(place)
		}
		s.index.items[place] = uint32(number + 1)
	}
	return nil
}

func (s *stateSet) home(wanted state) int {
	const goldenRatio = 0x9E3779B97F4A7C15
	high, low := bits.Mul64(wanted[0]+wanted[1]*goldenRatio+1, goldenRatio)
	return int(high^low>>32) & (len(s.index.items) - 1)
}

func (s *stateSet) after(place int) int { return (place + 1) & (len(s.index.items) - 1) }

func (s *stateSet) free() {
	s.all.free()
	s.index.free()
}
