package tune

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/turns"
)

// Families are the kinds of trial.
var Families = []string{"pgo", "level", "bounds", "gc", "params"}

// A trial is a way to build or run code without editing it.
type trial struct {
	name   string
	family string // trials of one family exclude each other

	buildEnv []string
	pgo      bool
	unsafe   bool // bounds checks off
	runEnv   []string
	settings string // as :KEY=VALUE after the contender's name

	side      turns.Side
	benchmark *turns.Benchmark
	speedup   stats.Estimate
	failure   error
}

// gcWorthTuning is the allocation rate, in bytes a second, from which the collector can matter.
const gcWorthTuning = 20 << 20

func (t *tuner) trials() []*trial {
	all := []*trial{{name: "profile-guided", family: "pgo", pgo: true}}
	for level := 2; runtime.GOARCH == "amd64" && level <= cpuid.CPU.X64Level(); level++ {
		setting := fmt.Sprint("GOAMD64=v", level)
		all = append(all, &trial{name: setting, family: "level", buildEnv: []string{setting}})
	}
	all = append(all, &trial{name: "bounds checks off (UNSAFE)", family: "bounds", unsafe: true})
	if pace := t.standard.benchmark.Pace; pace.Bytes/pace.Call > gcWorthTuning {
		for _, setting := range []string{"GOGC=400", "GOGC=1600"} {
			all = append(all, &trial{name: setting, family: "gc", runEnv: []string{setting}})
		}
	}
	for _, param := range t.params {
		for _, value := range param.Values {
			if setting := param.Name + "=" + param.Spell(value); value != param.Default {
				all = append(all, &trial{name: setting, family: "params:" + param.Name, settings: ":" + setting})
			}
		}
	}
	return slices.DeleteFunc(all, func(each *trial) bool {
		family, _, _ := strings.Cut(each.family, ":")
		return len(t.Families) > 0 && !slices.Contains(t.Families, family)
	})
}

// combined joins the best safe trial of each family that seems to gain. It is nil unless there are several.
func combined(fastestFirst []*trial) *trial {
	var names, families []string
	all := new(trial)
	for _, t := range fastestFirst {
		if t.speedup.Value > 1+leastGain && !t.unsafe && !slices.Contains(families, t.family) {
			names, families = append(names, t.name), append(families, t.family)
			all.buildEnv, all.runEnv = append(all.buildEnv, t.buildEnv...), append(all.runEnv, t.runEnv...)
			all.pgo, all.settings = all.pgo || t.pgo, all.settings+t.settings
		}
	}
	if len(names) < 2 {
		return nil
	}
	all.name = strings.Join(names, " + ")
	return all
}

func (t *trial) buildFlags(module, profile string) []string {
	var flags []string
	if t.pgo {
		flags = append(flags, "-pgo="+profile)
	}
	if t.unsafe {
		flags = append(flags, "-gcflags="+module+"/...=-B")
	}
	return flags
}

var plainWord = regexp.MustCompile(`^[\w./:=-]+$`)

func shellLine(words []string) string {
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
