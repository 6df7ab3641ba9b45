package sampler

import (
	"time"

	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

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

// isCrowded says that several threads waited for cores. What they would have done otherwise is then an estimate.
func isCrowded(r agent.Result) bool {
	const severalThreads, muchWaiting = 1.3, 0.1
	wall := float64(r.Timed + r.Queued)
	return float64(r.Demand) > severalThreads*wall && float64(r.Queued) > muchWaiting*wall
}

// IsCrowded reports whether the benchmark's threads mostly had to share their cores with other programs.
func (p *Pair) IsCrowded() bool {
	crowded := 0
	for _, round := range p.Rounds {
		if round.Uncorrected > 0 {
			crowded++
		}
	}
	return 2*crowded > len(p.Rounds)
}
