package turns

import (
	"slices"
	"testing"
	"time"
)

func TestSidesWhosePacesCameOutDifferentAreTreatedAlike(t *testing.T) {
	m := &Match{Sides: [2]*Benchmark{
		{Pace: Pace{Call: 1e-6, Bytes: 500, HeapGoal: 4 << 20, Threaded: true}},
		{Pace: Pace{Call: 3e-6, Bytes: 100, HeapGoal: 4 << 20}},
	}}
	if before, after := m.warmUps(Old), m.warmUps(New); len(before) != 2 || !slices.Equal(before, after) {
		t.Errorf("the warm-ups have %v and %v calls", before, after)
	}
	const calls = 50_000 // a long turn for the one, and a short one for the other
	if before, after := m.order(Old, calls, 0), m.order(New, calls, 0); before != after {
		t.Errorf("the orders are %+v and %+v", before, after)
	}
}

func TestAPaceThatProvesFarTooSlowIsCorrected(t *testing.T) {
	reading := sum([]Turn{{Calls: 1000, Wall: time.Millisecond}}, 0)
	for surveyed, wantRounds := range map[float64]int{2e-6: 1, 20e-6: 0} {
		m := &Match{Sides: [2]*Benchmark{{Pace: Pace{Call: surveyed}}, {Pace: Pace{Call: surveyed}}}, Rounds: [][2]Reading{{reading, reading}}}
		m.checkPaces()
		if calls := m.calls(0.002)[New]; len(m.Rounds) != wantRounds || calls != 2000-1000*wantRounds {
			t.Errorf("from %g s a call: %d rounds are kept, and a turn has %d calls", surveyed, len(m.Rounds), calls)
		}
	}
}
