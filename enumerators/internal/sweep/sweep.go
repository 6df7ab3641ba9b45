package sweep

import (
	"context"
	"errors"
	"math/big"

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
	FirstFormat   bool // keep to the course of format 1, as its checkpoints and all shards of tours do
	Store         *checkpoint.Store
	Progress      func(done float64)
}

// A Course is a choice of the states that a sweep keeps. Each is a format of checkpoints.
type Course int

// The courses.
const (
	AllStates Course = iota // format 1
	Border                  // format 2; see border.go
	Corner                  // format 3; see corner.go
)

// CourseOf returns the course that a count of g takes unless Job.FirstFormat is set. The cut must be no wider than MaxWidth.
func CourseOf(g grid.Grid) Course {
	switch {
	case !g.Balanced() || g.Free() <= 1:
		return AllStates
	case hasEndsOnBorder(g.Cropped().Grid):
		return Border
	case newPlan(g, false).reduced:
		return Corner
	}
	return AllStates
}

// An Outcome is what a sweep learned of a count.
type Outcome struct {
	Bounds   Interval
	Moduli   []uint64 // those of this shard
	Residues []uint64 // none if the bounds are the count already
	Updates  uint64   // as planned: each count of each layer, for each cell and each pass
}

func exactly(count *big.Int) Interval { return Interval{count, count} }

// Count sweeps g. Reconstruct gives the count from the residues of all shards.
func Count(ctx context.Context, g grid.Grid, job Job) (Outcome, error) {
	if !g.Balanced() {
		return Outcome{Bounds: exactly(new(big.Int))}, nil
	}
	hasOneCell := !g.Closed && !g.AnyStart && g.Start == g.End
	switch {
	case g.Partial && g.Free() == 1 && (g.Closed || g.AnyStart):
		return Outcome{Bounds: exactly(new(big.Int))}, nil
	case g.Free() == 1 || hasOneCell:
		return Outcome{Bounds: exactly(big.NewInt(1))}, nil
	}
	out, err := newPlan(g, job.FirstFormat).fitted(job).count(ctx, job)
	if err == nil && g.Partial && !g.Closed && !g.AnyStart && g.End == grid.Anywhere {
		out.addOne() // the start by itself
	}
	return out, err
}

func (out *Outcome) addOne() {
	one := big.NewInt(1)
	out.Bounds = Interval{new(big.Int).Add(out.Bounds.Low, one), new(big.Int).Add(out.Bounds.High, one)}
	for i, residue := range out.Residues {
		out.Residues[i] = (residue + 1) % out.Moduli[i]
	}
}

// fitted halves the counts if only that makes them fit. Shards are merged by the primes of whole words.
func (p *plan) fitted(job Job) *plan {
	p.halved = memory.Check(p.bytes(1), job.Memory) != nil && job.Shards <= 1 && p.canBeHalved()
	return p
}

// Fits reports whether a sweep of g fits the memory. Its cut must be no wider than MaxWidth.
func Fits(g grid.Grid, limit uint64) bool {
	return !g.Balanced() || memory.Check(newPlan(g, false).fitted(Job{Memory: limit}).bytes(1), limit) == nil
}

func (p *plan) count(ctx context.Context, job Job) (Outcome, error) {
	r, err := newRunner(ctx, p, job)
	if err != nil {
		return Outcome{}, err
	}
	if r.suitsLimbs() {
		count, err := r.countInLimbs(ctx)
		if !errors.Is(err, errOutgrown) {
			return Outcome{Bounds: exactly(count), Updates: uint64(p.updates)}, err
		}
	}
	out, err := r.countInResidues(ctx)
	if err != nil || !p.halved {
		return out, err
	}
	count, err := reconstruct(primes.NewBasis(out.Moduli), out.Bounds, out.Residues)
	out.Bounds, out.Residues = exactly(count), nil
	return out, err
}

func (r *runner) moduli(bounds Interval) []uint64 {
	switch {
	case r.plan.halved:
		return halfPrimes(bounds, r.job.Spare)
	case r.job.Spare:
		return Primes(bounds.Moduli() + 1)
	}
	return Primes(bounds.Moduli())
}

func (r *runner) countInResidues(ctx context.Context) (Outcome, error) {
	job, done := r.job, finishedPasses{Residues: map[uint64]uint64{}}
	bounds, err := r.bound(ctx, &done)
	if err != nil {
		return Outcome{}, err
	}
	out := Outcome{Bounds: bounds}
	var pending []uint64
	for i, m := range r.moduli(bounds) {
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

// Size returns the most counts that a sweep of g in format 1 holds at once, and the updates in one pass.
func Size(g grid.Grid) (counts, updates float64) {
	p := newPlan(g, true)
	return p.peak, p.updates
}
