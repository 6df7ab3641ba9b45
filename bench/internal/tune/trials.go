package tune

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// Families are the kinds of trial.
var Families = []string{"pgo", "level", "bounds", "gc", "params"}

// A Trial is a way to build or run code without editing it.
type Trial struct {
	Name string
	// Speedup is over the default, in the screening. It is zero if the trial was not timed.
	Speedup stats.Estimate
	Failure error

	// family is shared by the trials that exclude each other.
	family           string
	buildEnv, runEnv []string
	// isGuided says that the compiler is given a profile, and isUnsafe that bounds checks are off.
	isGuided, isUnsafe bool
	// settings follow the contender's name, as :KEY=VALUE.
	settings  string
	benchmark *sampler.Benchmark
}

// gcWorthTuning is the allocation rate, in bytes a second, from which the collector can matter.
const gcWorthTuning = 20 << 20

func (t *tuner) trials() []*Trial {
	all := []*Trial{{Name: "profile-guided", family: "pgo", isGuided: true}}
	for level := 2; runtime.GOARCH == "amd64" && level <= cpuid.CPU.X64Level(); level++ {
		setting := fmt.Sprint("GOAMD64=v", level)
		all = append(all, &Trial{Name: setting, family: "level", buildEnv: []string{setting}})
	}
	all = append(all, &Trial{Name: "bounds checks off (UNSAFE)", family: "bounds", isUnsafe: true})
	if first := t.standard.benchmark.First; first.Bytes/first.Seconds > gcWorthTuning {
		for _, setting := range []string{"GOGC=400", "GOGC=1600"} {
			all = append(all, &Trial{Name: setting, family: "gc", runEnv: []string{setting}})
		}
	}
	for _, param := range t.Params() {
		for _, value := range param.Values {
			if setting := param.Name + "=" + param.Spell(value); value != param.Default {
				all = append(all, &Trial{Name: setting, family: "params:" + param.Name, settings: ":" + setting})
			}
		}
	}
	return slices.DeleteFunc(all, func(each *Trial) bool {
		family, _, _ := strings.Cut(each.family, ":")
		return len(t.Families) > 0 && !slices.Contains(t.Families, family)
	})
}

// combined joins the best safe trial of each family that seems to gain. It is nil unless there are several.
func combined(fastestFirst []*Trial) *Trial {
	var names, families []string
	all := new(Trial)
	for _, t := range fastestFirst {
		if t.Speedup.Value > 1+leastGain && !t.isUnsafe && !slices.Contains(families, t.family) {
			names, families = append(names, t.Name), append(families, t.family)
			all.buildEnv, all.runEnv = append(all.buildEnv, t.buildEnv...), append(all.runEnv, t.runEnv...)
			all.isGuided, all.settings = all.isGuided || t.isGuided, all.settings+t.settings
		}
	}
	if len(names) < 2 {
		return nil
	}
	all.Name = strings.Join(names, " + ")
	return all
}

func (t *Trial) buildFlags(module, profile string) []string {
	var flags []string
	if t.isGuided {
		flags = append(flags, "-pgo="+profile)
	}
	if t.isUnsafe {
		flags = append(flags, "-gcflags="+module+"/...=-B")
	}
	return flags
}

var plainWord = regexp.MustCompile(`^[\w./:=-]+$`)

func shellLine(parts ...[]string) string {
	words := slices.Concat(parts...)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
