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

func TestAnInnerLoopIsSlicedIfItMovesTheSameCounterOn(t *testing.T) {
	for loop, want := range map[string]int{
		"i := 0; for i < b.N { for range 9 { i++; if i >= b.N { return } } }":     2,
		"for i := 0; i < b.N; i++ { for j := range 9 { if j >= b.N { break } } }": 1,
		"for i := 0; i < b.N; i++ { for i := range 9 { if i >= b.N { break } } }": 1,
		"size := 9; if size >= b.N { return }":                                    0,
	} {
		built := withSlicedLoops("package p\n\nimport \"testing\"\n\nfunc BenchmarkX(b *testing.B) {\n" + loop + "\n}\n")
		if got := strings.Count(built, "TourbenchMore"); got != want {
			t.Errorf("%s has %d slow paths, want %d:\n%s", loop, got, want, built)
		}
	}
}
