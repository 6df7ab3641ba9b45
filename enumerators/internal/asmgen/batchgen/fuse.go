package main

import (
	"math/rand/v2"
	"slices"
)

// fuse lets logic on three inputs stand for several steps on two. It makes seeded random changes, and keeps those that
// leave no more instructions than before, which for graphs this small settles on a short program.
func (g *graph) fuse() {
	const tries = 20_000
	logic := slices.DeleteFunc(g.needed(), func(v *value) bool { return !v.isLogic() })
	random, best := rand.New(rand.NewPCG(1, 2)), len(g.needed())
	for range tries {
		v := logic[random.IntN(len(logic))]
		before, choices := v.fused, cuts(v)
		v.fused = choices[random.IntN(len(choices))]
		if len(v.fused) < 3 {
			v.fused = nil
		}
		if length := len(g.needed()); length <= best {
			best = length
		} else {
			v.fused = before
		}
	}
}

// cuts lists the sets of up to three values from which logic alone makes v.
func cuts(v *value) (all [][]*value) {
	if !v.isLogic() {
		return nil
	}
	for _, left := range append(cuts(v.args[0]), v.args[:1]) {
		for _, right := range append(cuts(v.args[1]), v.args[1:]) {
			cut := slices.Clone(left)
			for _, leaf := range right {
				if !slices.Contains(cut, leaf) {
					cut = append(cut, leaf)
				}
			}
			if len(cut) <= 3 {
				all = append(all, cut)
			}
		}
	}
	return all
}

// truthTable has a bit for each setting of the three inputs, of which the first is the most significant.
func truthTable(v *value, inputs []*value) uint8 {
	if at := slices.Index(inputs, v); at >= 0 {
		return [...]uint8{0xF0, 0xCC, 0xAA}[at]
	}
	a, b := truthTable(v.args[0], inputs), truthTable(v.args[1], inputs)
	return map[operation]uint8{and: a & b, or: a | b, xor: a ^ b, andNot: a &^ b}[v.op]
}
