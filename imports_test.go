package tourbench_test

import (
	"os/exec"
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
		{"enumerators/tour", "bench/internal/meter"}, {"enumerators/graph", "enumerators/known"},
		{"bench/internal/report", "enumerators/tour"}, {"internal/human", "bench"},
	} {
		if !forbidden(pair[0], pair[1]) {
			t.Errorf("%s may depend on %s", pair[0], pair[1])
		}
	}
}
