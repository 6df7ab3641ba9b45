package lengths

import (
	"bytes"
	"hash/maphash"
	"iter"
	"math/bits"
	"unsafe"

	"github.com/tourbench/tourbench/internal/memory"
)

// A layer is the states between two moves, each with counts for a window of lengths.
type layer struct {
	account *memory.Account
	held    uint64
	err     error // the first shortage

	keySize int
	keys    []byte
	windows []window
	index   []uint32 // each a state's number plus 1, or 0
	links   []link   // from the layer before

	limbs int
	words []uint64
	tops  uint64 // the highest limbs of all the counts, or-ed together
}

type window struct {
	at                int // in words, once the layer is filled
	shortest, longest int32
	bound             int32 // past which no length can be finished
}

type link struct {
	from, to uint32
	edges    int32
}

var seed = maphash.MakeSeed()

func newLayer(account *memory.Account, width int) *layer {
	return &layer{account: account, keySize: width + 1, limbs: 1}
}

func (l *layer) release() { l.account.Give(l.held) }

// reserve returns a slice with room for so many elements in all, and charges the account for it.
func reserve[T any](l *layer, slice []T, n int) []T {
	if n <= cap(slice) || l.err != nil {
		return slice
	}
	const slack = 2 // the old slice stays as garbage for a while
	n += n / 4
	more := uint64(slack*(n-cap(slice))) * uint64(unsafe.Sizeof(*new(T)))
	if l.err = l.account.Take(more); l.err != nil {
		return slice
	}
	l.held += more
	return append(make([]T, 0, n), slice...)
}

func (l *layer) len() int { return len(l.windows) }

func (l *layer) key(index int) []byte { return l.keys[index*l.keySize:][:l.keySize] }

func (l *layer) state(index int) (st state) {
	key := l.key(index)
	copy(st[:], key[:l.keySize-1])
	st[placedEnds] = key[l.keySize-1]
	return st
}

// seed counts the empty state once.
func (l *layer) seed(limit int) {
	l.keys, l.windows, l.words = make([]byte, l.keySize), []window{{bound: int32(limit)}}, []uint64{1}
}

// reset empties the layer, with room for the two successors of each state of another.
func (l *layer) reset(before *layer) error {
	most := 2 * before.len()
	places := 1 << bits.Len(uint(most+most/4))
	l.keys, l.windows, l.links = reserve(l, l.keys[:0], most*l.keySize), reserve(l, l.windows[:0], most), reserve(l, l.links[:0], most)
	if l.index = reserve(l, l.index[:0], places); l.err == nil {
		l.index = l.index[:places]
		clear(l.index)
	}
	// A count is the sum of those of a few predecessors, far fewer than 2^16.
	const headroom = 16
	l.limbs = before.limbs
	if bits.LeadingZeros64(before.tops) < headroom {
		l.limbs++
	}
	return l.err
}

// link records that a state follows from one of the layer before, by so many edges. bound gives a new state's.
func (l *layer) link(st *state, before *layer, from, edges int, bound func(*state) int) {
	at := len(l.keys)
	l.keys = append(append(l.keys, st[:l.keySize-1]...), st[placedEnds])
	key, mask := l.keys[at:], len(l.index)-1
	place := int(maphash.Bytes(seed, key)) & mask
	for l.index[place] != 0 && !bytes.Equal(l.key(int(l.index[place]-1)), key) {
		place = (place + 1) & mask
	}
	source := before.windows[from]
	shortest, longest := source.shortest+int32(edges), source.longest+int32(edges)
	if l.index[place] != 0 {
		l.keys = l.keys[:at]
	} else if most := int32(max(-1, bound(st))); shortest <= most {
		l.windows = append(l.windows, window{shortest: shortest, bound: most})
		l.index[place] = uint32(l.len())
	} else {
		l.keys = l.keys[:at]
		return
	}
	if w := &l.windows[l.index[place]-1]; shortest <= w.bound {
		w.shortest, w.longest = min(w.shortest, shortest), max(w.longest, min(longest, w.bound))
		l.links = append(l.links, link{uint32(from), l.index[place] - 1, int32(edges)})
	}
}

// fill adds up the counts along the links.
func (l *layer) fill(before *layer) error {
	size := 0
	for i := range l.windows {
		w := &l.windows[i]
		w.at = size
		size += int(w.longest-w.shortest+1) * l.limbs
	}
	if l.words = reserve(l, l.words[:0], size); l.err != nil {
		return l.err
	}
	l.words = l.words[:size]
	clear(l.words)
	for _, each := range l.links {
		from, to := before.windows[each.from], l.windows[each.to]
		lengths := int(min(from.longest+each.edges, to.longest) - (from.shortest + each.edges) + 1)
		sums, counts := l.words[to.at+int(from.shortest+each.edges-to.shortest)*l.limbs:], before.words[from.at:][:lengths*before.limbs]
		if l.limbs == before.limbs {
			addLimbs(sums, counts)
			continue
		}
		for i := range lengths {
			sums[(i+1)*l.limbs-1] += addLimbs(sums[i*l.limbs:], counts[i*before.limbs:][:before.limbs])
		}
	}
	l.tops = 0
	for top := l.limbs - 1; top < size; top += l.limbs {
		l.tops |= l.words[top]
	}
	return nil
}

// addLimbs adds counts as one long number, since none carries into the next.
func addLimbs(sums, counts []uint64) (carry uint64) {
	sums = sums[:len(counts)]
	for i, limb := range counts {
		sums[i], carry = bits.Add64(sums[i], limb, carry)
	}
	return carry
}

// counts yields each length of a state with its count.
func (l *layer) counts(index int) iter.Seq2[int, []uint64] {
	return func(yield func(int, []uint64) bool) {
		w := l.windows[index]
		for i := range int(w.longest - w.shortest + 1) {
			if !yield(int(w.shortest)+i, l.words[w.at+i*l.limbs:][:l.limbs]) {
				return
			}
		}
	}
}
