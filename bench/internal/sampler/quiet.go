package sampler

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// The slices of a call do not all cost the same, and only some are quiet. So each place in the
// call gets a weight, what it usually costs, and a round is judged by how its quiet slices
// compare with their weights:
//
//	place            0    1    2    3
//	weight         100  300  200  400    1000 in all, from the other rounds
//	this round     102    -  204    -    the quiet ones are 2% over, so the call is 1020
//
// The weights leave out the round itself. Otherwise a place that was quiet only once would be
// compared with itself, and the rounds would agree better than they deserve.

const (
	quietLoad = 1.08 // of the floor
	// steadyClock is how far two probes may differ in their clock. More means that one was interrupted.
	steadyClock = 1.04
	// A slice this many times its weight holds an interruption or a collection. Sharing a core costs less.
	irregular = 2.5
	// leastQuiet is the number of quiet slices from which a round has a figure.
	leastQuiet = 8
	// collecting is the rate of allocation, in bytes a second, from which the collector matters.
	collecting = 20 << 20
)

// A probedSlice is a stretch of work, and the probe after it.
type probedSlice struct {
	// Place is its index within the call.
	Place uint32
	Nanos float32
	Probe host.Probe
}

// probedSlices begin with an empty one, for the probe before the first.
type probedSlices []probedSlice

type probedRound struct {
	record.Sample
	Slices probedSlices
}

func newProbedRound(r agent.Result) probedRound {
	round := probedRound{Sample: sampleOf(r)}
	place := uint32(0)
	for i, s := range r.Slices {
		round.Slices = append(round.Slices, probedSlice{place, max(1, s.Nanos), host.Probe(s.Probe)})
		if place++; i == 0 || s.Calls > 0 {
			place = 0
		}
	}
	return round
}

func (s probedSlices) isSteady(i int) bool {
	before, after := float64(s[i-1].Probe.Chain), float64(s[i].Probe.Chain)
	return max(before, after) <= steadyClock*min(before, after)
}

func (s probedSlices) isQuiet(i int, floor float64) bool {
	before, after := s[i-1].Probe, s[i].Probe
	return max(before.Load(), after.Load()) <= quietLoad*floor && s.isSteady(i)
}

// An observation is one slice, in cycles.
type observation struct {
	round  int
	cycles float64
	quiet  bool
}

// observe sorts the slices of all the rounds by their place.
func observe(rounds []probedRound, floor float64) (byPlace [][]observation) {
	for round, r := range rounds {
		ghz := r.Slices.ghz()
		for i := 1; i < len(r.Slices); i++ {
			slice := r.Slices[i]
			o := observation{round, float64(slice.Nanos) * ghz, r.Slices.isQuiet(i, floor)}
			if o.quiet {
				o.cycles = float64(slice.Nanos) * (r.Slices[i-1].Probe.GHz() + slice.Probe.GHz()) / 2
			}
			for len(byPlace) <= int(slice.Place) {
				byPlace = append(byPlace, nil)
			}
			byPlace[slice.Place] = append(byPlace[slice.Place], o)
		}
	}
	return byPlace
}

func (s probedSlices) ghz() float64 {
	clocks := make([]float64, len(s))
	for i, slice := range s {
		clocks[i] = slice.Probe.GHz()
	}
	return stats.Median(clocks)
}

// weigh returns what each place costs on a quiet core, going by every round but one.
func weigh(byPlace [][]observation, without int) []float64 {
	weights, disturbed := make([]float64, len(byPlace)), make([]float64, len(byPlace))
	var quiet, busy, slowdowns []float64
	for place, observations := range byPlace {
		quiet, busy = quiet[:0], busy[:0]
		for _, o := range observations {
			switch {
			case o.round == without:
			case o.quiet:
				quiet = append(quiet, o.cycles)
			default:
				busy = append(busy, o.cycles)
			}
		}
		weights[place], disturbed[place] = lowerMiddle(quiet), lowerMiddle(busy)
		if len(quiet) > 0 && len(busy) > 0 {
			slowdowns = append(slowdowns, disturbed[place]/weights[place])
		}
	}
	slowdown := cmp.Or(stats.Median(slowdowns), 1)
	for place, weight := range weights {
		switch scaled := disturbed[place] / slowdown; {
		case weight == 0, scaled > 0 && weight > irregular*scaled:
			weights[place] = scaled
		}
	}
	return weights
}

// lowerMiddle sorts values. Of two it takes the lower, since noise only adds.
func lowerMiddle(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

// ratios are the costs of some slices over their weights.
type ratios struct{ values, weights []float64 }

func (r *ratios) add(cost, weight float64) {
	r.values, r.weights = append(r.values, cost/weight), append(r.weights, weight)
}

func (r *ratios) median() float64 {
	stat.SortWeighted(r.values, r.weights)
	return stat.Quantile(0.5, stat.Empirical, r.values, r.weights)
}

// roundCycles is what a round would have cost on a quiet core, or 0 if too little of it was quiet.
func roundCycles(byPlace [][]observation, weights []float64, round int) float64 {
	var total float64
	var quiet ratios
	for place, observations := range byPlace {
		for _, o := range observations {
			if o.round != round {
				continue
			}
			weight := cmp.Or(weights[place], o.cycles)
			total += weight
			if o.quiet && o.cycles <= irregular*weight {
				quiet.add(o.cycles, weight)
			}
		}
	}
	if len(quiet.values) < leastQuiet {
		return 0
	}
	return total * quiet.median()
}

// collectorFactor is how much more the slices took than their medians say. A median drops the collector's
// work, which is in a few long slices, and those are seldom quiet. So each slice is set against its
// neighbours in time, which met the same disturbance, and the whole round counts.
func (s probedSlices) collectorFactor(weights []float64) float64 {
	const neighbours = 32
	var spent, usual float64
	for group := range slices.Chunk(s[1:], neighbours) {
		var local ratios
		for _, slice := range group {
			if weight := weights[slice.Place]; weight > 0 {
				local.add(float64(slice.Nanos), weight)
				spent += float64(slice.Nanos)
			}
		}
		if len(local.values) > 0 {
			usual += floats.Sum(local.weights) * local.median()
		}
	}
	if usual == 0 {
		return 1
	}
	return spent / usual
}

// quietCycles returns the cycles of one call in each round, or 0 for a round that had too little quiet.
func quietCycles(rounds []probedRound, floor float64) []float64 {
	byPlace := observe(rounds, floor)
	cycles := make([]float64, len(rounds))
	for round, r := range rounds {
		without := round
		if len(rounds) == 1 {
			without = -1
		}
		weights := weigh(byPlace, without)
		cycles[round] = roundCycles(byPlace, weights, round) / float64(r.Calls)
		if collects := r.Bytes/r.Seconds > collecting; collects && cycles[round] > 0 {
			cycles[round] *= r.Slices.collectorFactor(weights)
		}
	}
	return cycles
}
