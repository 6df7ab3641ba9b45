package transfer

import "math/bits"

// A stateSet numbers states in the order of their coming.
type stateSet struct {
	all   []state
	index []uint32 // each a number plus 1, or 0
	seen  uint64   // keeps the loads of a look ahead from being optimised away
}

func (s *stateSet) len() int { return len(s.all) }

// addAll appends the numbers of some states. It first looks where each would be, so that the cache misses overlap.
func (s *stateSet) addAll(states []state, numbers []uint32) []uint32 {
	if len(s.all) > 0 {
		var seen uint64
		for _, each := range states {
			seen += s.all[max(1, s.index[s.home(each)])-1][0]
		}
		s.seen = seen
	}
	for _, each := range states {
		numbers = append(numbers, s.add(each))
	}
	return numbers
}

func (s *stateSet) add(wanted state) uint32 {
	if 2*len(s.all) >= len(s.index) {
		s.grow()
	}
	place := s.home(wanted)
	for s.index[place] != 0 && s.all[s.index[place]-1] != wanted {
		place = s.after(place)
	}
	if s.index[place] == 0 {
		s.all = append(roomFor(1, s.all), wanted)
		s.index[place] = uint32(len(s.all))
	}
	return s.index[place] - 1
}

func (s *stateSet) grow() {
	s.index = make([]uint32, max(16, 4*len(s.index)))
	for number, each := range s.all {
		place := s.home(each)
		for s.index[place] != 0 {
			place = s.after(place)
		}
		s.index[place] = uint32(number + 1)
	}
}

func (s *stateSet) home(wanted state) int {
	const goldenRatio = 0x9E3779B97F4A7C15
	high, low := bits.Mul64(wanted[0]+wanted[1]*goldenRatio+1, goldenRatio)
	return int(high^low>>32) & (len(s.index) - 1)
}

func (s *stateSet) after(place int) int { return (place + 1) & (len(s.index) - 1) }
