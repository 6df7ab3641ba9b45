package tune

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/tourbench/tourbench/internal/verdict"
	"github.com/tourbench/tourbench/internal/worker"
)

const module = "github.com/tourbench/tourbench"

// A variant is a way to build or run a strategy without editing it.
type variant struct {
	name   string
	family string // variants of one family exclude each other

	buildEnv []string
	pgo      bool
	unsafe   bool // bounds checks off
	runEnv   []string
	settings string // as :KEY=N after the strategy's name

	binary  string
	seconds []float64
	speedup verdict.Estimate
	failure error
}

// gcWorthTuning is the allocation rate, in bytes a second, from which the collector can matter.
const gcWorthTuning = 20 << 20

func variants(first worker.Reply) []*variant {
	all := []*variant{{name: "profile-guided", family: "pgo", pgo: true}}
	for level := 2; runtime.GOARCH == "amd64" && level <= cpuid.CPU.X64Level(); level++ {
		setting := fmt.Sprint("GOAMD64=v", level)
		all = append(all, &variant{name: setting, family: "level", buildEnv: []string{setting}})
	}
	all = append(all, &variant{name: "bounds checks off (UNSAFE)", family: "bounds", unsafe: true})
	if first.Sample.Bytes/first.Sample.Seconds > gcWorthTuning {
		for _, setting := range []string{"GOGC=400", "GOGC=1600"} {
			all = append(all, &variant{name: setting, family: "gc", runEnv: []string{setting}})
		}
	}
	for _, param := range first.Params {
		for _, value := range param.Values {
			if setting := fmt.Sprint(param.Name, "=", value); value != param.Default {
				all = append(all, &variant{name: setting, family: ":" + param.Name, settings: ":" + setting})
			}
		}
	}
	return all
}

// combined joins the best safe variant of each family that seems to gain. It is nil unless there are several.
func combined(fastestFirst []*variant) *variant {
	const worthTrying = 1.02
	var names, families []string
	all := new(variant)
	for _, v := range fastestFirst {
		if v.speedup.Value > worthTrying && !v.unsafe && !slices.Contains(families, v.family) {
			names, families = append(names, v.name), append(families, v.family)
			all.buildEnv, all.runEnv = append(all.buildEnv, v.buildEnv...), append(all.runEnv, v.runEnv...)
			all.pgo, all.settings = all.pgo || v.pgo, all.settings+v.settings
		}
	}
	if all.name = strings.Join(names, " + "); len(names) < 2 {
		return nil
	}
	return all
}

func (v *variant) rebuilds() bool { return v.pgo || v.unsafe || v.buildEnv != nil }

func (v *variant) buildFlags(profile string) []string {
	var flags []string
	if v.pgo {
		flags = append(flags, "-pgo="+profile)
	}
	if v.unsafe {
		flags = append(flags, "-gcflags="+module+"/...=-B")
	}
	return flags
}

// commands returns the shell commands that build the variant and run it.
func (v *variant) commands(strategy, profile string) []string {
	return []string{
		shellLine(slices.Concat(v.buildEnv, []string{"go", "build"}, v.buildFlags(profile), []string{"-o", "bin/bench", "./cmd/bench"})),
		shellLine(slices.Concat(v.runEnv, []string{"bin/bench", "run", "--strategy", strategy + v.settings})),
	}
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
