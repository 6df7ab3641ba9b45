package tune

import (
	"strings"
	"testing"

	"github.com/tourbench/tourbench/internal/gate"
	"github.com/tourbench/tourbench/internal/runfile"
	"github.com/tourbench/tourbench/internal/verdict"
)

func TestCombinedTakesTheBestSafeVariantOfEachFamily(t *testing.T) {
	gains := func(v variant, gain float64) *variant {
		v.speedup.Value = gain
		return &v
	}
	both := combined([]*variant{
		gains(variant{family: "bounds", unsafe: true}, 1.5),
		gains(variant{family: "level", buildEnv: []string{"GOAMD64=v3"}}, 1.3),
		gains(variant{family: "level", buildEnv: []string{"GOAMD64=v2"}}, 1.2),
		gains(variant{family: "pgo", pgo: true}, 1.1),
		gains(variant{family: ":batch", settings: ":batch=128"}, 1.1),
		gains(variant{family: "gc", runEnv: []string{"GOGC=400"}}, 1.01),
	})
	const want = "GOAMD64=v3 go build '-pgo=my runs/default.pgo' -o bin/bench ./cmd/bench\nbin/bench run --strategy batch:batch=128"
	if got := strings.Join(both.commands("batch", "my runs/default.pgo"), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLuckCannotWin(t *testing.T) {
	lucky := &variant{name: "lucky", speedup: verdict.Estimate{Value: 1.2}}
	r := Report{standard: &variant{seconds: []float64{1}}, variants: []*variant{lucky}, candidate: lucky, duel: new(gate.Duel)}
	for want, fresh := range map[string]verdict.Estimate{
		"Nothing beat the default: lucky led": {Value: 0.96, Low: 0.9, High: 1.02, Confidence: 0.99},
		"The winner is lucky: 1.25x":          {Value: 0.8, Low: 0.7, High: 0.9, Confidence: 0.99},
	} {
		if r.duel.Ratio = fresh; !strings.Contains(r.String(), want) {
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
