package transfer

import (
	"cmp"
	"context"
	"slices"

	"github.com/tourbench/tourbench/internal/memory"
)

// A listing is a Matrix with all the states that can be reached, whether or not a tour can be finished from them.
type listing struct{ head, column, tail []*draft }

// A draft is a stage while its states are being found.
type draft struct {
	// set is freed once no more states can come, and all have been expanded.
	set stateSet
	// ends has, for each state that has been expanded, where its successors end in targets.
	ends, targets buffer[uint32]
	next          *draft
	isAlive       []bool
}

func (d *draft) expanded() int { return len(d.ends.items) }

func newListing(head, column, tail int) *listing {
	chain := make([]*draft, head+column+tail)
	for i := range slices.Backward(chain) {
		chain[i] = new(draft)
		if i+1 < len(chain) {
			chain[i].next = chain[i+1]
		}
	}
	l := &listing{chain[:head], chain[head : head+column], chain[head+column:]}
	l.column[column-1].next = l.column[0]
	return l
}

func (l *listing) free() {
	for _, d := range slices.Concat(l.head, l.column, l.tail) {
		d.free()
	}
}

func (d *draft) free() {
	d.set.free()
	d.ends.free()
	d.targets.free()
}

func (l *listing) list(ctx context.Context, steps []step, account *memory.Account) error {
	var numbers buffer[uint32]
	defer numbers.free()
	if err := l.head[0].set.addAll([]state{{}}, &numbers); err != nil {
		return err
	}
	expandAll := func(drafts []*draft, steps []step, isLastTime bool) error {
		for i, d := range drafts {
			if err := d.expand(ctx, &steps[i], account); err != nil {
				return err
			}
			if isLastTime {
				d.set.free()
			}
		}
		return nil
	}
	if err := expandAll(l.head, steps, true); err != nil {
		return err
	}
	steps = steps[len(l.head):]
	for first := l.column[0]; first.expanded() < first.set.len(); {
		if err := expandAll(l.column, steps, false); err != nil {
			return err
		}
	}
	l.tail[0].set, l.column[0].set = l.column[0].set, stateSet{}
	for _, d := range l.column {
		d.set.free()
	}
	return expandAll(l.tail[:len(l.tail)-1], steps[len(l.column):], true)
}

// expand finds the successors of the states that have none yet.
func (d *draft) expand(ctx context.Context, st *step, account *memory.Account) error {
	const batch, bytesEach = 1 << 7, 60 // with its moves and its counts
	var next []state
	for d.expanded() < d.set.len() {
		waiting := d.set.all.items[d.expanded():]
		waiting = waiting[:min(batch, len(waiting))]
		if err := cmp.Or(ctx.Err(), account.Take(uint64(len(waiting)*bytesEach)), d.ends.reserve(len(waiting))); err != nil {
			return err
		}
		next = next[:0]
		for _, each := range waiting {
			next = st.successors(each, next)
			d.ends.items = append(d.ends.items, uint32(len(d.targets.items)+len(next)))
		}
		if err := d.next.set.addAll(next, &d.targets); err != nil {
			return err
		}
	}
	return nil
}

// moves yields each state with its successors.
func (d *draft) moves(yield func(int, []uint32) bool) {
	var first uint32
	for index, end := range d.ends.items {
		if !yield(index, d.targets.items[first:end]) {
			return
		}
		first = end
	}
}

// revive marks the states that have a living successor, and reports whether any is new.
func (d *draft) revive() (changed bool) {
	isAlive := func(target uint32) bool { return d.next.isAlive[target] }
	for index, successors := range d.moves {
		if !d.isAlive[index] && slices.ContainsFunc(successors, isAlive) {
			d.isAlive[index], changed = true, true
		}
	}
	return changed
}

// trimmed drops the states from which no tour can be finished, and numbers the rest anew.
func (l *listing) trimmed() *Matrix {
	for _, d := range slices.Concat(l.head, l.column, l.tail) {
		d.isAlive = make([]bool, d.expanded())
	}
	last, end := l.tail[len(l.tail)-1], &stage{firsts: []uint32{0}}
	for _, s := range last.set.all.items {
		last.isAlive = append(last.isAlive, s == finished)
		if s == finished {
			end.firsts = append(end.firsts, 0)
		}
	}
	reviveAll := func(drafts []*draft) (firstChanged bool) {
		for _, d := range slices.Backward(drafts) {
			firstChanged = d.revive()
		}
		return firstChanged
	}
	tail := l.tail[:len(l.tail)-1]
	reviveAll(tail)
	l.column[0].isAlive = l.tail[0].isAlive // one slice, since they are the same states
	for changed := true; changed; {
		changed = reviveAll(l.column)
	}
	reviveAll(l.head)
	l.head[0].isAlive[0] = true
	var numbers []uint32
	keepAll := func(drafts []*draft) (stages []*stage) {
		for _, d := range drafts {
			numbers = d.next.renumber(numbers[:0])
			stages = append(stages, d.keep(numbers))
		}
		return stages
	}
	return &Matrix{tail: append(keepAll(tail), end), head: keepAll(l.head), column: keepAll(l.column)}
}

// renumber appends, for each state, the number of living ones before it.
func (d *draft) renumber(numbers []uint32) []uint32 {
	numbers = slices.Grow(numbers, len(d.isAlive))
	var living uint32
	for _, isAlive := range d.isAlive {
		numbers = append(numbers, living)
		if isAlive {
			living++
		}
	}
	return numbers
}

// keep returns the living states and their moves, given the next draft's new numbers. It frees this one.
func (d *draft) keep(numbers []uint32) *stage {
	defer d.free()
	ends, targets := d.ends.items[:0], d.targets.items[:0] // in place, since the writing lags the reading
	for index, successors := range d.moves {
		if !d.isAlive[index] {
			continue
		}
		for _, target := range successors {
			if d.next.isAlive[target] {
				targets = append(targets, numbers[target])
			}
		}
		ends = append(ends, uint32(len(targets)))
	}
	return &stage{firsts: slices.Concat([]uint32{0}, ends), targets: append([]uint32(nil), targets...)}
}
