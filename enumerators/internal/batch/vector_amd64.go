//go:build !purego

package batch

import (
	"github.com/klauspost/cpuid/v2"

	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// Vectors reports whether the AVX2 kernels can run here.
var Vectors = cpuid.CPU.Supports(cpuid.AVX2)

func vectorKernel(kind tree.Kind) kernel {
	if kind == tree.Lookahead {
		return lookaheadVector
	}
	return splitVector
}

func splitVector(g *geometry, free, moves, stackFree, stackMoves []uint64) (children, parents int, tours uint64) {
	return splitAVX2(&g.cols[0], free, moves, &stackFree[0], &stackMoves[0])
}

func lookaheadVector(g *geometry, free, moves, stackFree, stackMoves []uint64) (children, parents int, tours uint64) {
	return lookaheadAVX2(&g.cols[0], free, moves, &stackFree[0], &stackMoves[0])
}
