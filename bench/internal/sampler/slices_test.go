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
