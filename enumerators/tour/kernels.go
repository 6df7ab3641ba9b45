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
		p.Values = append(p.Values, int(kind))
	}
	return p
}()

// Names returns a name for each of the Values, or nil if they are plain numbers.
func (p Param) Names() (names []string) {
	if len(p.Values) == 0 || &p.Values[0] != &kernelParam.Values[0] { // another strategy may have a parameter of that name
		return nil
	}
	for _, value := range p.Values {
		names = append(names, kernel.Kind(value).String())
	}
	return names
}

func withoutVectors(fallback string) string {
	if kernel.Default() != kernel.Portable {
		return ""
	}
	return "no vector kernel can run here, so it falls back to " + fallback
}
