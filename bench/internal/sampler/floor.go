package sampler

import (
	"maps"
	"math"
	"slices"
)

// A bin is a range of values one percent wide.
type bin int

const binsPerE = 100

func binOf(value float64) bin { return bin(math.Floor(binsPerE * math.Log(value))) }

func (b bin) top() float64 { return math.Exp(float64(b+1) / binsPerE) }

// A histogram counts probes.
type histogram map[bin]int

func (h histogram) total() (probes int) {
	for _, count := range h {
		probes += count
	}
	return probes
}

func (h histogram) median() float64 {
	left := h.total() / 2
	for _, b := range slices.Sorted(maps.Keys(h)) {
		if left -= h[b]; left < 0 {
			return b.top()
		}
	}
	return 0
}

// A probeKind is what the floor depends on.
type probeKind struct {
	load, stores bin
	hadTheAdders bool
}

// loads counts the probes of a whole run.
type loads map[probeKind]int

func (l loads) add(s probedSlices) {
	for i := 1; i < len(s); i++ {
		if probe := s[i].Probe; s.isSteady(i) {
			l[probeKind{binOf(probe.Load()), binOf(probe.StoreLoad()), probe.HadTheAdders()}]++
		}
	}
}

// floor is the lowest load that is common enough to be no accident, or 0 if there is none.
func (l loads) floor() float64 {
	candidates, mostStores := histogram{}, l.mostQuietStores()
	for kind, probes := range l {
		if kind.hadTheAdders && kind.stores.top() <= mostStores {
			candidates[kind.load] += probes
		}
	}
	common := max(20, candidates.total()/400)
	for _, load := range slices.Sorted(maps.Keys(candidates)) {
		if candidates[load] >= common {
			return load.top()
		}
	}
	return 0
}

// mostQuietStores is the highest store load of a quiet probe. A tenant that waits on memory leaves
// the adders free, but halves the store queue as a busy one does. So the probes that lacked the
// adders show what a halved queue costs, if they are too many to be interruptions.
func (l loads) mostQuietStores() float64 {
	const margin = 1.2
	all, contended := 0, histogram{}
	for kind, probes := range l {
		all += probes
		if !kind.hadTheAdders {
			contended[kind.stores] += probes
		}
	}
	if contended.total() <= all/4 {
		return math.Inf(1)
	}
	return contended.median() / margin
}
