package sampler

import (
	"math"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// A slicePair is the same calls on both sides, at nearly the same moment.
type slicePair [2]agent.Slice

// pairSlices leaves out the slices without calls, such as the set-up before a loop.
func pairSlices(results [2]agent.Result) (pairs []slicePair) {
	var own [2]agent.Slices
	for side, r := range results {
		own[side] = slices.DeleteFunc(slices.Clone(r.Slices), func(s agent.Slice) bool { return s.Calls == 0 })
	}
	for k := range min(len(own[record.Old]), len(own[record.New])) {
		pairs = append(pairs, slicePair{own[record.Old][k], own[record.New][k]})
	}
	return pairs
}

func nanosPerCall(s agent.Slice) float64 { return max(1, float64(s.Nanos)) / float64(s.Calls) }

// limitDiscounts lets no slice fall below the usual cost for its wait for a core. A thread may have waited in vain,
// while its goroutine slept or ran on another, and the kernel does not say so.
//
// That needs slices that were undisturbed. Goroutines that lack a core slow every slice, and not only those that were discounted.
func limitDiscounts(r *agent.Result) {
	workersHadCores := r.Workers > 0 && r.Queued < r.Timed/4
	if r.HasGoroutines && !workersHadCores {
		return
	}
	var undisturbed []float64
	for _, s := range r.Slices {
		if s.Calls > 0 && s.Queued == 0 {
			undisturbed = append(undisturbed, nanosPerCall(s))
		}
	}
	usual := stats.Median(undisturbed)
	for i, s := range r.Slices {
		shortfall := float32(usual)*float32(s.Calls) - s.Nanos
		restored := max(0, min(shortfall, s.Queued))
		r.Slices[i].Nanos += restored
		r.Timed += time.Duration(restored)
		r.Queued -= time.Duration(restored)
	}
}

func outsideCollections(pairs []slicePair) []slicePair {
	return slices.DeleteFunc(slices.Clone(pairs), func(p slicePair) bool { return p[record.Old].Collecting || p[record.New].Collecting })
}

// typical returns the median ratio of some slices, and the old side's median seconds a call. It leaves out the
// collections, which the two sides meet in different slices, unless little else is left.
func typical(pairs []slicePair) (ratio, oldSeconds float64) {
	kept := outsideCollections(pairs)
	const fewest = 8
	if len(kept) < max(fewest, len(pairs)/8) {
		kept = pairs
	}
	ratios, olds := make([]float64, len(kept)), make([]float64, len(kept))
	for i, p := range kept {
		olds[i] = nanosPerCall(p[record.Old])
		ratios[i] = nanosPerCall(p[record.New]) / olds[i]
	}
	return stats.Median(ratios), stats.Median(olds) / 1e9
}

// addHead fills in what a round's slices say.
func addHead(round *record.Round, pairs []slicePair, headSlices int) {
	if headSlices == 0 || 2*len(pairs) < headSlices {
		return
	}
	cold := headSlices / 4 // the side that starts has lost its cache to the other's set-up
	round.Head, round.HeadSeconds = typical(pairs[cold:min(headSlices, len(pairs))])
	if round.IsWhole {
		round.Base, _ = typical(pairs)
		round.RatioError = math.Hypot(math.Sqrt(totalVariance(pairs)), collectorLuck(pairs))
	}
}

// collectorLuck is the standard error that collections add. Their cost differs between processes by more than it does within one.
func collectorLuck(pairs []slicePair) float64 {
	const luck, negligibleShare = 0.005, 0.01
	if collecting := len(pairs) - len(outsideCollections(pairs)); float64(collecting) > negligibleShare*float64(len(pairs)) {
		return luck
	}
	return 0
}

// sharingLuck is the standard error that parallel workers add. They can come to share a cache line at any moment, and
// cost several times as much from then on. So however far a whole round moves from its head, only more rounds make that a cost.
func sharingLuck(round record.Round) float64 { return math.Abs(math.Log(round.Ratio()/round.Head)) / 2 }

// totalVariance is that of the logarithm of the ratio of the sums. It is how unevenly the sides share out their time among some blocks.
func totalVariance(pairs []slicePair) float64 {
	const blocks = 20
	var totals [2]float64
	for _, p := range pairs {
		for side, slice := range p {
			totals[side] += float64(slice.Nanos)
		}
	}
	differences := make([]float64, blocks)
	for k, p := range pairs {
		differences[k*blocks/len(pairs)] += float64(p[record.New].Nanos)/totals[record.New] - float64(p[record.Old].Nanos)/totals[record.Old]
	}
	return blocks * stats.NoiseVariance(differences)
}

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
