package main

import "slices"

// An operation makes one vector of 64-bit words, or has an effect.
type operation int

const (
	load     operation = iota // a column of the batch
	constant                  // a field of batch.constants
	and
	or
	xor
	andNot // the first and not the second
	add
	upBy // by a fixed number of bits
	downBy
	shiftUp // by the second argument
	shiftDown
	equal // all ones, or 0

	// Only for targets with mask registers.
	testAny   // the mask of the lanes in which the two arguments share a bit
	testNone  // and that of the others
	keep      // the first argument under a mask, and 0 elsewhere
	maskedAnd // the first argument, with the second and-ed in under a mask

	push  // writes the other arguments, packed to the lanes that the first selects
	tally // counts the lanes that its argument selects
)

// Where a push writes.
const (
	toStack = iota
	toBatch
)

// A value is a node of the graph.
type value struct {
	op     operation
	args   []*value
	name   string   // of a constant
	number int      // the word of a constant, the column of a load, the bits of a shift, or where a push writes
	vector int      // which of the vectors in flight a load is for
	fused  []*value // if set, the three values from which one instruction makes this one
}

func (v *value) isLogic() bool  { return v.op >= and && v.op <= andNot }
func (v *value) isMask() bool   { return v.op == testAny || v.op == testNone }
func (v *value) isEffect() bool { return v.op == push || v.op == tally }

// inputs are the values that its instruction reads.
func (v *value) inputs() []*value {
	if v.fused != nil {
		return v.fused
	}
	return v.args
}

// A graph is the body of a kernel's loop. Each value comes after its arguments, and is made only once.
type graph struct {
	target *target
	values []*value
}

func (g *graph) add(v value) *value {
	for _, old := range g.values {
		isSame := old.op == v.op && old.name == v.name && old.number == v.number && old.vector == v.vector
		if isSame && slices.Equal(old.args, v.args) {
			return old
		}
	}
	g.values = append(g.values, &v)
	return &v
}

func (g *graph) apply(op operation, args ...*value) *value { return g.add(value{op: op, args: args}) }

func (g *graph) constant(name string, word int) *value {
	return g.add(value{op: constant, name: name, number: word})
}

func (g *graph) shift(op operation, word *value, bits int) *value {
	return g.add(value{op: op, args: []*value{word}, number: bits})
}

func (g *graph) isZero(word *value) *value {
	if word.op == xor {
		return g.apply(equal, word.args...)
	}
	return g.apply(equal, word, g.constant("zero", 0))
}

func (g *graph) test(op operation, word *value) *value {
	if word.op == and {
		return g.apply(op, word.args...)
	}
	return g.apply(op, word, word)
}

// push writes the columns of the lanes in which moves is not 0. Its selector is what the target packs by.
func (g *graph) push(to int, moves *value, columns []*value) {
	selector := moves
	switch {
	case g.target.hasMasks:
		selector = g.apply(testAny, moves, moves)
	case g.target.lanes > 2: // a table packs them, by the lanes that are empty
		selector = g.isZero(moves)
	}
	g.add(value{op: push, number: to, args: append([]*value{selector}, columns...)})
}

// tally counts the lanes in which a word is 0.
func (g *graph) tally(word *value) {
	if g.target.hasMasks {
		g.apply(tally, g.test(testNone, word), g.constant("ones", 0))
	} else {
		g.apply(tally, g.isZero(word))
	}
}

// needed lists, in order, the values on which an effect depends.
func (g *graph) needed() []*value {
	isNeeded := map[*value]bool{}
	for _, v := range slices.Backward(g.values) {
		if v.isEffect() || isNeeded[v] {
			isNeeded[v] = true
			for _, input := range v.inputs() {
				isNeeded[input] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(g.values), func(v *value) bool { return !isNeeded[v] })
}
