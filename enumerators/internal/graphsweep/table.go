package graphsweep

import (
	"errors"
	"math"
	"math/bits"

	"github.com/tourbench/tourbench/internal/memory"
)

// A table adds up the successors of one bucket. Its entries lie in the order of their coming, each
// two words of state and then the limbs. A sparse index, small enough for the first cache, finds them.
type table struct {
	account *memory.Account
	entries []uint64
	index   []uint32 // where each entry ends, or 0
	stride  int
	room    int // for words of entries, before the index is too full
}

const placesPerEntry = 4

// prepare empties the table, for about so many entries.
func (t *table) prepare(entries, limbs int) error {
	t.entries, t.stride = t.entries[:0], 2+limbs
	return t.reserve(entries)
}

// reserve makes room for so many more entries.
func (t *table) reserve(more int) error {
	places := 1 << bits.Len(uint(placesPerEntry*(len(t.entries)/t.stride+more)))
	t.room = places / placesPerEntry * t.stride
	if uint64(t.room) > math.MaxUint32 {
		return errors.New("its states are too alike to divide among buckets")
	}
	if t.room > cap(t.entries) {
		larger, err := t.account.Words(t.room)
		if err != nil {
			return err
		}
		larger = append(larger[:0], t.entries...)
		t.account.Free(t.entries[:cap(t.entries)])
		t.entries = larger
	}
	if places > cap(t.index) {
		if err := t.account.Take(4 * uint64(places)); err != nil { // the old one may stay as garbage
			return err
		}
		t.index = make([]uint32, places)
	}
	t.index = t.index[:places]
	clear(t.index)
	for at := 0; at < len(t.entries); at += t.stride {
		place := hash(state{t.entries[at], t.entries[at+1]}) & (places - 1)
		for t.index[place] != 0 {
			place = (place + 1) & (places - 1)
		}
		t.index[place] = uint32(at + t.stride)
	}
	return nil
}

func (t *table) release() { t.account.Free(t.entries[:cap(t.entries)]) }

func (t *table) hasRoom(more int) bool { return len(t.entries)+more*t.stride <= t.room }

func hash(s state) int {
	high, low := bits.Mul64(s.low+s.high*goldenRatio, goldenRatio)
	return int(high ^ low>>32)
}

// add adds a count, which may lack the top limb, to each of some states. There must be room for them.
func (t *table) add(states []state, count []uint64) {
	for _, s := range states {
		for place := hash(s); ; place++ {
			end := &t.index[place&(len(t.index)-1)]
			if *end == 0 {
				t.insert(s, count)
				*end = uint32(len(t.entries))
				break
			}
			if entry := t.entries[int(*end)-t.stride : *end]; entry[1] == s.high && entry[0] == s.low {
				addLimbs(entry[2:], count)
				break
			}
		}
	}
}

func (t *table) insert(s state, count []uint64) {
	at := len(t.entries)
	t.entries = t.entries[:at+t.stride]
	entry := t.entries[at:]
	entry[len(entry)-1], entry[1], entry[0] = 0, s.high, s.low
	for i, limb := range count { // quicker than a copy, for so few
		entry[2+i] = limb
	}
}

func addLimbs(sum, count []uint64) {
	var carry uint64
	for i, limb := range count {
		sum[i], carry = bits.Add64(sum[i], limb, carry)
	}
	sum[len(sum)-1] += carry // only a limb that the count lacks can get one
}
