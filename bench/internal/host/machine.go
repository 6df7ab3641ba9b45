// Package host describes the computer and the build that a measurement comes from.
package host

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/memory"
)

// A Machine names no host and no user, so that a run can be passed on.
type Machine struct {
	CPU         string  `json:"cpu"`
	Model       string  `json:"model,omitempty"`
	Cores       int     `json:"cores"`
	Virtual     bool    `json:"virtual"`
	Memory      uint64  `json:"memory"` // available, in bytes
	OS          string  `json:"os"`
	Arch        string  `json:"arch"`
	Go          string  `json:"go"`
	Version     string  `json:"version"`
	Kernels     string  `json:"kernels"`
	CycleSource string  `json:"cycle_source"`
	CycleReason string  `json:"cycle_reason,omitempty"`
	GHz         float64 `json:"ghz"`
	AdditionGHz float64 `json:"addition_ghz"` // the same clock by a second chain of instructions
}

// Describe looks at this machine.
func Describe(kernels string) Machine {
	gauge := Open()
	defer gauge.Close()
	m := Machine{
		CPU: processorName(), Cores: runtime.NumCPU(), Virtual: cpuid.CPU.VM(),
		Memory: memory.Budget(0), OS: runtime.GOOS, Arch: runtime.GOARCH, Go: runtime.Version(), Version: Version(),
		Kernels: kernels, CycleSource: gauge.Source, CycleReason: gauge.Reason,
	}
	for range 10 {
		m.GHz, m.AdditionGHz = max(m.GHz, ClockGHz()), max(m.AdditionGHz, AdditionGHz())
	}
	if cpuid.CPU.Family != 0 {
		m.Model = fmt.Sprintf("family %d, model %d", cpuid.CPU.Family, cpuid.CPU.Model)
	}
	return m
}

func processorName() string {
	if name := strings.TrimSpace(cpuid.CPU.BrandName); name != "" {
		return name
	}
	info, _ := os.ReadFile("/proc/cpuinfo")
	return cmp.Or(armName(string(info)), "unknown "+runtime.GOARCH)
}

// CycleNote says where the cycles come from.
func (m Machine) CycleNote() string {
	if m.CycleSource == Counters {
		return "from hardware counters, in user mode, over all threads"
	}
	return "estimated as CPU time × the measured clock, because " + m.CycleReason
}

// Table lists the facts.
func (m Machine) Table() human.Table {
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
		{"cycles", m.CycleNote()},
	}}
}
