package tourbench_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/internal/testenv"
)

const module = "github.com/tourbench/tourbench/"

// forbidden says whether one package of this module may not depend on another, directly or not.
func forbidden(from, on string) bool {
	within := func(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }
	switch {
	case within(from, "internal"):
		return !within(on, "internal")
	case within(from, "bench/internal"):
		return within(on, "enumerators")
	case from == "enumerators/known" || from == "enumerators/verify":
		return within(on, "bench") || on == "internal/console"
	case within(from, "enumerators"): // a strategy never reads the known values
		return within(on, "bench") || on == "internal/console" || on == "enumerators/known"
	}
	return false
}

func TestTheWingsStayApart(t *testing.T) {
	listed, err := exec.Command(testenv.Tool(t, "go"), "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for line := range strings.Lines(string(listed)) {
		paths := strings.Fields(line)
		from := strings.TrimPrefix(paths[0], module)
		for _, path := range paths[1:] {
			on, isOwn := strings.CutPrefix(path, module)
			if !isOwn {
				continue
			}
			checked++
			if forbidden(from, on) {
				t.Errorf("%s depends on %s", from, on)
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d dependencies were found", checked)
	}
}

func TestTheRuleForbidsWhatItShould(t *testing.T) {
	for _, pair := range [][2]string{
		{"enumerators/tour", "bench/internal/host"}, {"enumerators/graph", "enumerators/known"},
		{"bench/internal/view", "enumerators/tour"}, {"internal/human", "bench"},
	} {
		if !forbidden(pair[0], pair[1]) {
			t.Errorf("%s may depend on %s", pair[0], pair[1])
		}
	}
}

// layers says which packages of the harness each may import. A package's subfolders count as itself.
var layers = map[string]string{
	"record":  "",
	"stats":   "record",
	"store":   "record stats",
	"host":    "record",
	"problem": "record",
	"sampler": "record stats host",
	"worker":  "problem sampler host",
	"build":   "record store host sampler",
	"profile": "record host sampler worker build",
	"race":    "record stats store problem sampler worker profile",
	"gate":    "record stats store sampler build profile",
	"history": "record stats profile gate",
	"tune":    "record stats host problem sampler worker build profile",
	"view":    "record stats store profile gate history tune",
}

func TestTheHarnessKeepsItsLayers(t *testing.T) {
	const harness = module + "bench/internal/"
	format := `{{.ImportPath}} {{len .TestGoFiles}}{{len .XTestGoFiles}} {{join .Imports " "}}`
	listed, err := exec.Command(testenv.Tool(t, "go"), "list", "-f", format, "./bench/internal/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		fields := strings.Fields(line)
		from, _, isSubfolder := strings.Cut(strings.TrimPrefix(fields[0], harness), "/")
		allowed, isListed := layers[from]
		if hasNoTests := fields[1] == "00"; !isListed || hasNoTests && !isSubfolder {
			t.Errorf("%s is not in the table, or has no tests", fields[0])
		}
		for _, path := range fields[2:] {
			within, isHarness := strings.CutPrefix(path, harness)
			on, _, _ := strings.Cut(within, "/")
			if isHarness && on != from && !slices.Contains(strings.Fields(allowed), on) || path == module+"internal/console" {
				t.Errorf("%s imports %s", fields[0], path)
			}
		}
	}
}
