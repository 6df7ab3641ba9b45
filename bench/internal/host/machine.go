// Package host is what the harness asks of the machine: clocks, probes of the core, its description, and processes.
package host

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/memory"
)

// Describe looks at this machine.
func Describe(kernels string) record.Machine {
	gauge := Open()
	defer gauge.Close()
	m := record.Machine{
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
