package graphsweep

import "math/bits"

// A state has a field for each slot. A vertex keeps one slot for as long as it is in the frontier.
// Slots are numbered from 1, and a field holds the slot of the vertex's mate, or else:
//
//	0             bare
//	its own slot  done
//	all ones      loose
//
// The fields take the low 60 bits of each word. Above them in the first are the free ends that are placed, and two flags.
type state struct{ low, high uint64 }

const (
	bare      = 0
	fieldBits = 60
	finished  = 1 << 62 // the last edge made a cycle, or joined the two loose ends
	present   = 1 << 63 // so that no state is 0
)

func (s state) with(other state) state    { return state{s.low | other.low, s.high | other.high} }
func (s state) without(other state) state { return state{s.low &^ other.low, s.high &^ other.high} }

// A field is where a slot lies in a state. That of loose is nowhere, so writing to it does nothing.
type field struct {
	mask, one, done state
	shift           uint64
	flag            uint64 // its bit in the words that flags returns
}

func (f *field) read(s state) uint64 {
	return (s.low&f.mask.low | s.high&f.mask.high) >> (f.shift & 63)
}

func (f *field) write(s state, value uint64) state {
	return state{s.low&^f.mask.low | f.one.low*value, s.high&^f.mask.high | f.one.high*value}
}

// A layout places the fields for one width.
type layout struct {
	words       int // that a stored state takes
	loose       uint64
	fields      [32]field
	slotOfFlag  [64]uint8
	pairings    [32][32]struct{ mask, value state }
	allDone     state
	tops, rests uint64 // the highest bit of each field of a word, and the others
}

func newLayout(width int) *layout {
	l, size := &layout{words: 1}, max(4, bits.Len(uint(width+1)))
	l.loose = 1<<size - 1
	for slot := 1; slot <= width; slot++ {
		place := (slot - 1) * size
		f := field{shift: uint64(place % fieldBits)}
		top := uint64(1) << (f.shift + uint64(size) - 1)
		if place < fieldBits {
			f.one.low, f.flag = 1<<f.shift, top
		} else {
			f.one.high, f.flag, l.words = 1<<f.shift, top>>1, 2
		}
		f.mask = state{f.one.low * l.loose, f.one.high * l.loose}
		f.done = f.write(state{}, uint64(slot))
		l.tops, l.rests = l.tops|top, l.rests|(top-1<<f.shift)
		l.fields[slot], l.slotOfFlag[bits.TrailingZeros64(f.flag)] = f, uint8(slot)
		l.allDone = l.allDone.with(f.done)
	}
	l.tabulatePairings()
	return l
}

// flags has a bit for each field that is not 0. Adding 0111 to its lower bits carries into its top one unless they are 000.
func (l *layout) flags(low, high uint64) uint64 {
	return (low&l.rests+l.rests|low)&l.tops | (high&l.rests+l.rests|high)&l.tops>>1
}

// touched flags the slots that are not bare, and open those that are not done.
func (l *layout) touched(s state) uint64 { return l.flags(s.low, s.high) }
func (l *layout) open(s state) uint64    { return l.flags(s.low^l.allDone.low, s.high^l.allDone.high) }

func (l *layout) field(slot uint64) *field { return &l.fields[slot%32] }

func (l *layout) lowestSlot(flags uint64) uint64 {
	return uint64(l.slotOfFlag[bits.TrailingZeros64(flags)%64])
}

// attach gives a slot one more edge. It returns the far end of the slot's fragment, which the caller must then pair.
func (l *layout) attach(s state, slot uint64) (_ state, far uint64) {
	f := l.field(slot)
	far = f.read(s)
	if far == bare {
		far = slot
	}
	return s.without(f.mask).with(f.done), far
}

// pair makes two ends mates. If both are loose, the path is whole.
func (l *layout) pair(s state, a, b uint64) state {
	edit := &l.pairings[a%32][b%32]
	return s.without(edit.mask).with(edit.value)
}

func (l *layout) tabulatePairings() {
	for a := range uint64(len(l.pairings)) {
		for b := range uint64(len(l.pairings)) {
			edit := &l.pairings[a][b]
			edit.mask = l.field(a).mask.with(l.field(b).mask)
			edit.value = l.field(a).write(l.field(b).write(state{}, a), b)
		}
	}
	l.pairings[l.loose][l.loose].value.low = finished
}
