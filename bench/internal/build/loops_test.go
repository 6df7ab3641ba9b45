package build

import (
	"strings"
	"testing"
)

func TestOnlyLoopsOverBNAreSliced(t *testing.T) {
	for loop, isSliced := range map[string]bool{
		"for i := 0; i < b.N; i++ { use(i) }":     true,
		"for range b.N { use(0) }":                true,
		"for i := range b.N { use(i) }":           true,
		"for i := 0; i < other.N; i++ { }":        false,
		"{ b := other; for range b.N { _ = b } }": false,
	} {
		source := "package p\n\nimport \"testing\"\n\nvar other struct{ N int }\n\nfunc BenchmarkX(b *testing.B) {\n" + loop + "\n}\n"
		built := withSlicedLoops(source)
		if (built != source) != isSliced || strings.Count(built, "\n") != strings.Count(source, "\n") {
			t.Errorf("%s is built as\n%s", loop, built)
		}
	}
}
