package sampler

import (
	"testing"

	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

func TestAWaitForACoreIsNotTakenOutOfASleep(t *testing.T) {
	r := agent.Result{Timed: 4500, Queued: 1000, Slices: agent.Slices{
		{Calls: 1, Nanos: 1000},
		{Calls: 1, Nanos: 700, Queued: 400}, // only 100 of that delayed it
		{Calls: 1, Nanos: 1200, Queued: 500},
		{Calls: 1, Nanos: 600, Queued: 100}, // it was cheap anyway
		{Calls: 1, Nanos: 1000},
	}}
	limitDiscounts(&r)
	if r.Timed != 4900 || r.Queued != 600 || r.Slices[1].Nanos != 1000 {
		t.Errorf("%+v", r)
	}
}

func TestGoroutinesThatLackACoreKeepTheirDiscount(t *testing.T) {
	for _, workers := range []int{0, 2} {
		r := agent.Result{Timed: 2100, Queued: 900, HasGoroutines: true, Workers: workers, Slices: agent.Slices{
			{Calls: 1, Nanos: 1000}, {Calls: 1, Nanos: 100, Queued: 900}, {Calls: 1, Nanos: 1000},
		}}
		limitDiscounts(&r)
		if r.Timed != 2100 {
			t.Errorf("%+v", r)
		}
	}
}
