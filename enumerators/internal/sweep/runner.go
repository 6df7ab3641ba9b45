package sweep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tourbench/tourbench/enumerators/internal/checkpoint"
	"github.com/tourbench/tourbench/internal/memory"
)

// bitsPerCell is about how fast counts grow on large boards. It serves only for estimates.
const bitsPerCell = 0.56

func (p *plan) bitsPerCell() float64 {
	const withEmptyCells = 0.76
	if p.partial {
		return withEmptyCells
	}
	return bitsPerCell
}

// A runner runs the passes of one plan.
type runner struct {
	plan     *plan
	job      Job
	families []family
	threads  int

	mu          sync.Mutex // guards the store, the progress and callbacks
	done, total float64    // in passes
}

func newRunner(ctx context.Context, p *plan, job Job) (*runner, error) {
	if err := memory.Check(p.bytes(1), job.Memory); err != nil {
		return nil, err
	}
	r := &runner{plan: p, job: job, threads: max(1, job.Threads)}
	expected := math.Ceil(max(0, p.bitsPerCell()*float64(len(p.steps))-60) / 63)
	if job.Spare {
		expected++
	}
	r.total = 1 + expected/float64(max(1, job.Shards))
	var err error
	if r.families, err = newFamilies(ctx, p, r.threads); err != nil {
		return nil, err
	}
	if p.reduced {
		p.extraSources = mostSources(r.families)
	}
	if p.halved && !p.canBeHalved() {
		return nil, errors.New("the board is too long for floats of 32 bits: allow twice the memory")
	}
	return r, nil
}

// small reports whether a stage is too short to share, so that threads had better take whole passes.
func (r *runner) small() bool { return r.plan.peak < 1<<16 }

// bound returns the interval from the checkpoint, or else from a pass in floating point.
func (r *runner) bound(ctx context.Context, done *finishedPasses) (Interval, error) {
	store := r.job.Store
	found, err := checkpoint.LoadJSON(store, passesRecord, done)
	if err != nil {
		return Interval{}, err
	}
	if found {
		low, lowOK := new(big.Int).SetString(done.Low, 10)
		high, highOK := new(big.Int).SetString(done.High, 10)
		if !lowOK || !highOK || done.Residues == nil || low.Sign() < 0 || low.Cmp(high) > 0 {
			return Interval{}, store.Damaged(passesRecord)
		}
		store.Resumed(fmt.Sprintf("%d of the passes are done", 1+len(done.Residues)))
		return Interval{low, high}, nil
	}
	readings, err := r.pass(ctx, nil)
	if err != nil {
		return Interval{}, err
	}
	if math.IsInf(r.plan.float(readings[0]), 0) {
		return Interval{}, errors.New("the count overflows floats of 32 bits: allow twice the memory")
	}
	bounds := r.plan.interval(readings[0])
	*done = finishedPasses{bounds.Low.String(), bounds.High.String(), map[uint64]uint64{}}
	r.saveFinished(*done)
	return bounds, nil
}

// saveFinished records the end of a pass, after which its snapshot is only in the way.
func (r *runner) saveFinished(done finishedPasses) {
	if checkpoint.SaveJSON(r.job.Store, passesRecord, done) {
		r.job.Store.Remove(snapshotRecord)
	}
}

// schedule groups the moduli into passes, and says how many passes may run at once. A wide pass
// takes about twice the time of a narrow one and four times the memory, so it is used where it
// saves time and has room.
func (r *runner) schedule(moduli []uint64) (passes [][]uint64, workers int) {
	workers, worthwhile := 1, 3
	if r.small() {
		worthwhile = 2
		if memory.Check(r.plan.bytes(wideLanes*r.threads), r.job.Memory) == nil {
			workers = r.threads
		}
	}
	wide := vectorKernels && !r.plan.halved && r.hasRoomFor(wideLanes)
	for len(moduli) > 0 {
		lanes := 1
		if wide && len(moduli) >= worthwhile {
			lanes = min(wideLanes, len(moduli))
		}
		passes, moduli = append(passes, moduli[:lanes]), moduli[lanes:]
	}
	return passes, workers
}

// hasRoomFor reports whether a pass with so many words a count fits the limit, and leaves half of the machine's memory alone.
func (r *runner) hasRoomFor(lanes int) bool {
	need := r.plan.bytes(lanes)
	return memory.Check(need, r.job.Memory) == nil && memory.Check(2*need, 0) == nil
}

// residues sweeps modulo each of moduli, and after each pass reports its readings by modulus.
func (r *runner) residues(ctx context.Context, moduli []uint64, report func(map[uint64][]uint64)) error {
	r.total = r.done + float64(len(moduli))
	passes, workers := r.schedule(moduli)
	sweepModulo := func(ctx context.Context, batch []uint64) error {
		readings, err := r.pass(ctx, batch)
		if err != nil {
			return err
		}
		residues := map[uint64][]uint64{}
		for lane, m := range batch {
			for _, reading := range readings {
				residues[m] = append(residues[m], reading.Lanes[lane])
			}
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		report(residues)
		return nil
	}
	if workers == 1 { // the caller's own context then sees every poll
		for _, batch := range passes {
			if err := sweepModulo(ctx, batch); err != nil {
				return err
			}
		}
		return nil
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for _, batch := range passes {
		group.Go(func() error { return sweepModulo(ctx, batch) })
	}
	return group.Wait()
}

func (r *runner) pass(ctx context.Context, moduli []uint64) ([]reading, error) {
	if r.plan.halved {
		return r.run(ctx, &pass{arithmetic: halfArithmetic(moduli), moduli: moduli})
	}
	return r.run(ctx, &pass{arithmetic: newArithmetic(moduli), moduli: moduli})
}

func (r *runner) run(ctx context.Context, p *pass) ([]reading, error) {
	p.plan, p.families, p.threads = r.plan, r.families, r.threads
	store := r.job.Store
	if r.small() {
		p.threads, store = 1, nil
	}
	defer func() { release(p.layers) }()
	restored, err := p.restore(ctx, store)
	if err != nil {
		return nil, err
	}
	if restored {
		store.Resumed(fmt.Sprintf("a pass is at cell %d of %d", p.next, len(p.steps)))
	} else {
		if err := p.allocate(); err != nil {
			return nil, err
		}
		p.seed()
	}
	reported := p.next
	err = p.run(ctx, func() {
		if store.Due(uint64(r.plan.peak) * 8 * uint64(p.lanes())) {
			p.save(ctx, store)
		}
		if r.job.Progress != nil && (!r.small() || p.next-reported > 256) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.done += float64(max(1, len(p.moduli))*(p.next-reported)) / float64(len(p.steps))
			reported = p.next
			r.job.Progress(min(1, r.done/r.total))
		}
	})
	return p.readings, err
}
