package main

import (
	"math"
	"slices"
)

// An allocator gives registers to the values of a loop body, in order. When it runs out, the value that is
// needed last goes to the stack frame. Constants are pinned to registers as far as that spills nothing.
type allocator struct {
	*target
	program []*value
	at      int // the value being made

	holds   []*value // by vector register
	masks   [7]*value
	pinned  []*value
	slots   []*value // in the stack frame
	reloads int
	lines   []string
}

// allocate returns the allocation with the fewest loads.
func allocate(t *target, needed []*value) (best *allocator) {
	var constants, program []*value
	for _, v := range needed {
		if v.op == constant {
			constants = append(constants, v)
		} else {
			program = append(program, v)
		}
	}
	uses := func(c *value) (n int) {
		for _, v := range program {
			if slices.Contains(v.inputs(), c) {
				n++
			}
		}
		return n
	}
	slices.SortStableFunc(constants, func(a, b *value) int { return uses(b) - uses(a) })
	const leastFree = 8 // for a push of four columns
	for pins := range min(len(constants), t.registers-leastFree) + 1 {
		a := &allocator{target: t, program: program, holds: make([]*value, t.registers), pinned: constants[:pins]}
		copy(a.holds, a.pinned)
		for a.at = range program {
			a.make(program[a.at])
		}
		if best == nil || a.reloads+len(a.slots) < best.reloads+len(best.slots) {
			best = a
		}
	}
	return best
}

const never = math.MaxInt

// nextUse is the first place from the given one at which v is read.
func (a *allocator) nextUse(v *value, from int) int {
	if slices.Contains(a.pinned, v) {
		return from
	}
	for i := from; v != nil && i < len(a.program); i++ {
		if slices.Contains(a.program[i].inputs(), v) {
			return i
		}
	}
	return never
}

// claim returns a register whose value is not read from the given place on, spilling one if it must.
func (a *allocator) claim(from int, avoid []int) int {
	best := -1
	for r := len(a.pinned); r < len(a.holds); r++ {
		if !slices.Contains(avoid, r) && (best < 0 || a.nextUse(a.holds[r], from) > a.nextUse(a.holds[best], from)) {
			best = r
		}
	}
	old := a.holds[best]
	if a.nextUse(old, from) != never && old.op != constant && !slices.Contains(a.slots, old) {
		a.lines = append(a.lines, a.spill(best, len(a.slots)))
		a.slots = append(a.slots, old)
	}
	a.holds[best] = nil
	return best
}

// fetch returns the register of an input, and loads it if it has none.
func (a *allocator) fetch(v *value, avoid []int) int {
	if v.isMask() {
		return 1 + slices.Index(a.masks[:], v)
	}
	if r := slices.Index(a.holds, v); r >= 0 {
		return r
	}
	r := a.claim(a.at, avoid)
	a.holds[r] = v
	a.reloads++
	if v.op == constant {
		a.lines = append(a.lines, a.loadConstant(v, r))
	} else {
		a.lines = append(a.lines, a.reload(slices.Index(a.slots, v), r))
	}
	return r
}

func (a *allocator) make(v *value) {
	isLastUse := func(input *value) bool { return a.nextUse(input, a.at+1) == never }
	if last := slices.IndexFunc(v.fused, isLastUse); last > 0 { // the first input is overwritten
		v.fused[0], v.fused[last] = v.fused[last], v.fused[0]
	}
	in := instruction{value: v}
	var busy []int
	for _, input := range v.inputs() {
		r := a.fetch(input, busy)
		in.from = append(in.from, r)
		if !input.isMask() {
			busy = append(busy, r)
		}
	}
	overwritesInput := v.fused != nil || v.op == maskedAnd
	switch {
	case v.op == tally:
	case v.op == push:
		in.to = a.claim(a.at, busy)
		in.scratch = a.claim(a.at, append(busy, in.to))
	case v.isMask():
		free := slices.IndexFunc(a.masks[:], func(mask *value) bool { return a.nextUse(mask, a.at) == never })
		a.masks[free], in.to = v, 1+free
	case overwritesInput && isLastUse(v.inputs()[0]):
		in.to = in.from[0]
	case overwritesInput:
		in.to = a.claim(a.at, busy)
	default:
		in.to = a.claim(a.at+1, nil)
	}
	if !v.isMask() && !v.isEffect() {
		a.holds[in.to] = v
	}
	a.lines = append(a.lines, a.write(in)...)
}
