package sampler

import (
	"math"
	"slices"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
)

var (
	quietProbe  = probeOf(2600, 2800)
	sharedProbe = probeOf(5100, 5500)
)

// probeOf takes cycles, since the clock that a probe shows depends on how fast this machine multiplies.
func probeOf(adds, stores float64) host.Probe {
	p := host.Probe{Chain: 1000}
	p.Adds, p.Stores = uint16(adds/p.GHz()), uint16(stores/p.GHz())
	return p
}

// simulate makes rounds of a call whose second half costs three times its first. Another tenant
// slows it by half, except for a spell that begins at a new place each round.
func simulate(rounds, quietPlaces int) []probedRound {
	const places = 100
	readings := make([]probedRound, rounds)
	for round := range readings {
		isQuiet := func(place int) bool { return (place+17*round+places)%places < quietPlaces }
		r := probedRound{Sample: record.Sample{Calls: 1, Seconds: 1}}
		for place := -1; place < places; place++ {
			slice := probedSlice{Place: uint32(max(0, place)), Nanos: 10_000, Probe: quietProbe}
			if place >= places/2 {
				slice.Nanos *= 3
			}
			if !isQuiet(place) {
				slice.Nanos, slice.Probe = slice.Nanos*3/2, sharedProbe
			}
			r.Slices = append(r.Slices, slice)
		}
		readings[round] = r
	}
	return readings
}

func TestQuietSlicesGiveTheCostOfTheWholeCall(t *testing.T) {
	want := 50 * (10_000 + 30_000) * quietProbe.GHz()
	for round, got := range quietCycles(simulate(12, 30), quietProbe.Load()) {
		if math.Abs(got/want-1) > 0.001 {
			t.Errorf("round %d: %.0f cycles, want %.0f", round, got, want)
		}
	}
}

func TestQuietCyclesAreForOneCall(t *testing.T) {
	rounds := simulate(2, 100)
	rounds[1].Calls, rounds[1].Slices = 3, slices.Concat(rounds[1].Slices, rounds[1].Slices[1:], rounds[1].Slices[1:])
	if got := quietCycles(rounds, quietProbe.Load()); math.Abs(got[1]/got[0]-1) > 0.001 {
		t.Errorf("one call and three gave %v", got)
	}
}

func TestARoundIsNotItsOwnYardstick(t *testing.T) {
	// Each round is quiet where the other is not, and the second is a tenth slower there.
	rounds := simulate(2, 17)
	for i, slice := range rounds[1].Slices {
		if slice.Probe == quietProbe {
			rounds[1].Slices[i].Nanos += slice.Nanos / 10
		}
	}
	if got := quietCycles(rounds, quietProbe.Load()); math.Abs(got[1]/got[0]-1) < 0.05 {
		t.Errorf("the rounds agree better than they deserve: %v", got)
	}
}

func TestACoreThatNeverFallsQuietGivesNoFigure(t *testing.T) {
	rounds, seen := simulate(12, 0), loads{}
	for _, r := range rounds {
		seen.add(r.Slices)
	}
	if got := quietCycles(rounds, seen.floor()); slices.Max(got) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestTheCollectorsWorkIsAddedToTheQuietCost(t *testing.T) {
	const collection = 400_000 // nanoseconds, and so a fifth of the call
	rounds := simulate(12, 100)
	for round := range rounds {
		rounds[round].Bytes = 2 * collecting
		rounds[round].Slices[1+7*round].Nanos += collection
	}
	want := (50*(10_000+30_000) + collection) * quietProbe.GHz()
	for round, got := range quietCycles(rounds, quietProbe.Load()) {
		if math.Abs(got/want-1) > 0.001 {
			t.Errorf("round %d: %.0f cycles, want %.0f", round, got, want)
		}
	}
}
