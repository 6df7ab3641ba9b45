package view

import (
	"fmt"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/memory"
)

// cycleNote says where the cycles come from.
func cycleNote(m record.Machine) string {
	if m.CycleSource == record.Counters {
		return "from hardware counters, in user mode, over all threads"
	}
	return "estimated as CPU time × the measured clock, because " + m.CycleReason
}

// Machine lists the facts of one.
func Machine(m record.Machine) human.Table {
	cpu, cores := m.CPU, human.Int(m.Cores)
	if m.Model != "" {
		cpu += " (" + m.Model + ")"
	}
	if m.Virtual {
		cores += ", virtual"
	}
	version := m.Version
	if m.Kernels != "" {
		version += ", with " + m.Kernels + " kernels"
	}
	return human.Table{Rows: [][]string{
		{"processor", cpu},
		{"cores", cores},
		{"free memory", memory.Format(m.Memory)},
		{"system", m.OS + "/" + m.Arch + ", " + m.Go},
		{"tourbench", version},
		{"clock", fmt.Sprintf("%.2f GHz measured (%.2f GHz by a chain of additions)", m.GHz, m.AdditionGHz)},
		{"cycles", cycleNote(m)},
	}}
}
