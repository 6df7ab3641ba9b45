package main

import "fmt"

// General registers: R0 is the *round, R1 reads the batch up to R2, R3 writes it, and R4 writes the stack.
// R5 to R7 are the distances to the further columns of the batch, and R8 to R10 those of the stack.

var neon = &target{name: "NEON", lanes: 2, registers: neonTours, shiftsBySign: true, writer: neonWriter{}, inFlight: [...]int{1: 2, 2: 1}}

const neonTours = 31

type neonWriter struct{}

func (neonWriter) loadConstant(v *value, to int) string {
	return fmt.Sprintf("FMOVQ %s(R0), F%d", constantOffset(v), to)
}

// The frame begins above the saved link register.
func (neonWriter) spill(from, slot int) string {
	return fmt.Sprintf("FMOVQ F%d, %d(RSP)", from, 16+16*slot)
}
func (neonWriter) reload(slot, to int) string {
	return fmt.Sprintf("FMOVQ %d(RSP), F%d", 16+16*slot, to)
}

func (neonWriter) prologue() []string {
	return []string{
		"MOVD r+0(FP), R0", "MOVD round_batch(R0), R1", "MOVD R1, R3", "MOVD round_entries(R0), R2", "ADD R2<<3, R1, R2",
		"MOVD round_stack(R0), R4", "MOVD round_batchPitch(R0), R5", "LSL $3, R5", "ADD R5, R5, R6", "ADD R5, R6, R7",
		"MOVD round_stackPitch(R0), R8", "LSL $3, R8", "ADD R8, R8, R9", "ADD R8, R9, R10", "FMOVQ round_tours(R0), F31",
	}
}

func (neonWriter) epilogue(step int) []string {
	return []string{
		fmt.Sprintf("ADD $%d, R1", step), "CMP R2, R1", "BLO entries",
		"MOVD round_batch(R0), R1", "SUB R1, R3", "LSR $3, R3", "MOVD R3, round_children(R0)",
		"MOVD round_stack(R0), R1", "SUB R1, R4", "LSR $3, R4", "MOVD R4, round_parents(R0)", "FMOVQ F31, round_tours(R0)", "RET",
	}
}

// encoded writes an instruction that Go's assembler has no name for. Its three registers are in the usual fields.
func encoded(base uint32, format string, d, n, m int) string {
	return fmt.Sprintf("WORD $%#08x // ", base|uint32(m<<16|n<<5|d)) + fmt.Sprintf(format, d, n, m)
}

func (w neonWriter) write(in instruction) []string {
	plain := func(name, lanes string) []string {
		return lines("%s V%d.%s, V%d.%[3]s, V%[5]d.%[3]s", name, in.from[1], lanes, in.from[0], in.to)
	}
	switch in.op {
	case load:
		return w.load(in)
	case push:
		return w.push(in)
	case tally:
		return lines("VSUB V%d.D2, V31.D2, V31.D2", in.from[0])
	case andNot:
		return []string{encoded(0x4E601C00, "bic v%d.16b, v%d.16b, v%d.16b", in.to, in.from[0], in.from[1])}
	case shiftUp:
		return []string{encoded(0x6EE04400, "ushl v%d.2d, v%d.2d, v%d.2d", in.to, in.from[0], in.from[1])}
	case upBy:
		return lines("VSHL $%d, V%d.D2, V%d.D2", in.number, in.from[0], in.to)
	case downBy:
		return lines("VUSHR $%d, V%d.D2, V%d.D2", in.number, in.from[0], in.to)
	case add:
		return plain("VADD", "D2")
	case equal:
		return plain("VCMEQ", "D2")
	default:
		return plain(map[operation]string{and: "VAND", or: "VORR", xor: "VEOR"}[in.op], "B16")
	}
}

func (neonWriter) load(in instruction) []string {
	const read, firstDistance, scratch = 1, 5, 11
	if in.number == 0 {
		return lines("FMOVQ %d(R1), F%d", 16*in.vector, in.to)
	}
	if in.vector == 0 {
		return []string{encoded(0x3CE06800, "ldr q%d, [x%d, x%d]", in.to, read, firstDistance+in.number-1)}
	}
	return []string{
		fmt.Sprintf("ADD R%d, R1, R%d", firstDistance+in.number-1, scratch), fmt.Sprintf("FMOVQ %d(R%d), F%d", 16*in.vector, scratch, in.to),
	}
}

// push stores the two lanes one after the other, and moves on after each that has moves. That leaves the vector units to the rule.
func (neonWriter) push(in instruction) (code []string) {
	pointer, firstDistance := 4, 8
	if in.number == toBatch {
		pointer, firstDistance = 3, 5
	}
	for lane := range 2 {
		for i, column := range in.from[1:] {
			address := pointer
			if i > 0 {
				address = 12
				code = append(code, fmt.Sprintf("ADD R%d, R%d, R12", firstDistance+i-1, pointer))
			}
			code = append(code, fmt.Sprintf("VST1 V%d.D[%d], (R%d)", column, lane, address))
		}
		code = append(code,
			fmt.Sprintf("VMOV V%d.D[%d], R11", in.from[0], lane), "CMP $0, R11", "CSET NE, R11", fmt.Sprintf("ADD R11<<3, R%d", pointer))
	}
	return code
}
