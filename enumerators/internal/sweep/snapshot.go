package sweep

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/checkpoint"
)

// The records of a sweep's checkpoint.
const (
	passesRecord   = "progress" // the finished passes
	snapshotRecord = "snapshot" // the pass under way
)

// finishedPasses is the stored form of the passes that are done.
type finishedPasses struct {
	Low      string            `json:"low"`
	High     string            `json:"high"`
	Residues map[uint64]uint64 `json:"residues"` // by modulus
}

// A snapshotHeader comes before the slabs, layer by layer and need by need. All is little-endian.
type snapshotHeader struct {
	Moduli [wideLanes]uint64 // zero where unused
	Next   int64
	Scale  scale
}

func (p *pass) header() snapshotHeader {
	h := snapshotHeader{Next: int64(p.next), Scale: p.scale}
	if p.halved {
		h.Moduli[0] = 1 // tells its pass in floating point from the usual one
	}
	copy(h.Moduli[:], p.moduli)
	return h
}

// eachChunk visits the slabs in pieces, with a buffer for the bytes of each.
func (p *pass) eachChunk(ctx context.Context, visit func(counts []uint64, buffer []byte) error) error {
	const chunkWords = 1 << 15
	buffer := make([]byte, 8*chunkWords)
	for _, l := range p.layers {
		for _, slab := range l.slabs {
			for counts := range slices.Chunk(slab, chunkWords) {
				if err := errors.Join(ctx.Err(), visit(counts, buffer[:8*len(counts)])); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (p *pass) save(ctx context.Context, store *checkpoint.Store) {
	store.Save(snapshotRecord, func(w io.Writer) error {
		if err := binary.Write(w, binary.LittleEndian, p.header()); err != nil {
			return err
		}
		return p.eachChunk(ctx, func(counts []uint64, buffer []byte) error {
			for i, count := range counts {
				binary.LittleEndian.PutUint64(buffer[8*i:], count)
			}
			_, err := w.Write(buffer)
			return err
		})
	})
}

// restore loads the snapshot if it is of this pass, and reports whether it was.
func (p *pass) restore(ctx context.Context, store *checkpoint.Store) (bool, error) {
	var allocateErr error
	_, err := store.Load(snapshotRecord, func(r io.Reader) error {
		var h snapshotHeader
		if err := binary.Read(r, binary.LittleEndian, &h); err != nil || h.Moduli != p.header().Moduli {
			return err
		}
		if h.Next < 1 || h.Next >= int64(len(p.steps)) || h.Scale.Exponent < 0 || h.Scale.Exponent > 2*h.Next {
			return errors.New("header out of range")
		}
		p.next, p.scale = int(h.Next), h.Scale
		if allocateErr = p.allocate(); allocateErr != nil {
			return nil //nolint:nilerr // no fault of the file; returned below
		}
		return p.eachChunk(ctx, func(counts []uint64, buffer []byte) error {
			_, err := io.ReadFull(r, buffer)
			for i := range counts {
				counts[i] = binary.LittleEndian.Uint64(buffer[8*i:])
			}
			return err
		})
	})
	return p.next > 0, errors.Join(err, allocateErr)
}
