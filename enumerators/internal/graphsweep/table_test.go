package graphsweep

import (
	"math/rand/v2"
	"testing"

	"github.com/tourbench/tourbench/internal/memory"
)

// In a sweep, states that differ in one word seldom meet in the index. Here many must.
func TestStatesThatShareAWordStayApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var states []state
	for range 1000 {
		states = append(states, state{present, random.Uint64()}, state{present | random.Uint64(), 1})
	}
	sums := table{account: new(memory.Account)}
	defer sums.release()
	if err := sums.prepare(len(states), 1); err != nil {
		t.Fatal(err)
	}
	sums.add(states, []uint64{1})
	sums.add(states, []uint64{2})
	if entries := len(sums.entries) / sums.stride; entries != len(states) || sums.entries[2] != 3 {
		t.Errorf("%d states made %d entries, and the first counts %d", len(states), entries, sums.entries[2])
	}
}
