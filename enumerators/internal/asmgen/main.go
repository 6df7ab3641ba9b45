// Asmgen writes the AVX2 kernels of the sweep. It is a module of its own, so that users never download avo.
//
//	go run . -pkg sweep -out FILE.s -stubs FILE.go
package main

import "github.com/mmcloughlin/avo/build"

func main() {
	build.ConstraintExpr("!purego")
	sweepKernels()
	build.Generate()
}
