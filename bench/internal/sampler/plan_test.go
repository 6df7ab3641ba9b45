package sampler

import (
	"testing"
	"time"

	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

// turnTaker is a side of which only that is asked.
type turnTaker struct{ Side }

func (turnTaker) TakesTurns() bool { return true }

func TestASleepThatWasTakenForAWaitForACoreRulesOutPauses(t *testing.T) {
	const call = 20 * time.Millisecond
	for queued, want := range map[time.Duration]Turns{0: ByClock, call / 4: AtSlices} {
		surveyed := agent.Result{
			Calls: 1, Timed: call, CPU: call, Queued: queued,
			Longest: agent.Stretch{To: time.Time{}.Add(call + queued)},
			Trials:  []agent.Trial{{Calls: 1, Timed: call, Wall: call + queued}},
			Slices:  agent.Slices{{Calls: 1, Nanos: float32(call)}},
		}
		b := &Benchmark{Suite: &Suite{Side: turnTaker{}}, Pace: paceOf(surveyed)}
		pair := Pair{Sides: [2]*Benchmark{b, b}}
		if got := pair.bestTurns(); got != want {
			t.Errorf("after a wait of %v the turns are %q, want %q", queued, got, want)
		}
	}
}
