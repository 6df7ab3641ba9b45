// Package kernel names the kinds of machine code that the tuned strategies have, and says which can run here.
package kernel

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/cpuid/v2"
)

// A Kind is an instruction set.
type Kind int

// The kinds. Users give their numbers as a parameter, so those must not change.
const (
	Portable Kind = iota
	AVX2
	AVX512
	NEON
)

var (
	names  = []string{"portable", "avx2", "avx512", "neon"}
	titles = []string{"portable Go", "AVX2", "AVX-512", "NEON"}
)

func (k Kind) String() string { return names[k] }

// Title is the name for prose.
func (k Kind) Title() string { return titles[k] }

// Variable is the environment variable that caps the kinds.
const Variable = "TOURBENCH_KERNEL"

// Check reports a cap that is no kind. Such a cap allows only Portable.
func Check() error {
	if limit := os.Getenv(Variable); limit != "" && !slices.Contains(names, limit) {
		return fmt.Errorf("%s=%q is none of %s", Variable, limit, strings.Join(names, ", "))
	}
	return nil
}

// Available lists the kinds that this processor runs and the cap allows, the slowest first.
var Available = sync.OnceValue(func() []Kind { return capped(supported(), os.Getenv(Variable)) })

func capped(kinds []Kind, limit string) []Kind {
	return slices.DeleteFunc(kinds, func(k Kind) bool {
		isBelow := k == Portable || k == AVX2 && limit == AVX512.String()
		return limit != "" && limit != k.String() && !isBelow
	})
}

// Default is the kind to use unless one is asked for.
func Default() Kind { return Available()[len(Available())-1] }

func supported() []Kind {
	kinds := []Kind{Portable}
	switch {
	case !hasAssembly:
	case runtime.GOARCH == "arm64":
		kinds = append(kinds, NEON)
	case runtime.GOARCH == "amd64" && cpuid.CPU.Supports(cpuid.AVX2, cpuid.POPCNT):
		kinds = append(kinds, AVX2)
		if cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ) {
			kinds = append(kinds, AVX512)
		}
	}
	return kinds
}
