//go:build (!amd64 && !arm64) || purego

package sweep

const vectorKernels = false

func newArithmetic(moduli []uint64) arithmetic { return portableArithmetic(moduli) }

func fastestLimbs(n int) limbKernels { return portableLimbs(n) }
