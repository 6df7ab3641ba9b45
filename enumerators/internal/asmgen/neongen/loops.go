package main

import "fmt"

// The general registers that do not hold counts.
const (
	first, second = "R0", "R1" // the blocks
	table, end    = "R2", "R3"
	moduli, tops  = "R4", "R4" // no kernel has both
	degree, left  = "R5", "R6"
	sources       = "R7"
	// Ranks from the table, which become addresses.
	inFirst, inSecond, source, nextSource = "R8", "R9", "R10", "R11"
)

// turn takes as much of the blocks as it can in each kind of number, the widest first.
func (f *file) turn(numbers ...number) {
	f.emit("MOVD a_len+8(FP), %s", left)
	for _, n := range numbers {
		loop, done := fmt.Sprint("words", n.words()), fmt.Sprint("done", n.words())
		n.prepare()
		f.emit("SUBS $%d, %s", n.words(), left)
		f.emit("BLT %s", done)
		f.label(loop)
		n.load("("+first+")", old)
		n.load("("+second+")", sum)
		n.add(old, sum)
		n.watch(sum)
		n.store(sum, "("+first+")")
		n.store(old, "("+second+")")
		f.emit("ADD $%d, %s", 8*n.words(), first)
		f.emit("ADD $%d, %s", 8*n.words(), second)
		f.emit("SUBS $%d, %s", n.words(), left)
		f.emit("BGE %s", loop)
		f.label(done)
		f.emit("ADD $%d, %s", n.words(), left)
	}
}

// address is that of a count of a block. It may overwrite the rank.
func (f *file) address(n number, block, rank string) string {
	switch n.words() {
	case 1:
		return fmt.Sprintf("(%s)(%s<<3)", block, rank)
	case 3:
		f.emit("ADD %s<<1, %[1]s", rank)
		f.emit("ADD %s<<3, %s, %[1]s", rank, block)
	default:
		f.emit("ADD %s<<%d, %s, %[1]s", rank, 3+n.words()/2, block)
	}
	return "(" + rank + ")"
}

// addInto adds a slot to the count at an address.
func addInto(n number, s slot, address string) {
	n.load(address, operand)
	n.add(s, operand)
	n.watch(operand)
	n.store(operand, address)
}

func (f *file) move(n number) {
	n.prepare()
	f.emit("B test")
	f.label("pair")
	f.emit("LDPW.P 8(%s), (%s, %s)", table, inSecond, inFirst)
	n.load(f.address(n, second, inSecond), old)
	addInto(n, old, f.address(n, first, inFirst))
	f.label("test")
	f.emit("CMP %s, %s", end, table)
	f.emit("BLO pair")
}

// unrolledDegrees is the degree up to which join has a loop of its own, with no inner branch.
const unrolledDegrees = 6

// join works through the runs of a join table.
func (f *file) join(n number) {
	n.prepare()
	f.label("run")
	f.emit("CMP %s, %s", end, table)
	f.emit("BHS done")
	f.emit("LDPW.P 8(%s), (%s, %s)", table, degree, left)
	for d := 1; d <= unrolledDegrees; d++ {
		f.emit("CMP $%d, %s", d, degree)
		f.emit("BEQ degree%d", d)
	}
	f.joinRun(n, "any_degree", func() { f.sumAny(n) })
	for d := 1; d <= unrolledDegrees; d++ {
		f.joinRun(n, fmt.Sprint("degree", d), func() { f.sumUnrolled(n, d) })
	}
	f.label("done")
}

// joinRun is the loop over the entries of a run. sumSources also moves the table on to the next entry.
func (f *file) joinRun(n number, label string, sumSources func()) {
	f.label(label)
	f.emit("LDPW (%s), (%s, %s)", table, inFirst, inSecond)
	sumSources()
	short := f.address(n, first, inFirst)
	n.load(short, old)
	n.watch(sum)
	n.store(sum, short)
	addInto(n, old, f.address(n, second, inSecond))
	f.emit("SUB $1, %s", left)
	f.emit("CBNZ %s, %s", left, label)
	f.emit("B run")
}

func (f *file) sumAny(n number) {
	n.zero(sum)
	f.emit("ADD $8, %s", table)
	f.emit("MOVD %s, %s", degree, sources)
	f.emit("CBZ %s, summed", sources)
	f.label("source")
	f.emit("MOVWU.P 4(%s), %s", table, source)
	n.load(f.address(n, second, source), operand)
	n.add(operand, sum)
	f.emit("SUB $1, %s", sources)
	f.emit("CBNZ %s, source", sources)
	f.label("summed")
}

func (f *file) sumUnrolled(n number, d int) {
	for i := range d {
		rank, offset := source, 4*(2+i)
		switch {
		case i%2 == 1:
			rank = nextSource
		case i+1 < d:
			f.emit("LDPW %d(%s), (%s, %s)", offset, table, source, nextSource)
		default:
			f.emit("MOVWU %d(%s), %s", offset, table, source)
		}
		if i == 0 {
			n.load(f.address(n, second, rank), sum)
			continue
		}
		n.load(f.address(n, second, rank), operand)
		n.add(operand, sum)
	}
	f.emit("ADD $%d, %s", 4*(2+d), table)
}
