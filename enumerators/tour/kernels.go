package tour

import (
	"github.com/tourbench/tourbench/enumerators/internal/batch"
	"github.com/tourbench/tourbench/enumerators/internal/kernel"
)

// Kernel names the machine code that the batched strategies use here, such as AVX2.
func Kernel() string {
	if batch.Vectors {
		return "AVX2"
	}
	return "portable Go"
}

// Names returns a name for each of the Values, or nil if they are plain numbers.
func (p Param) Names() []string { return nil }

// CheckKernel reports a value of TOURBENCH_KERNEL that names no kernel. Such a value allows only portable Go.
func CheckKernel() error { return kernel.Check() }
