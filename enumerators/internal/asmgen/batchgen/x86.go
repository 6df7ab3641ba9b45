package main

import "fmt"

// General registers: AX is the *round, SI reads the batch up to DX, DI writes it, and BX writes the stack. The columns of
// the batch are R8 bytes apart, and those of the stack R10; R9 and R11 are three times as much. R12 is the packing table.

var (
	avx2   = x86("AVX2", "Y", 4, 16)
	avx512 = x86("AVX512", "Z", 8, 32)
)

type x86Writer struct {
	prefix       string // of a vector register
	lanes, tours int
	move         string
}

func x86(name, prefix string, lanes, registers int) *target {
	w := x86Writer{prefix: prefix, lanes: lanes, tours: registers - 1, move: "VMOVDQU"}
	t := &target{name: name, lanes: lanes, registers: registers - 1, hasMasks: lanes == 8, writer: &w, inFlight: [...]int{1: 2, 2: 1}}
	if t.hasMasks {
		w.move = "VMOVDQU64"
	}
	return t
}

func (w *x86Writer) register(number int) string { return fmt.Sprint(w.prefix, number) }

func (w *x86Writer) loadConstant(v *value, to int) string {
	return fmt.Sprintf("%s %s(AX), %s", w.move, constantOffset(v), w.register(to))
}

func (w *x86Writer) spill(from, slot int) string {
	return fmt.Sprintf("%s %s, %d(SP)", w.move, w.register(from), 8*w.lanes*slot)
}

func (w *x86Writer) reload(slot, to int) string {
	return fmt.Sprintf("%s %d(SP), %s", w.move, 8*w.lanes*slot, w.register(to))
}

func (w *x86Writer) prologue() []string {
	return []string{
		"MOVQ r+0(FP), AX", "MOVQ round_batch(AX), SI", "MOVQ SI, DI", "MOVQ round_entries(AX), DX", "LEAQ (SI)(DX*8), DX",
		"MOVQ round_stack(AX), BX", "MOVQ round_batchPitch(AX), R8", "MOVQ round_stackPitch(AX), R10", "SHLQ $3, R8", "SHLQ $3, R10",
		"LEAQ (R8)(R8*2), R9", "LEAQ (R10)(R10*2), R11", "LEAQ packing<>(SB), R12",
		fmt.Sprintf("%s round_tours(AX), %s", w.move, w.register(w.tours)),
	}
}

func (w *x86Writer) epilogue(step int) []string {
	return []string{
		fmt.Sprintf("ADDQ $%d, SI", step), "CMPQ SI, DX", "JCS entries",
		"SUBQ round_batch(AX), DI", "SHRQ $3, DI", "MOVQ DI, round_children(AX)",
		"SUBQ round_stack(AX), BX", "SHRQ $3, BX", "MOVQ BX, round_parents(AX)",
		fmt.Sprintf("%s %s, round_tours(AX)", w.move, w.register(w.tours)), "VZEROUPPER", "RET",
	}
}

var (
	batchColumns = []string{"", "(R8*1)", "(R8*2)", "(R9*1)"}
	stackColumns = []string{"", "(R10*1)", "(R10*2)", "(R11*1)"}
	x86Names     = map[operation]string{
		and: "VPAND", or: "VPOR", xor: "VPXOR", andNot: "VPANDN", add: "VPADDQ", equal: "VPCMPEQQ",
		upBy: "VPSLLQ", downBy: "VPSRLQ", shiftUp: "VPSLLVQ", shiftDown: "VPSRLVQ", testAny: "VPTESTMQ", testNone: "VPTESTNMQ",
	}
)

func (w *x86Writer) write(in instruction) []string {
	name, to, hasMasks := x86Names[in.op], w.register(in.to), w.lanes == 8
	from := func(i int) string { return w.register(in.from[i]) }
	if in.isLogic() && hasMasks {
		name += "Q"
	}
	var copyFirst []string
	if len(in.from) > 0 && in.from[0] != in.to {
		copyFirst = lines("VMOVDQA64 %s, %s", from(0), to)
	}
	switch {
	case in.fused != nil:
		return append(copyFirst, fmt.Sprintf("VPTERNLOGQ $%#02x, %s, %s, %s", truthTable(in.value, in.fused), from(2), from(1), to))
	case in.op == maskedAnd:
		return append(copyFirst, fmt.Sprintf("VPANDQ %s, %s, K%d, %[2]s", from(1), to, in.from[2]))
	case in.op == keep:
		return lines("VMOVDQA64.Z %s, K%d, %s", from(0), in.from[1], to)
	case in.op == load:
		return lines("%s %d(SI)%s, %s", w.move, 8*w.lanes*in.vector, batchColumns[in.number], to)
	case in.op == push:
		return w.push(in)
	case in.op == tally && hasMasks:
		return lines("VPSUBQ %s, %s, K%d, %[2]s", from(1), w.register(w.tours), in.from[0])
	case in.op == tally:
		return lines("VPSUBQ %s, %s, %[2]s", from(0), w.register(w.tours))
	case in.isMask():
		return lines("%s %s, %s, K%d", name, from(1), from(0), in.to)
	case in.op == upBy || in.op == downBy:
		return lines("%s $%d, %s, %s", name, in.number, from(0), to)
	case in.op == andNot:
		return lines("%s %s, %s, %s", name, from(0), from(1), to)
	}
	return lines("%s %s, %s, %s", name, from(1), from(0), to)
}

// push stores whole vectors, and moves on by the lanes that count.
func (w *x86Writer) push(in instruction) []string {
	pointer, columns, packed := "BX", stackColumns, w.register(in.to)
	if in.number == toBatch {
		pointer, columns = "DI", batchColumns
	}
	var before, after []string
	var pack func(column string) string
	if w.lanes == 8 {

		pack = func(column string) string {
			return fmt.Sprintf("VPCOMPRESSQ.Z %s, K%d, %s", column, in.from[0], packed)
		}
		after = []string{fmt.Sprintf("KMOVB K%d, CX", in.from[0]), "POPCNTL CX, CX", fmt.Sprintf("LEAQ (%s)(CX*8), %[1]s", pointer)}
	} else {
		order := w.register(in.scratch)
		before = []string{fmt.Sprintf("VMOVMSKPD %s, CX", w.register(in.from[0])), "SHLL $6, CX", "VMOVDQU (R12)(CX*1), " + order}
		pack = func(column string) string { return fmt.Sprintf("VPERMD %s, %s, %s", column, order, packed) }
		after = []string{"ADDQ 32(R12)(CX*1), " + pointer}
	}
	for i, column := range in.from[1:] {
		before = append(before, pack(w.register(column)), fmt.Sprintf("%s %s, (%s)%s", w.move, packed, pointer, columns[i]))
	}
	return append(before, after...)
}

// packingTable has, for each mask of empty lanes, the permutation that packs the others, and their size in bytes.
func packingTable() (text string) {
	for empty := range 16 {
		var words [8]uint64
		kept := 0
		for lane := range uint64(4) {
			if empty>>lane&1 == 0 {
				words[kept] = (2*lane+1)<<32 | 2*lane
				kept++
			}
		}
		words[4] = 8 * uint64(kept)
		for i, word := range words[:5] {
			text += fmt.Sprintf("DATA packing<>+%d(SB)/8, $%#x\n", 64*empty+8*i, word)
		}
	}
	return text + "GLOBL packing<>(SB), RODATA|NOPTR, $1024\n"
}
