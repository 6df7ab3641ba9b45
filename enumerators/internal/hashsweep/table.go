package hashsweep

import (
	"encoding/binary"
	"errors"
	"io"
	"math/big"
	"math/bits"
	"slices"
)

// A table gives each cut a count of several 64-bit limbs, the lowest first.
type table struct {
	index  map[cut]int
	cuts   []cut
	counts []uint64
	limbs  int
}

func (t *table) count(i int) []uint64 { return t.counts[i*t.limbs:][:t.limbs] }

func (t *table) reset(limbs int) {
	if t.index == nil {
		t.index = map[cut]int{}
	}
	clear(t.index)
	t.cuts, t.counts, t.limbs = t.cuts[:0], t.counts[:0], limbs
}

// add adds to the count of a cut, and reports whether the sum fitted.
func (t *table) add(c cut, amount []uint64) bool {
	i, found := t.index[c]
	if !found {
		i = len(t.cuts)
		t.index[c], t.cuts = i, append(t.cuts, c)
		t.counts = append(t.counts, make([]uint64, t.limbs)...)
	}
	var carry uint64
	sum := t.count(i)
	for limb := range sum {
		var term uint64
		if limb < len(amount) {
			term = amount[limb]
		}
		sum[limb], carry = bits.Add64(sum[limb], term, carry)
	}
	return carry == 0
}

func (t *table) bigCount(i int) *big.Int {
	bytes := make([]byte, 0, 8*t.limbs)
	for _, limb := range slices.Backward(t.count(i)) {
		bytes = binary.BigEndian.AppendUint64(bytes, limb)
	}
	return new(big.Int).SetBytes(bytes)
}

// frozen returns a copy that can be read in order, but not added to.
func (t *table) frozen() *table {
	return &table{cuts: slices.Clone(t.cuts), counts: slices.Clone(t.counts), limbs: t.limbs}
}

func (t *table) frozenBytes() uint64 {
	const header = 96
	return header + 8*uint64(len(t.cuts)+len(t.counts))
}

// A snapshotHeader comes before the entries: each a cut and its limbs. All is little-endian.
type snapshotHeader struct{ Next, Updates, Limbs, Entries uint64 }

func (t *table) write(w io.Writer, next int, updates uint64, stop func() error) error {
	if err := binary.Write(w, binary.LittleEndian, snapshotHeader{uint64(next), updates, uint64(t.limbs), uint64(len(t.cuts))}); err != nil {
		return err
	}
	var buffer []byte
	for i, c := range t.cuts {
		buffer = binary.LittleEndian.AppendUint64(buffer, uint64(c))
		for _, limb := range t.count(i) {
			buffer = binary.LittleEndian.AppendUint64(buffer, limb)
		}
		if len(buffer) >= 1<<16 || i == len(t.cuts)-1 {
			if _, err := w.Write(buffer); err != nil || stop() != nil {
				return errors.Join(err, stop())
			}
			buffer = buffer[:0]
		}
	}
	return nil
}

func (t *table) read(r io.Reader, cells int) (h snapshotHeader, err error) {
	if err := binary.Read(r, binary.LittleEndian, &h); err != nil {
		return h, err
	}
	if h.Next > uint64(cells) || h.Limbs < 1 || h.Limbs > uint64(cells) {
		return h, errors.New("header out of range")
	}
	t.reset(int(h.Limbs))
	buffer := make([]byte, 8*(1+t.limbs))
	for range h.Entries {
		if _, err := io.ReadFull(r, buffer); err != nil {
			return h, err
		}
		t.cuts = append(t.cuts, cut(binary.LittleEndian.Uint64(buffer)))
		for limb := range t.limbs {
			t.counts = append(t.counts, binary.LittleEndian.Uint64(buffer[8+8*limb:]))
		}
	}
	return h, nil
}
