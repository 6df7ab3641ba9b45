package sampler

import (
	"math"
	"slices"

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
