package kernel

import (
	"fmt"
	"testing"
)

func TestTheCapKeepsWhatIsBelowIt(t *testing.T) {
	for limit, want := range map[string]string{
		"": "[portable avx2 avx512]", "avx512": "[portable avx2 avx512]", "avx2": "[portable avx2]", "portable": "[portable]", "neon": "[portable]",
	} {
		if got := fmt.Sprint(capped([]Kind{Portable, AVX2, AVX512}, limit)); got != want {
			t.Errorf("under %q: %s, want %s", limit, got, want)
		}
	}
}
