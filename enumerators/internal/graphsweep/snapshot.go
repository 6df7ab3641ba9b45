package graphsweep

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/checkpoint"
	"github.com/tourbench/tourbench/internal/memory"
)

// The records of a checkpoint.
const (
	orderRecord    = "order" // JSON: the vertices, since another version or processor may find another order
	snapshotRecord = "layer"
)

// storedOrder returns the order of the checkpoint. If there is none, it stores the one given.
func storedOrder(store *checkpoint.Store, p Problem, order Order) (Order, error) {
	var vertices []int
	found, err := checkpoint.LoadJSON(store, orderRecord, &vertices)
	switch {
	case err != nil:
		return order, err
	case !found:
		store.Remove(snapshotRecord)
		checkpoint.SaveJSON(store, orderRecord, order.Vertices)
		return order, nil
	case !slices.Equal(slices.Sorted(slices.Values(vertices)), slices.Sorted(slices.Values(order.Vertices))):
		return order, store.Damaged(orderRecord)
	}
	order = newSurvey(p).measure(vertices)
	if order.Width > MaxWidth {
		return order, store.Damaged(orderRecord)
	}
	return order, nil
}

// A snapshotHeader comes before the total so far, in big-endian bytes, and then the entries. The rest is little-endian.
type snapshotHeader struct{ Next, Updates, Limbs, States, TotalBytes uint64 }

func (s *sweeper) save(ctx context.Context) {
	s.Store.Save(snapshotRecord, func(w io.Writer) error {
		total := s.total.Bytes()
		h := snapshotHeader{uint64(s.next), s.updates, uint64(s.layer.limbs), uint64(s.layer.states), uint64(len(total))}
		buffer, err := binary.Append(nil, binary.LittleEndian, h)
		buffer = append(buffer, total...)
		flush := func() {
			_, writeErr := w.Write(buffer)
			buffer, err = buffer[:0], cmp.Or(err, writeErr, ctx.Err())
		}
		for _, chunk := range slices.Concat(s.layer.buckets...) {
			for _, word := range chunk {
				buffer = binary.LittleEndian.AppendUint64(buffer, word)
			}
			if len(buffer) >= 1<<16 {
				flush()
			}
			if err != nil {
				return err
			}
		}
		flush()
		return err
	})
}

func (s *sweeper) restore(ctx context.Context) error {
	var shortage error
	found, err := s.Store.Load(snapshotRecord, func(r io.Reader) error {
		var h snapshotHeader
		if err := binary.Read(r, binary.LittleEndian, &h); err != nil {
			return err
		}
		longest := uint64(s.pool.chunkWords)
		if h.Next >= uint64(len(s.steps)) || h.Limbs < 1 || h.Limbs > longest-2 || h.TotalBytes > 8*longest || h.States > math.MaxInt {
			return errors.New("header out of range")
		}
		total := make([]byte, h.TotalBytes)
		if _, err := io.ReadFull(r, total); err != nil {
			return err
		}
		s.next, s.updates, s.layer = int(h.Next), h.Updates, s.newLayer(int(h.States), int(h.Limbs))
		s.total.SetBytes(total)
		err := s.readEntries(ctx, r, h.States)
		if _, short := errors.AsType[*memory.ShortError](err); short { // no fault of the file
			shortage, err = err, nil
		}
		return err
	})
	if found {
		s.Store.Resumed(fmt.Sprintf("the sweep is at vertex %d of %d", s.next, len(s.order.Vertices)))
	}
	return cmp.Or(err, shortage)
}

func (s *sweeper) readEntries(ctx context.Context, r io.Reader, states uint64) error {
	l, st := s.layer, &s.steps[s.next]
	d := newDealer(l, s.pool)
	bytes, entry := make([]byte, 8*l.stride()), make([]uint64, l.stride())
	for range states {
		if _, err := io.ReadFull(r, bytes); err != nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		for i := range entry {
			entry[i] = binary.LittleEndian.Uint64(bytes[8*i:])
		}
		read := l.stateOf(entry)
		if err := d.deal(st.bucket(st.touched(read), st.open(read), len(l.buckets)), read, entry[l.words:]); err != nil {
			return err
		}
	}
	l.gather(d)
	return nil
}
