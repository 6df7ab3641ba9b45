package sampler

import (
	"math"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// rewarming is the share by which a side is slower for having to refill the caches at the start of each turn.
// There may be too few turns to tell.
func rewarming(own agent.Slices, slicesInATurn int) (share float64, canTell bool) {
	byPlace := make([][]float64, slicesInATurn)
	place := slicesInATurn
	for _, s := range own {
		if place++; s.OpensTurn {
			place = 0
		}
		if place < slicesInATurn && s.Calls > 0 && !s.Collecting {
			byPlace[place] = append(byPlace[place], nanosPerCall(s))
		}
	}
	const fewestTurns, fewestSlices = 12, 80
	if turns := len(byPlace[slicesInATurn-1]); turns < fewestTurns || turns*slicesInATurn < fewestSlices {
		return 0, false
	}
	var all, late float64
	lateFrom := slicesInATurn * 2 / 3
	for place, costs := range byPlace {
		cost := stats.Median(costs)
		all += cost / float64(slicesInATurn)
		if place >= lateFrom {
			late += cost / float64(slicesInATurn-lateFrom)
		}
	}
	return all/late - 1, true
}

func (p *Pair) noteRewarming(results [2]agent.Result) {
	for side, r := range results {
		if share, canTell := rewarming(r.Slices, 2*p.plan.lead); canTell {
			p.rewarmings[side] = append(p.rewarmings[side], share)
		}
	}
}

// losesItsCache asks for more from a few rounds than from several, since one process may only be unlucky in its pages.
func (p *Pair) losesItsCache() bool {
	const several, diluting = 3, 0.3
	unequal := 0.04
	switch rounds := min(len(p.rewarmings[record.Old]), len(p.rewarmings[record.New])); {
	case rounds == 0, rounds < several && !p.isNextWhole:
		return false
	case rounds < several:
		unequal = 0.1
	}
	before, after := stats.Median(p.rewarmings[record.Old]), stats.Median(p.rewarmings[record.New])
	return math.Abs(after-before) > unequal+min(before, after)/2 || max(before, after) > diluting
}
