package sampler

import (
	"math"
	"slices"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/host"
)

func TestTheFloorIsThatOfAQuietCore(t *testing.T) {
	lightlyShared, interrupted := probeOf(3200, 5400), probeOf(9000, 2800)
	for name, c := range map[string]struct {
		probes map[host.Probe]int
		want   float64
	}{
		"always quiet":            {map[host.Probe]int{quietProbe: 1000}, quietProbe.Load()},
		"quiet, with interrupts":  {map[host.Probe]int{quietProbe: 1000, interrupted: 100}, quietProbe.Load()},
		"seldom quiet":            {map[host.Probe]int{quietProbe: 30, lightlyShared: 20_000, sharedProbe: 60_000}, quietProbe.Load()},
		"at best lightly shared":  {map[host.Probe]int{lightlyShared: 2000, sharedProbe: 6000}, 0},
		"quiet too seldom to say": {map[host.Probe]int{quietProbe: 5, sharedProbe: 6000}, 0},
	} {
		seen := loads{}
		for probe, count := range c.probes {
			seen.add(slices.Repeat(probedSlices{{Probe: probe}}, count+1))
		}
		if got := seen.floor(); math.Abs(got-c.want) > 0.011*c.want {
			t.Errorf("%s: the floor is %.3f, want %.3f", name, got, c.want)
		}
	}
}
