package race

import (
	"fmt"
	"strings"
	"testing"
)

func TestSizesAreNoRivals(t *testing.T) {
	for names, want := range map[string]string{
		"Quick Merge":                         "[{pkg pkg Quick 0} {pkg pkg Merge 0}]",
		"Sum/1 Sum/10":                        "[{pkg pkg/1 Sum 1} {pkg pkg/10 Sum 10}]",
		"Pack/gzip=1 Pack/zstd=1":             "[{Pack Pack gzip=1 0} {Pack Pack zstd=1 0}]",
		"Find/map/size=4KB Find/list/size=1k": "[{Find Find/size=4KB map 4096} {Find Find/size=1k list 1000}]",
		"Sort/n=1e3/impl=1 Sort/n=1e3/impl=2": "[{Sort Sort/n=1e3 1 1000} {Sort Sort/n=1e3 2 1000}]",
		"Hash/sha256 Hash/sha512":             "[{Hash Hash sha256 0} {Hash Hash sha512 0}]",
		"Sort/random/8/a Sort/sorted/8/a":     "[{Sort/random Sort/random/8 a 8} {Sort/sorted Sort/sorted/8 a 8}]",
	} {
		if got := fmt.Sprint(placeNames(strings.Fields(names), "", "pkg")); got != want {
			t.Errorf("%s: got %s, want %s", names, got, want)
		}
	}
}
