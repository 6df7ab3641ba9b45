//go:build (!amd64 && !arm64) || purego

package batch

import "github.com/tourbench/tourbench/enumerators/internal/kernel"

var vectorKernels map[kernel.Kind]kernelSet
