package measure

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/runfile"
)

// costing makes a subject with one cost on a shared core, and another by itself.
func costing(shared, alone float64) *Subject {
	return &Subject{Isolated: true, Pace: Reading{Busy: 1}, seconds: alone, Take: func(_ context.Context, o Order) (r Reading, _ error) {
		if r.Seconds = alone; o.Shared {
			r.Seconds = shared
		}
		return r, nil
	}}
}

func TestTheOrderRotates(t *testing.T) {
	var order string
	var subjects []*Subject
	for _, name := range []string{"a", "b", "c"} {
		subjects = append(subjects, &Subject{method: wall{}, Take: func(context.Context, Order) (Reading, error) {
			order += name
			return Reading{}, nil
		}})
	}
	var loop Loop
	for range 3 {
		if err := loop.Round(t.Context(), subjects); err != nil {
			t.Fatal(err)
		}
	}
	if order != "abcbcacab" {
		t.Errorf("the order was %s", order)
	}
}

func TestACoreIsSharedOnlyIfPlainRunsAgree(t *testing.T) {
	if !host.CanPin {
		t.Skip("no core can be shared here")
	}
	for shared, want := range map[float64]runfile.Method{3e-3: runfile.SharedCore, 2.4e-3: runfile.Alternated} {
		s, loop := costing(shared, 3e-3), Loop{SampleTime: time.Millisecond}
		got := loop.Choose(t.Context(), s, costing(1e-3, 1e-3))
		if err := loop.Round(t.Context(), []*Subject{s}); err != nil || got != want || math.Abs(s.Rounds[0].Ratio-3) > 1e-9 {
			t.Errorf("%s gave the ratio %v, want %s and 3: %v", got, s.Rounds[0].Ratio, want, err)
		}
	}
}

// A call cannot take less than it sleeps, nor all the calls more than a clock round them shows. No load can change that.
func TestATimeLiesBetweenTheClocksInsideAndOutside(t *testing.T) {
	const calls = 20
	var inside time.Duration
	began := host.Now()
	r, err := Take(t.Context(), Order{Calls: calls}, func(context.Context) (uint64, error) {
		began := host.Now()
		time.Sleep(5 * time.Millisecond)
		inside += host.Now() - began
		return 1, nil
	}, nil)
	outside := host.Now() - began
	if all := r.Seconds * calls; err != nil || r.Calls != calls || all < inside.Seconds() || all > outside.Seconds() {
		t.Errorf("%d calls of %v s, between %v and %v: %v", r.Calls, r.Seconds, inside, outside, err)
	}
}
