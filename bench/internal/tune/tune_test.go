package tune

import (
	"slices"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

func TestCombinedTakesTheBestSafeTrialOfEachFamily(t *testing.T) {
	gains := func(v trial, gain float64) *trial {
		v.speedup.Value = gain
		return &v
	}
	both := combined([]*trial{
		gains(trial{family: "bounds", unsafe: true}, 1.5),
		gains(trial{family: "level", buildEnv: []string{"GOAMD64=v3"}}, 1.3),
		gains(trial{family: "level", buildEnv: []string{"GOAMD64=v2"}}, 1.2),
		gains(trial{family: "pgo", pgo: true}, 1.1),
		gains(trial{family: ":batch", settings: ":batch=128"}, 1.1),
		gains(trial{family: "gc", runEnv: []string{"GOGC=400"}}, 1.01),
	})
	got := shellLine(slices.Concat(both.buildEnv, both.runEnv, both.buildFlags("module", "my runs/default.pgo"), []string{both.settings}))
	if want := "GOAMD64=v3 '-pgo=my runs/default.pgo' :batch=128"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLuckCannotWin(t *testing.T) {
	lucky := &trial{name: "lucky", speedup: stats.Estimate{Value: 1.2}}
	r := Report{trials: []*trial{lucky}, leader: lucky}
	for want, fresh := range map[string]stats.Estimate{
		"Nothing beat the default: lucky led": {Value: 0.96, Low: 0.9, High: 1.02},
		"The winner is lucky: 1.25x":          {Value: 0.8, Low: 0.7, High: 0.9},
	} {
		r.ratio = fresh
		if !strings.Contains(r.String(), want) {
			t.Errorf("got %s, want %s", &r, want)
		}
	}
}

func TestCompilerRemarks(t *testing.T) {
	const output = "a/b.go:7:3: Found IsInBounds\na/b.go:7:9: Found IsSliceInBounds\n./a/b.go:9:2: make([]int, n) escapes to heap\na/b.go:8:1: x does not escape\n"
	rows := hotLineTable([]runfile.HotLine{{File: "a/b.go", Line: 7}, {File: "a/b.go", Line: 8}, {File: "a/b.go", Line: 9}}, output).Rows
	if rows[0][2] != "2 bounds checks" || rows[1][2] != "nothing" || rows[2][2] != "1 heap escape" {
		t.Errorf("got %q", rows)
	}
}
