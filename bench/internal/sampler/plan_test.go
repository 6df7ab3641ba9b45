package sampler

import (
	"slices"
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

func TestTheWorkersOfRunParallelTakeTurnsOfSlices(t *testing.T) {
	const calls, wall = 100_000, 10 * time.Millisecond
	surveyed := agent.Result{
		Calls: calls, Timed: wall, CPU: 2 * wall, Workers: 2, HasGoroutines: true,
		Trials: []agent.Trial{{Calls: calls, Timed: wall, Wall: wall}},
	}
	b := &Benchmark{Suite: &Suite{Side: turnTaker{}}, Pace: paceOf(surveyed)}
	pair := Pair{Sides: [2]*Benchmark{b, b}}
	pair.Turns = pair.bestTurns()
	plan := pair.makePlan(1, 0)
	slice := time.Duration(plan.step[0]) * wall / calls
	if pair.Turns != AtSlices || slice < 3*time.Millisecond || slice > 4*time.Millisecond || plan.headSlices == 0 {
		t.Errorf("the turns are %q, with slices of %v: %+v", pair.Turns, slice, plan)
	}
	if b.Pace.IsEmptyLoop(0.001) {
		t.Error("many workers can bring a call below a cycle, and their loop is not empty for that")
	}
}

func TestOneUnluckyProcessDoesNotEndTheTurns(t *testing.T) {
	for _, test := range []struct {
		old  []float64
		want bool
	}{
		{[]float64{0.09}, false},
		{[]float64{0.2}, true},
		{[]float64{0.01, 0.2, 0.01}, false},
		{[]float64{0.09, 0.01, 0.09}, true},
	} {
		pair := Pair{isNextWhole: true, rewarmings: [2][]float64{test.old, slices.Repeat([]float64{0.01}, len(test.old))}}
		if got := pair.losesItsCache(); got != test.want {
			t.Errorf("after %v it says %v", test.old, got)
		}
	}
}
