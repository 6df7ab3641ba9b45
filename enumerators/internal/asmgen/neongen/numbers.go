package main

import "fmt"

// A slot is one of the three counts that a kernel holds in registers at a time.
type slot int

const (
	sum slot = iota
	operand
	old
)

// A number is a way to hold and add counts.
type number interface {
	words() int
	prepare()
	zero(s slot)
	load(address string, s slot)
	store(s slot, address string)
	add(from, to slot)
	// watch is told of each sum that is stored.
	watch(s slot)
}

// limbs is a whole number in general registers, from R12 on.
type limbs struct {
	*file
	size int
}

func (limbs) register(s slot, limb int) string {
	return [...][4]string{{"R12", "R13", "R14", "R22"}, {"R15", "R16", "R17", "R23"}, {"R19", "R20", "R21", "R24"}}[s][limb]
}

func (n limbs) words() int   { return n.size }
func (limbs) prepare()       {}
func (n limbs) watch(s slot) { n.emit("ORR %s, %s", n.register(s, n.size-1), tops) }

func (n limbs) zero(s slot) {
	for limb := range n.size {
		n.emit("MOVD ZR, %s", n.register(s, limb))
	}
}

func (n limbs) load(address string, s slot) {
	if n.size == 1 {
		n.emit("MOVD %s, %s", address, n.register(s, 0))
		return
	}
	n.emit("LDP %s, (%s, %s)", address, n.register(s, 0), n.register(s, 1))
	switch n.size {
	case 3:
		n.emit("MOVD 16%s, %s", address, n.register(s, 2))
	case 4:
		n.emit("LDP 16%s, (%s, %s)", address, n.register(s, 2), n.register(s, 3))
	}
}

func (n limbs) store(s slot, address string) {
	if n.size == 1 {
		n.emit("MOVD %s, %s", n.register(s, 0), address)
		return
	}
	n.emit("STP (%s, %s), %s", n.register(s, 0), n.register(s, 1), address)
	switch n.size {
	case 3:
		n.emit("MOVD %s, 16%s", n.register(s, 2), address)
	case 4:
		n.emit("STP (%s, %s), 16%s", n.register(s, 2), n.register(s, 3), address)
	}
}

func (n limbs) add(from, to slot) {
	additions := [...][]string{1: {"ADD"}, 2: {"ADDS", "ADC"}, 3: {"ADDS", "ADCS", "ADC"}, 4: {"ADDS", "ADCS", "ADCS", "ADC"}}
	for limb, name := range additions[n.size] {
		n.emit("%s %s, %s", name, n.register(from, limb), n.register(to, limb))
	}
}

// A residue is one limb, with its modulus in R22.
type residue struct{ limbs }

func (n residue) prepare() { n.emit("MOVD (%s), R22", moduli) }
func (residue) watch(slot) {}

func (n residue) add(from, to slot) {
	n.limbs.add(from, to)
	n.emit("SUBS R22, %s, R23", n.register(to, 0))
	n.emit("CSEL HS, R23, %s, %[1]s", n.register(to, 0))
}

type float struct{ *file }

func (float) words() int                     { return 1 }
func (float) prepare()                       {}
func (float) watch(slot)                     {}
func (n float) zero(s slot)                  { n.emit("FMOVD ZR, F%d", s) }
func (n float) load(address string, s slot)  { n.emit("FMOVD %s, F%d", address, s) }
func (n float) store(s slot, address string) { n.emit("FMOVD F%d, %s", s, address) }
func (n float) add(from, to slot)            { n.emit("FADDD F%d, F%d", from, to) }

// A vector is four words in two NEON registers.
type vector struct{ *file }

const halves = 2

func (vector) register(s slot, half int) int { return halves*int(s) + half }
func (vector) words() int                    { return 4 }
func (vector) watch(slot)                    {}

func (n vector) pair(s slot) string {
	return fmt.Sprintf("(F%d, F%d)", n.register(s, 0), n.register(s, 1))
}

func (n vector) load(address string, s slot)  { n.emit("FLDPQ %s, %s", address, n.pair(s)) }
func (n vector) store(s slot, address string) { n.emit("FSTPQ %s, %s", n.pair(s), address) }

func (n vector) zero(s slot) {
	for half := range halves {
		n.emit("VMOVI $0, V%d.B16", n.register(s, half))
	}
}

// encoded writes an instruction that Go's assembler has no name for.
func (n vector) encoded(base uint32, name string, to, left, right int) {
	n.emit("WORD $%#08x // %s v%d.2d, v%d.2d, v%d.2d", base|uint32(right<<16|left<<5|to), name, to, left, right)
}

type vectorFloat struct{ vector }

func (vectorFloat) prepare() {}

func (n vectorFloat) add(from, to slot) {
	for half := range halves {
		n.encoded(0x4E60D400, "fadd", n.register(to, half), n.register(to, half), n.register(from, half))
	}
}

// A vectorResidue has its four moduli in V30 and V31.
type vectorResidue struct{ vector }

func (n vectorResidue) prepare() { n.emit("FLDPQ (%s), (F30, F31)", moduli) }

func (n vectorResidue) add(from, to slot) {
	for half := range halves {
		total, modulus, reduced, tooLarge := n.register(to, half), 30+half, 26+half, 28+half
		n.emit("VADD V%d.D2, V%d.D2, V%[2]d.D2", n.register(from, half), total)
		n.emit("VSUB V%d.D2, V%d.D2, V%d.D2", modulus, total, reduced)
		n.encoded(0x6EE03C00, "cmhs", tooLarge, total, modulus)
		n.emit("VBIT V%d.B16, V%d.B16, V%d.B16", tooLarge, reduced, total)
	}
}
