package sweep

import (
	"context"
	"maps"
	"math/big"

	"golang.org/x/sync/errgroup"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/primes"
	"github.com/tourbench/tourbench/internal/memory"
)

// An Ending says which tours of a strip are counted. The sweep's rows lie across the strip.
type Ending int

// The endings.
const (
	FromCorner Ending = iota // to anywhere
	Closed
	Near     // between the two corners of the first row
	Far      // between opposite corners
	Anywhere // from anywhere to anywhere, each once
)

// stripPlans returns sweeps that read off a count after every row. If there are two, they take the lengths in turn.
func stripPlans(ending Ending, width, length int) []*plan {
	newPlan := func(terminals ...int) *plan {
		p := snake(grid.Rectangle(length, width))
		for _, i := range terminals {
			p.steps[i].kind = terminal
		}
		for i := width - 1; i < len(p.steps); i += width {
			p.steps[i].finish = true
		}
		p.closed, p.endsAtFinish = ending == Closed, ending == FromCorner || ending == Far
		return p
	}
	plans := []*plan{newPlan()}
	switch ending {
	case FromCorner: // The snake ends at a corner, and is itself a tour from there, so every free end has the first cell's colour.
		plans[0].allowEnds(1)
	case Near:
		plans = []*plan{newPlan(0, width-1)}
	case Far: // The snake ends on each side in turn, so the start must be on each.
		plans = []*plan{newPlan(0), newPlan(width - 1)}
	case Anywhere:
		plans[0].allowEnds(1, -1)
		if width%2 == 1 {
			plans[0].allowEnds(1, 1)
		}
	case Closed:
	}
	for _, p := range plans {
		p.measure()
	}
	return plans
}

// CountBits estimates the size of the count of a rectangle. The two outermost columns add little.
func CountBits(width, length int) float64 {
	return bitsPerCell * float64(max(0, width-2)) * float64(length)
}

// Strip returns the counts of the boards width x 1 to width x length, for the cost of a sweep or two.
// The first is 0 if that board is a single cell, which has no edge to read off.
func Strip(ctx context.Context, ending Ending, width, length int, job Job) ([]*big.Int, error) {
	const bytesEach = 256 // besides its digits, which are held as residues, as bounds and as the count
	plans := stripPlans(ending, width, length)
	held := float64(length) * (bytesEach + 2.5*CountBits(width, length)/8)
	if err := memory.Check(held+plans[0].bytes(1), job.Memory); err != nil {
		return nil, err
	}
	counts := make([]*big.Int, length)
	for turn, p := range plans {
		own, err := readOff(ctx, p, job)
		if err != nil {
			return nil, err
		}
		for i := turn; i < length; i += len(plans) {
			counts[i] = own[i]
			if ending == Near && width == 1 { // the two ends are one cell
				counts[i] = new(big.Int)
			}
		}
	}
	return counts, nil
}

// readOff returns the exact count at each finish of a plan.
func readOff(ctx context.Context, p *plan, job Job) ([]*big.Int, error) {
	r, err := newRunner(ctx, p, job)
	if err != nil {
		return nil, err
	}
	readings, err := r.pass(ctx, nil)
	if err != nil {
		return nil, err
	}
	bounds, needed := make([]Interval, len(readings)), 0
	for i, reading := range readings {
		bounds[i] = p.interval(reading)
		needed = max(needed, bounds[i].Moduli())
	}
	moduli, residues := Primes(needed), map[uint64][]uint64{}
	if err := r.residues(ctx, moduli, func(more map[uint64][]uint64) { maps.Copy(residues, more) }); err != nil {
		return nil, err
	}
	basis, counts := primes.NewBasis(moduli), make([]*big.Int, len(readings))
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
	return counts, err
}

// StripStates bounds the size of the transfer matrix of Strip: the states that can be in use
// between two rows. If the width is even, each row is the mirror image of the last. If it is odd,
// the colours alternate, and the matrix needs the states of two rows. So do those of Far, which has no mirror image.
func StripStates(ending Ending, width int) int {
	total, phases := 1.0, 1+width%2 // one more for the first board, which no such state counts
	if ending == Far {
		phases = 2
	}
	for _, p := range stripPlans(ending, width, 4) {
		for rows := range phases {
			entered := (rows + 1) * width
			for _, s := range p.shapesBefore(entered) {
				total += p.slabSize(s, vertexColour(entered-1), 0) + p.slabSize(s, vertexColour(entered-1), 1)
			}
		}
	}
	return int(total)
}
