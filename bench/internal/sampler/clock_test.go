package sampler

import (
	"testing"
	"time"

	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

func TestAWaitingBenchmarkIsNotChargedForItsPauses(t *testing.T) {
	between := func(from, to int64) agent.Stretch {
		return agent.Stretch{From: time.UnixMilli(from), To: time.UnixMilli(to)}
	}
	var clock turnClock
	clock.pauses[1] = []agent.Stretch{between(90, 110), between(130, 160), between(250, 300)}
	result := agent.Result{Timed: 100 * time.Millisecond, CPU: 5 * time.Millisecond, Longest: between(100, 200)}
	clock.discount(1, &result)
	if result.Timed != 60*time.Millisecond {
		t.Errorf("100ms with 40ms of pauses in them are timed as %v", result.Timed)
	}
}
