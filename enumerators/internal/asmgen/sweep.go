package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A number is a way to hold and add counts in registers.
type number struct {
	register func() reg.Register
	zero     func(r reg.Register)
	move     func(from, to Op)
	add      func(from Op, to reg.Register)
	wide     bool
}

func scalarFloat(reg.Register) number {
	return number{
		register: func() reg.Register { return XMM() },
		zero:     func(r reg.Register) { VXORPD(r, r, r) },
		move:     func(from, to Op) { VMOVSD(from, to) },
		add:      func(from Op, to reg.Register) { VADDSD(from, to, to) },
	}
}

func vectorFloat(reg.Register) number {
	n := vector()
	n.add = func(from Op, to reg.Register) { VADDPD(from, to, to) }
	return n
}

func scalarResidue(moduli reg.Register) number {
	modulus := GP64()
	MOVQ(Mem{Base: moduli}, modulus)
	return number{
		register: func() reg.Register { return GP64() },
		zero:     func(r reg.Register) { XORQ(r, r) },
		move:     func(from, to Op) { MOVQ(from, to) },
		add: func(from Op, to reg.Register) {
			reduced := GP64()
			ADDQ(from, to)
			MOVQ(to, reduced)
			SUBQ(modulus, reduced)
			CMOVQCC(reduced, to)
		},
	}
}

func vectorResidue(moduli reg.Register) number {
	modulus := YMM()
	VMOVDQU(Mem{Base: moduli}, modulus)
	n := vector()
	n.add = func(from Op, to reg.Register) {
		reduced := YMM()
		VPADDQ(from, to, to)
		VPSUBQ(modulus, to, reduced)
		VBLENDVPD(reduced, to, reduced, to) // the moduli are below 2^63, so the sign is the borrow
	}
	return n
}

func vector() number {
	return number{
		register: func() reg.Register { return YMM() },
		zero:     func(r reg.Register) { VPXOR(r, r, r) },
		move:     func(from, to Op) { VMOVDQU(from, to) },
		wide:     true,
	}
}

// count addresses the count in block whose rank is stored at entry.
func (n number) count(block reg.Register, entry Mem) Mem {
	rank := GP64()
	MOVL(entry, rank.As32())
	if n.wide {
		SHLQ(U8(2), rank)
	}
	return Mem{Base: block, Index: rank, Scale: 8}
}

func (n number) leave() {
	if n.wide {
		VZEROUPPER()
	}
	RET()
}

type numberMaker func(moduli reg.Register) number

func sweepKernels() {
	limbKernels()
	turn("turnFloat", vectorFloat, scalarFloat)
	turn("turnResidue", vectorResidue, scalarResidue)
	for _, kind := range []struct {
		name string
		make numberMaker
	}{{"Float", scalarFloat}, {"Residue", scalarResidue}, {"Wide", vectorResidue}} {
		join("join"+kind.name, kind.make)
		move("move"+kind.name, kind.make)
	}
}

func turn(name string, vector, scalar numberMaker) {
	TEXT(name, NOSPLIT, "func(a, b []uint64, moduli *uint64)")
	Pragma("noescape")
	a, b := Load(Param("a").Base(), GP64()), Load(Param("b").Base(), GP64())
	left, moduli := Load(Param("a").Len(), GP64()), Load(Param("moduli"), GP64())
	loop := func(label string, n number, words uint8) {
		JMP(LabelRef(label + "_test"))
		Label(label)
		old, sum := n.register(), n.register()
		n.move(Mem{Base: a}, old)
		n.move(Mem{Base: b}, sum)
		n.add(old, sum)
		n.move(sum, Mem{Base: a})
		n.move(old, Mem{Base: b})
		ADDQ(U8(8*words), a)
		ADDQ(U8(8*words), b)
		SUBQ(U8(words), left)
		Label(label + "_test")
		CMPQ(left, U8(words))
		JGE(LabelRef(label))
	}
	loop("vector", vector(moduli), 4)
	loop("tail", scalar(moduli), 1)
	VZEROUPPER()
	RET()
}

