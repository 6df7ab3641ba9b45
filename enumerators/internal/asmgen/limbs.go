package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A limbKernel adds whole numbers of n words, as sweep.portableLimbs does.
type limbKernel struct {
	n                int
	a, b, table, end reg.Register
	tops             reg.Register // the bitwise or of the top limbs of the sums
}

func limbKernels() {
	for n := 1; n <= 4; n++ {
		newLimbKernel("turn", n).turn()
		newLimbKernel("join", n).join()
		newLimbKernel("move", n).move()
	}
}

func newLimbKernel(operation string, n int) limbKernel {
	TEXT(fmt.Sprint(operation, "Limbs", n), NOSPLIT, "func(a, b []uint64, table []uint32) (tops uint64)")
	Pragma("noescape")
	k := limbKernel{n: n, a: Load(Param("a").Base(), GP64()), b: Load(Param("b").Base(), GP64()), tops: GP64()}
	XORQ(k.tops, k.tops)
	if operation != "turn" {
		k.table, k.end = Load(Param("table").Base(), GP64()), Load(Param("table").Len(), GP64())
		LEAQ(Mem{Base: k.table, Index: k.end, Scale: 4}, k.end)
	}
	return k
}

func (k limbKernel) leave() {
	Store(k.tops, Return("tops"))
	RET()
}

// count addresses the count in block whose rank is stored at entry.
func (k limbKernel) count(block reg.Register, entry Mem) Mem {
	rank := GP64()
	MOVL(entry, rank.As32())
	switch k.n {
	case 4:
		SHLQ(U8(2), rank)
	case 2, 3:
		LEAQ(Mem{Base: rank, Index: rank, Scale: uint8(k.n - 1)}, rank)
	}
	return Mem{Base: block, Index: rank, Scale: 8}
}

// addLimb adds one limb, with the carry from the one before. Moves between the limbs leave the carry alone.
func addLimb(limb int, from Op, to reg.Register) {
	if limb == 0 {
		ADDQ(from, to)
	} else {
		ADCQ(from, to)
	}
}

// addInto adds the count at source to the one at target. Unless replacement is nil, that takes the source's place.
func (k limbKernel) addInto(target, source Mem, replacement []reg.Register) {
	for limb := range k.n {
		sum := GP64()
		MOVQ(source.Offset(8*limb), sum)
		if replacement != nil {
			MOVQ(replacement[limb], source.Offset(8*limb))
		}
		addLimb(limb, target.Offset(8*limb), sum)
		MOVQ(sum, target.Offset(8*limb))
		if limb == k.n-1 {
			ORQ(sum, k.tops)
		}
	}
}

func (k limbKernel) turn() {
	left := Load(Param("a").Len(), GP64())
	if k.n == 1 { // with no carries, vectors can do it
		tops, high := YMM(), XMM()
		VPXOR(tops, tops, tops)
		k.whileWordsLeft("vector", left, 4, func() {
			old, sum := YMM(), YMM()
			VMOVDQU(Mem{Base: k.a}, old)
			VPADDQ(Mem{Base: k.b}, old, sum)
			VMOVDQU(sum, Mem{Base: k.a})
			VMOVDQU(old, Mem{Base: k.b})
			VPOR(sum, tops, tops)
		})
		VEXTRACTI128(U8(1), tops, high)
		VPOR(tops.AsX(), high, high)
		VPSHUFD(U8(0xEE), high, tops.AsX())
		VPOR(tops.AsX(), high, high)
		VMOVQ(high, k.tops)
		VZEROUPPER()
	}
	k.whileWordsLeft("count", left, uint8(k.n), func() {
		for limb := range k.n {
			old, sum := GP64(), GP64()
			MOVQ(Mem{Base: k.a, Disp: 8 * limb}, old)
			MOVQ(Mem{Base: k.b, Disp: 8 * limb}, sum)
			addLimb(limb, old, sum)
			MOVQ(sum, Mem{Base: k.a, Disp: 8 * limb})
			MOVQ(old, Mem{Base: k.b, Disp: 8 * limb})
			if limb == k.n-1 {
				ORQ(sum, k.tops)
			}
		}
	})
	k.leave()
}

func (k limbKernel) whileWordsLeft(label string, left reg.Register, words uint8, body func()) {
	JMP(LabelRef(label + "_test"))
	Label(label)
	body()
	ADDQ(U8(8*words), k.a)
	ADDQ(U8(8*words), k.b)
	SUBQ(U8(words), left)
	Label(label + "_test")
	CMPQ(left, U8(words))
	JGE(LabelRef(label))
}

func (k limbKernel) join() {
	var sum []reg.Register
	for range k.n {
		sum = append(sum, GP64())
	}
	joinLoops(k.table, k.end, joiner{
		zero: func() {
			for _, limb := range sum {
				XORQ(limb, limb)
			}
		},
		load: func(entry Mem) {
			source := k.count(k.b, entry)
			for limb := range sum {
				MOVQ(source.Offset(8*limb), sum[limb])
			}
		},
		add: func(entry Mem) {
			source := k.count(k.b, entry)
			for limb := range sum {
				addLimb(limb, source.Offset(8*limb), sum[limb])
			}
		},
		exchange: func(short, cupped Mem) {
			ORQ(sum[k.n-1], k.tops)
			k.addInto(k.count(k.b, cupped), k.count(k.a, short), sum)
		},
	})
	k.leave()
}

func (k limbKernel) move() {
	moveLoop(k.table, k.end, func(source, target Mem) { k.addInto(k.count(k.a, target), k.count(k.b, source), nil) })
	k.leave()
}
