package sweep

import (
	"context"
	"maps"
	"math/big"

	"golang.org/x/sync/errgroup"

	"github.com/tourbench/tourbench/enumerators/internal/checkpoint"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/primes"
	"github.com/tourbench/tourbench/internal/memory"
)

// A Job says how to run a sweep. The zero Job is one thread with all the memory there is.
type Job struct {
	Threads       int
	Memory        uint64
	Spare         bool // one more modulus than the count needs
	Shard, Shards int  // only the moduli whose index is Shard modulo Shards
	Store         *checkpoint.Store
	Progress      func(done float64)
}

// An Outcome is what a sweep learned of a count.
type Outcome struct {
	Bounds   Interval
	Moduli   []uint64 // those of this shard
	Residues []uint64
	Updates  uint64
}

// Count sweeps g. Reconstruct gives the count from the residues of all shards.
func Count(ctx context.Context, g grid.Grid, job Job) (Outcome, error) {
	if !g.Balanced() {
		return Outcome{Bounds: Interval{new(big.Int), new(big.Int)}}, nil
	}
	if g.Free() == 1 {
		return Outcome{Bounds: Interval{big.NewInt(1), big.NewInt(1)}}, nil
	}
	r, err := newRunner(ctx, newPlan(g), job)
	if err != nil {
		return Outcome{}, err
	}
	done := finishedPasses{Residues: map[uint64]uint64{}}
	bounds, err := r.bound(ctx, &done)
	if err != nil {
		return Outcome{}, err
	}
	needed := bounds.Moduli()
	if job.Spare {
		needed++
	}
	out := Outcome{Bounds: bounds}
	var pending []uint64
	for i, m := range Primes(needed) {
		if i%max(1, job.Shards) != job.Shard {
			continue
		}
		out.Moduli = append(out.Moduli, m)
		if _, ok := done.Residues[m]; !ok {
			pending = append(pending, m)
		}
	}
	err = r.residues(ctx, pending, func(residues map[uint64][]uint64) {
		for m, readings := range residues {
			done.Residues[m] = readings[0]
		}
		if !r.small() || job.Store.Due(0) {
			r.saveFinished(done)
		}
	})
	checkpoint.SaveJSON(job.Store, passesRecord, done)
	if err != nil {
		return Outcome{}, err
	}
	for _, m := range out.Moduli {
		out.Residues = append(out.Residues, done.Residues[m])
	}
	out.Updates = uint64(r.plan.updates) * uint64(1+len(out.Moduli))
	return out, nil
}

// Strip returns the Greek-key counts of the boards width x 1 to width x length, from one sweep.
func Strip(ctx context.Context, width, length int, job Job) ([]*big.Int, error) {
	p := newStripPlan(width, length)
	if err := memory.Check(float64(length)*float64(len(p.steps))*bitsPerCell/8*2+p.bytes(1), job.Memory); err != nil {
		return nil, err
	}
	r, err := newRunner(ctx, p, job)
	if err != nil {
		return nil, err
	}
	readings, err := r.pass(ctx, nil)
	if err != nil {
		return nil, err
	}
	bounds, needed := make([]Interval, length), 0
	for i, reading := range readings {
		bounds[i] = p.interval(reading)
		needed = max(needed, bounds[i].Moduli())
	}
	moduli, residues := Primes(needed), map[uint64][]uint64{}
	if err := r.residues(ctx, moduli, func(more map[uint64][]uint64) { maps.Copy(residues, more) }); err != nil {
		return nil, err
	}
	basis, counts := primes.NewBasis(moduli), make([]*big.Int, length)
	var group errgroup.Group
	group.SetLimit(r.threads)
	for i := range counts {
		group.Go(func() (err error) {
			if err := ctx.Err(); err != nil {
				return err
			}
			own := make([]uint64, min(bounds[i].Moduli()+1, needed))
			for j := range own {
				own[j] = residues[moduli[j]][i]
			}
			counts[i], err = reconstruct(basis, bounds[i], own)
			return err
		})
	}
	err = group.Wait()
	if width == 1 {
		counts[0] = big.NewInt(1) // a single cell has no edge to read off
	}
	return counts, err
}

// StripStates bounds the size of the transfer matrix of Strip: the states that can be in use
// between two rows. If the width is even, each row is the mirror image of the last. If it is odd,
// the colours alternate, and the matrix needs the states of two rows.
func StripStates(width int) int {
	p, total := newStripPlan(width, 4), 1.0 // one more for the single cell, which no state counts
	for rows := range 1 + width%2 {
		entered := (rows + 1) * width
		for _, s := range p.shapesBefore(entered) {
			total += s.slabSize(width, vertexColour(entered-1), 0) + s.slabSize(width, vertexColour(entered-1), 1)
		}
	}
	return int(total)
}

// Size returns the most counts that a sweep of g holds at once, and the updates in one pass.
func Size(g grid.Grid) (counts, updates float64) {
	p := newPlan(g)
	return p.peak, p.updates
}
