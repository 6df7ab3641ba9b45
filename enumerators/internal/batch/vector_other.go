//go:build !amd64 || purego

package batch

import "github.com/tourbench/tourbench/enumerators/internal/tree"

// Vectors reports whether the AVX2 kernels can run here.
const Vectors = false

func vectorKernel(tree.Kind) kernel { return nil }
