package hashsweep

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/checkpoint"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/internal/memory"
)

const snapshotRecord = "snapshot"

// A sweeper holds the table before one cell, and a spare for the table after it.
type sweeper struct {
	view           grid.View
	cells          []cell
	current, spare *table
	account        *memory.Account
	charged        uint64 // for those two
}

// EntryBytes is a cut in a list, and a cut and an index in a map that is half empty.
const EntryBytes = 8 + 36

// charge accounts for two tables as large as the spare one is about to be, and as much again for the garbage that their growth leaves.
func (s *sweeper) charge(more int) error {
	need := 4 * uint64(len(s.spare.cuts)+more) * uint64(EntryBytes+8*s.spare.limbs)
	if need <= s.charged {
		return nil
	}
	need, s.charged = need-s.charged, need
	return s.account.Take(need)
}

// newSweeper chooses the view in which the start and a fixed end come latest, since each adds a
// single plug, and so multiplies the cuts.
func newSweeper(g grid.Grid, limit uint64) *sweeper {
	lateness := func(v grid.View) int { return v.Start + max(v.End, 0) }
	view := slices.MaxFunc(g.Views(), func(a, b grid.View) int { return lateness(a) - lateness(b) })
	s := &sweeper{view: view, cells: cellsOf(view.Grid), spare: &table{}, account: &memory.Account{Limit: limit}}
	s.current = &table{cuts: []cut{0}, counts: []uint64{1}, limbs: 1}
	return s
}

// cross takes the table across cell i. If a count overflows, it starts the cell again with one limb more.
func (s *sweeper) cross(ctx context.Context, i int) error {
	var next []cut
	for limbs, fitted := s.current.limbs, false; !fitted; limbs++ {
		s.spare.reset(limbs)
		fitted = true
		for entry, from := range s.current.cuts {
			const between = 1 << 8 // entries from one look at the context and the memory to the next
			if entry%between == 0 {
				if err := cmp.Or(ctx.Err(), s.charge(min(between, len(s.current.cuts)))); err != nil {
					return err
				}
			}
			next = s.cells[i].successors(from, s.view.Closed, next[:0])
			for _, to := range next {
				fitted = s.spare.add(to, s.current.count(entry)) && fitted
			}
		}
	}
	s.current, s.spare = s.spare, s.current
	return nil
}

// total is the count after the last cell.
func (s *sweeper) total() *big.Int {
	if i := slices.Index(s.current.cuts, 0); i >= 0 {
		return s.current.bigCount(i)
	}
	return new(big.Int)
}

// Began reports whether a checkpoint holds a sweep of this package.
func Began(store *checkpoint.Store) bool { return store.Has(snapshotRecord) }

// Count returns the number of tours, and the updates: the cuts carried past each cell. It stops before it passes a limit of memory.
func Count(ctx context.Context, g grid.Grid, limit uint64, store *checkpoint.Store, progress func(float64)) (*big.Int, uint64, error) {
	if !g.Balanced() {
		return new(big.Int), 0, nil
	}
	if g.Free() == 1 {
		return big.NewInt(1), 0, nil
	}
	s := newSweeper(g, limit)
	var stored snapshotHeader
	found, err := store.Load(snapshotRecord, func(r io.Reader) (err error) {
		stored, err = s.current.read(r, len(s.cells))
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	next, updates := int(stored.Next), stored.Updates
	if found {
		store.Resumed(fmt.Sprintf("the sweep is at cell %d of %d", next, len(s.cells)))
	}
	for next < len(s.cells) {
		updates += uint64(len(s.current.cuts))
		if err := s.cross(ctx, next); err != nil {
			return nil, 0, err
		}
		next++
		if next == len(s.cells) || store.Due(8*uint64(len(s.current.cuts)+len(s.current.counts))) {
			store.Save(snapshotRecord, func(w io.Writer) error { return s.current.write(w, next, updates, ctx.Err) })
		}
		if progress != nil {
			progress(float64(next) / float64(len(s.cells)))
		}
	}
	return s.total(), updates, nil
}
