// Asmgen writes the AVX2 kernels. It is a module of its own, so that users never download avo.
//
//	go run . -kernels sweep -pkg sweep -out FILE.s -stubs FILE.go
package main

import (
	"flag"
	"log"

	"github.com/mmcloughlin/avo/build"
)

var kernels = flag.String("kernels", "", "the package to write kernels for: batch or sweep")

func main() {
	flag.Parse()
	build.ConstraintExpr("!purego")
	switch *kernels {
	case "batch":
		batchKernels()
	case "sweep":
		sweepKernels()
	default:
		log.Fatalf("no kernels for %q", *kernels)
	}
	build.Generate()
}
