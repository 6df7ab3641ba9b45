package tour

import "github.com/tourbench/tourbench/enumerators/internal/kernel"

// Kernel names the machine code that the batched strategies use here by default, such as AVX2.
func Kernel() string { return kernel.Default().Title() }

// CheckKernel reports a value of TOURBENCH_KERNEL that names no kernel. Such a value allows only portable Go.
func CheckKernel() error { return kernel.Check() }

// kernelParam chooses among the kernels that can run here.
var kernelParam = func() Param {
	p := Param{Name: "kernel", Default: int(kernel.Default())}
	for _, kind := range kernel.Available() {
		p.Values, p.Names = append(p.Values, int(kind)), append(p.Names, kind.String())
	}
	return p
}()

func withoutVectors(fallback string) string {
	if kernel.Default() != kernel.Portable {
		return ""
	}
	return "no vector kernel can run here, so it falls back to " + fallback
}
