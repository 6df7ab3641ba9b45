package measure

import (
	"maps"
	"math"
	"slices"
)

// loads counts the probes of a whole run by their load, in bins one percent wide.
type loads map[int]int

const binsPerE = 100

func (l loads) add(s Slices) {
	for i := 1; i < len(s); i++ {
		if s.isSteady(i) && s[i].Probe.HadTheAdders() {
			l[int(math.Floor(binsPerE*math.Log(s[i].Probe.Load())))]++
		}
	}
}

// floor is the lowest load that is common enough to be no accident, or 0 if there is none.
func (l loads) floor() float64 {
	total := 0
	for _, probes := range l {
		total += probes
	}
	for _, bin := range slices.Sorted(maps.Keys(l)) {
		if l[bin] >= max(20, total/400) {
			return math.Exp(float64(bin+1) / binsPerE)
		}
	}
	return 0
}
