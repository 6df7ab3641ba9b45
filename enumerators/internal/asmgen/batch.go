package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The vectors of batch.geometry, in order.
const (
	colsVector = iota
	notFirstVector
	notLastVector
	innerVector
	goalVector
	onesVector
)

// boards is four boards in a register, or a constant in memory.
type boards = Op

func apply(instruction func(...Op), second, first boards) boards {
	result := YMM()
	instruction(second, first, result)
	return result
}

func binary(instruction func(a, b, c Op)) func(first, second boards) boards {
	return func(first, second boards) boards {
		return apply(func(ops ...Op) { instruction(ops[0], ops[1], ops[2]) }, second, first)
	}
}

var (
	and   = binary(VPAND)
	or    = binary(VPOR)
	xor   = binary(VPXOR)
	nand  = binary(VPANDN) // ^first & second
	add   = binary(func(a, b, c Op) { VPADDQ(a, b, c) })
	equal = binary(func(a, b, c Op) { VPCMPEQQ(a, b, c) })
	up    = binary(func(a, b, c Op) { VPSLLVQ(a, b, c) })
	down  = binary(func(a, b, c Op) { VPSRLVQ(a, b, c) })
)

func downOne(b boards) boards { return apply(VPSRLQ, U8(1), b) }

// A batchKernel holds the constants that the rules use.
type batchKernel struct {
	geometry   reg.Register
	cols, zero boards
}

func (k batchKernel) constant(index int) boards { return Mem{Base: k.geometry, Disp: 32 * index} }

// around marks the cells whose neighbour to the east, south, west or north is in b.
func (k batchKernel) around(b boards) (east, south, west, north boards) {
	return and(downOne(b), k.constant(notLastVector)), down(b, k.cols), and(add(b, b), k.constant(notFirstVector)), up(b, k.cols)
}

func (k batchKernel) withoutLowest(b boards) boards { return and(b, add(b, k.constant(onesVector))) }

func atLeastTwo(a, b, c, d boards) boards {
	return or(or(and(a, b), and(c, d)), and(or(a, b), or(c, d)))
}

// splitMoves is the rule of batch.splitPortable.
func (k batchKernel) splitMoves(before, head, _ boards) boards {
	across := and(and(downOne(before), add(before, before)), k.constant(innerVector))
	along := and(down(before, k.cols), up(before, k.cols))
	east, south, west, north := k.around(head)
	sideways, upright := nand(nand(across, along), or(east, west)), nand(nand(along, across), or(south, north))
	return and(or(sideways, upright), before)
}

// lookaheadMoves is the rule of batch.lookaheadPortable.
func (k batchKernel) lookaheadMoves(_, head, free boards) boards {
	east, south, west, north := k.around(free)
	dead := nand(atLeastTwo(east, south, west, north), free)
	pairs := and(free, east)
	squares := and(pairs, down(pairs, k.cols))
	below := up(squares, k.cols)
	cuts := atLeastTwo(nand(squares, east), nand(add(squares, squares), south), nand(add(below, below), west), nand(below, north))
	east, south, west, north = k.around(head)
	moves := nand(cuts, and(or(or(east, west), or(south, north)), free))

	goal := YMM()
	VMOVDQU(k.constant(goalVector), goal)
	moves = nand(equal(and(free, goal), k.zero), moves)
	stranded, others := nand(goal, dead), k.withoutLowest(dead)
	anyMove := equal(or(others, stranded), k.zero)
	forced := or(stranded, and(dead, equal(stranded, k.zero)))
	curable := equal(or(k.withoutLowest(others), k.withoutLowest(stranded)), k.zero)
	return and(moves, or(anyMove, and(forced, curable)))
}

func batchKernels() {
	// For each mask of empty lanes: the permutation that packs the others, and their size in bytes.
	packing := GLOBL("packing", RODATA|NOPTR)
	for empty := range 16 {
		var order []int
		for lane := range 4 {
			if empty>>lane&1 == 0 {
				order = append(order, lane)
			}
		}
		for i, lane := range append(order, 0, 0, 0, 0)[:4] {
			DATA(64*empty+8*i, U64(uint64(2*lane+1)<<32|uint64(2*lane)))
		}
		for i, word := range []int{8 * len(order), 0, 0, 0} {
			DATA(64*empty+32+8*i, U64(word))
		}
	}
	expand("splitAVX2", packing, batchKernel.splitMoves)
	expand("lookaheadAVX2", packing, batchKernel.lookaheadMoves)
}

// expand mirrors the portable kernels of package batch, four entries at a time. It reads up to
// three entries past the end of the batch, which the caller pads, and writes as far past the stack.
func expand(name string, packing Mem, rule func(k batchKernel, before, head, free boards) boards) {
	TEXT(name, NOSPLIT, "func(geometry *uint64, free, moves []uint64, stackFree, stackMoves *uint64) (children, parents int, tours uint64)")
	Pragma("noescape")
	k := batchKernel{geometry: Load(Param("geometry"), GP64()), cols: YMM(), zero: YMM()}
	frees, moves := Load(Param("free").Base(), GP64()), Load(Param("moves").Base(), GP64())
	stackFrees, stackMoves := Load(Param("stackFree"), GP64()), Load(Param("stackMoves"), GP64())
	end := Load(Param("free").Len(), GP64())
	read, children, parents, table, tours := GP64(), GP64(), GP64(), GP64(), YMM()
	SHLQ(U8(3), end)
	LEAQ(packing, table)
	XORQ(read, read)
	XORQ(children, children)
	XORQ(parents, parents)
	VPXOR(tours, tours, tours)
	VPXOR(k.zero, k.zero, k.zero)
	VMOVDQU(k.constant(colsVector), k.cols)
	push := func(free, untried boards, toFree, toMoves, at reg.Register) {
		empty, order := GP64(), YMM()
		VMOVMSKPD(equal(untried, k.zero), empty.As32())
		SHLQ(U8(6), empty)
		VMOVDQU(Mem{Base: table, Index: empty, Scale: 1}, order)
		VMOVDQU(apply(VPERMD, free, order), Mem{Base: toFree, Index: at, Scale: 1})
		VMOVDQU(apply(VPERMD, untried, order), Mem{Base: toMoves, Index: at, Scale: 1})
		ADDQ(Mem{Base: table, Index: empty, Scale: 1, Disp: 32}, at)
	}

	Label("entries")
	before, untried := YMM(), YMM()
	VMOVDQU(Mem{Base: frees, Index: read, Scale: 1}, before)
	VMOVDQU(Mem{Base: moves, Index: read, Scale: 1}, untried)
	rest := k.withoutLowest(untried)
	head := xor(untried, rest)
	free := xor(before, head)
	push(before, rest, stackFrees, stackMoves, parents)
	VPSUBQ(equal(and(head, k.constant(goalVector)), before), tours, tours)
	push(free, rule(k, before, head, free), frees, moves, children)
	ADDQ(U8(32), read)
	CMPQ(read, end)
	JLT(LabelRef("entries"))

	high, total := XMM(), GP64()
	VEXTRACTI128(U8(1), tours, high)
	VPADDQ(tours.AsX(), high, high)
	VPSHUFD(U8(0xEE), high, tours.AsX())
	VPADDQ(tours.AsX(), high, high)
	VMOVQ(high, total)
	SHRQ(U8(3), children)
	SHRQ(U8(3), parents)
	Store(children, Return("children"))
	Store(parents, Return("parents"))
	Store(total, Return("tours"))
	VZEROUPPER()
	RET()
}