// tableKernel starts a function that works through a table, and returns its operands.
func tableKernel(name string, newNumber numberMaker) (n number, a, b, table, end reg.Register) {
	TEXT(name, NOSPLIT, "func(a, b []uint64, table []uint32, moduli *uint64)")
	Pragma("noescape")
	a, b = Load(Param("a").Base(), GP64()), Load(Param("b").Base(), GP64())
	table, end = Load(Param("table").Base(), GP64()), Load(Param("table").Len(), GP64())
	LEAQ(Mem{Base: table, Index: end, Scale: 4}, end)
	return newNumber(Load(Param("moduli"), GP64())), a, b, table, end
}

// unrolledDegrees is the degree up to which join has a loop of its own, with no inner branch.
const unrolledDegrees = 8

// A joiner writes the parts of a join. Each is given the entries of the table that hold its ranks.
type joiner struct {
	zero      func()
	load, add func(source Mem)
	exchange  func(short, cupped Mem)
}

func join(name string, newNumber numberMaker) {
	n, a, b, table, end := tableKernel(name, newNumber)
	sum := n.register()
	joinLoops(table, end, joiner{
		zero: func() { n.zero(sum) },
		load: func(source Mem) { n.move(n.count(b, source), sum) },
		add:  func(source Mem) { n.add(n.count(b, source), sum) },
		exchange: func(shortEntry, cuppedEntry Mem) {
			old, short := n.register(), n.count(a, shortEntry)
			n.move(short, old)
			n.move(sum, short)
			cupped := n.count(b, cuppedEntry)
			n.add(cupped, old)
			n.move(old, cupped)
		},
	})
	n.leave()
}

// joinLoops works through the runs of a join table.
func joinLoops(table, end reg.Register, j joiner) {
	degree, length, source := GP64(), GP64(), GP64()
	entry := func(word int) Mem { return Mem{Base: table, Disp: 4 * word} }
	next := func(label string) {
		DECQ(length)
		JNZ(LabelRef(label))
		JMP(LabelRef("run"))
	}
	label := func(d int) string { return fmt.Sprint("degree", d) }

	Label("run")
	CMPQ(table, end)
	JCC(LabelRef("done"))
	MOVL(entry(0), degree.As32())
	MOVL(entry(1), length.As32())
	ADDQ(U8(8), table)
	for d := 1; d <= unrolledDegrees; d++ {
		CMPQ(degree, U8(d))
		JEQ(LabelRef(label(d)))
	}

	Label("any_degree")
	j.zero()
	XORQ(source, source)
	Label("source")
	CMPQ(source, degree)
	JEQ(LabelRef("summed"))
	j.add(entry(2).Idx(source, 4))
	INCQ(source)
	JMP(LabelRef("source"))
	Label("summed")
	j.exchange(entry(0), entry(1))
	LEAQ(entry(2).Idx(degree, 4), table)
	next("any_degree")

	for d := 1; d <= unrolledDegrees; d++ {
		Label(label(d))
		j.load(entry(2))
		for source := 1; source < d; source++ {
			j.add(entry(2 + source))
		}
		j.exchange(entry(0), entry(1))
		ADDQ(U8(4*(2+d)), table)
		next(label(d))
	}
	Label("done")
}

func move(name string, newNumber numberMaker) {
	n, target, source, table, end := tableKernel(name, newNumber)
	moveLoop(table, end, func(sourceEntry, targetEntry Mem) {
		sum := n.register()
		n.move(n.count(source, sourceEntry), sum)
		to := n.count(target, targetEntry)
		n.add(to, sum)
		n.move(sum, to)
	})
	n.leave()
}

// moveLoop works through a table of pairs.
func moveLoop(table, end reg.Register, add func(source, target Mem)) {
	JMP(LabelRef("test"))
	Label("pair")
	add(Mem{Base: table}, Mem{Base: table, Disp: 4})
	ADDQ(U8(8), table)
	Label("test")
	CMPQ(table, end)
	JCS(LabelRef("pair"))
}
