package measure

import (
	"math"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/runfile"
)

func TestRatioOfBenchmarksOnOneCore(t *testing.T) {
	reading := func(seconds, cpu, untimed float64) Reading {
		return Reading{Sample: runfile.Sample{Calls: 100, Seconds: seconds}, Process: ProcessTime{cpu, untimed}}
	}
	anchor := reading(1e-3, 0.104, 0.004)
	for name, c := range map[string]struct {
		subject Reading
		want    float64
	}{
		"an error in the untimed part is no change": {reading(0.99e-3, 0.104, 0.005), 1},
		"more work is":             {reading(1.02e-3, 0.107, 0.004), 1.03},
		"a longer set-up is not":   {reading(1e-3, 0.107, 0.007), 1},
		"a timer alone is trusted": {reading(2e-3, 0, 0), 2},
	} {
		if got := ratio(c.subject, anchor); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: the ratio is %v, want %v", name, got, c.want)
		}
	}
}
