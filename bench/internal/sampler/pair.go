package sampler

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// An Expectation is what is thought of a pair beforehand. The earlier ones get their rounds first.
type Expectation int

// The expectations.
const (
	// Changed is for a benchmark that reaches changed code.
	Changed Expectation = iota
	// Unknown is for one of which nothing is known.
	Unknown
	// Unchanged is for one that cannot reach the change. It gets only short rounds, and becomes Unknown if they show a difference.
	Unchanged
)

// A Pair sets one benchmark against another.
type Pair struct {
	Sides     [2]*Benchmark
	Threshold float64
	Expected  Expectation

	Rounds []record.Round
	// Finding is that of the time.
	Finding stats.Finding
	// Faults has the fault of each side, if any. Either ends the pair.
	Faults [2]*Fault
	Turns  Turns
	// WhyNoTurns is the reason, if turns were tried and given up.
	WhyNoTurns string
	// IsDismissed says that it was ended early, for showing no sign of a difference.
	IsDismissed bool

	plan        plan
	replan      func() plan
	isNextWhole bool
	lastCost    [2]time.Duration // of a short round and of a whole one; 0 before the first
	rewarmings  [2][]float64     // of each side, in the rounds that could tell
	isDone      bool
}

// HasFault reports whether either side has one.
func (p *Pair) HasFault() bool { return p.Faults != [2]*Fault{} }

// fallBack starts again with a plainer kind of turn.
func (p *Pair) fallBack(turns Turns, reason string) {
	p.Turns, p.WhyNoTurns, p.Rounds, p.lastCost = turns, reason, nil, [2]time.Duration{}
	p.plan = p.replan()
}

// add keeps a round, unless it shows that its turns were unfair.
func (p *Pair) add(results [2]agent.Result, layout int, cost time.Duration) {
	if p.Turns == AtSlices {
		limitDiscounts(&results[record.Old])
		limitDiscounts(&results[record.New])
		p.noteRewarming(results)
	}
	if turns, reason := p.objection(results); reason != "" {
		p.fallBack(turns, reason)
		return
	}
	round := record.Round{IsWhole: p.isNextWhole, Layout: layout, Sides: [2]record.Sample{sampleOf(results[0]), sampleOf(results[1])}}
	if p.Turns == AtSlices {
		addHead(&round, pairSlices(results), p.plan.headSlices)
	}
	isParallel := p.Sides[record.Old].Pace.IsParallel || p.Sides[record.New].Pace.IsParallel
	if isParallel && round.Base > 0 {
		round.RatioError = math.Hypot(round.RatioError, sharingLuck(round))
	}
	if slices.ContainsFunc(results[:], isCrowded) && !p.Sides[record.New].UsesOwnClock {
		uncorrected := func(r agent.Result) float64 { return float64(r.Timed+r.Queued) / float64(r.Calls) }
		round.Uncorrected = uncorrected(results[record.New]) / uncorrected(results[record.Old])
	}
	p.Rounds = append(p.Rounds, round)
	p.lastCost[kindOf(round.IsWhole)] = cost
}

func kindOf(isWhole bool) int {
	if isWhole {
		return 1
	}
	return 0
}

// objection says how a round's turns changed the cost of a call, and what to use instead. The reason is empty if they did not.
func (p *Pair) objection(results [2]agent.Result) (instead Turns, reason string) {
	const telling = 10 * time.Millisecond
	worksWhilePaused := func(r agent.Result) bool { return r.HasGoroutines && r.Paused > telling && r.PausedCPU > r.Paused/4 }
	waits := func(r agent.Result) bool { return r.Timed > 10*telling && coresOf(r) < 0.85 }
	switch {
	case p.Turns == AtSlices && slices.ContainsFunc(results[:], worksWhilePaused):
		return Apart, "it keeps working between its turns"
	case p.Turns == ByClock && slices.ContainsFunc(results[:], waits):
		return NoTurns, "it waits, and a wait goes on while it is paused"
	case p.Turns == AtSlices && p.losesItsCache():
		return NoTurns, "its data leaves the cache during the other side's turns"
	}
	return p.Turns, ""
}

// WholeRounds returns those.
func (p *Pair) WholeRounds() []record.Round {
	return slices.DeleteFunc(slices.Clone(p.Rounds), func(r record.Round) bool { return !r.IsWhole })
}

func (p *Pair) hasTime() bool { return p.both(func(b *Benchmark) bool { return b.First.Seconds > 0 }) }

func (p *Pair) firstRatio() float64 {
	return stats.Ratio(p.Sides[record.New].First.Seconds, p.Sides[record.Old].First.Seconds)
}

// observations are those of the time. The survey counts as one beside a single round, so that two calls a side can show a gross change.
func (p *Pair) observations() (all []stats.Observation) {
	for _, r := range p.Rounds {
		all = append(all, stats.Observation{
			Ratio: r.Ratio(), IsWhole: r.IsWhole, Layout: r.Layout,
			Head: r.Head, Base: r.Base, RatioError: r.RatioError,
		})
	}
	if len(all) < 2 {
		all = append(all, stats.Observation{Ratio: p.firstRatio()})
	}
	return all
}

// Time is the ratio of the times, with an interval that is wrong with the chance alpha.
func (p *Pair) Time(alpha float64) stats.Estimate {
	if !p.hasTime() {
		return stats.Exactly(1)
	}
	ratio := stats.Paired(p.observations(), alpha)
	if !p.IsCrowded() {
		return ratio
	}
	var uncorrected []stats.Observation
	for _, r := range p.Rounds {
		if r.Uncorrected > 0 {
			uncorrected = append(uncorrected, stats.Observation{Ratio: r.Uncorrected, IsWhole: r.IsWhole, Layout: r.Layout})
		}
	}
	return ratio.Covering(stats.Paired(uncorrected, alpha))
}

// Samples returns a sample of each side for each round, as whole rounds would have given them.
//
// A short round misses what is rare, and spreads a set-up over few calls. So its times are scaled by what the whole
// rounds add, and its counts are theirs. How the samples scatter is as measured.
func (p *Pair) Samples() (sides [2]record.Samples) {
	if len(p.Rounds) == 0 {
		return [2]record.Samples{{p.Sides[record.Old].First}, {p.Sides[record.New].First}}
	}
	wholes := p.WholeRounds()
	oldSeconds := func(r record.Round) float64 {
		if r.Head > 0 {
			return r.HeadSeconds
		}
		return r.Sides[record.Old].Seconds
	}
	head := func(r record.Round) float64 {
		if r.Head > 0 {
			return r.Head
		}
		return stats.Ratio(r.Sides[record.New].Seconds, r.Sides[record.Old].Seconds)
	}
	median := func(rounds []record.Round, figure func(record.Round) float64) float64 {
		var values []float64
		for _, r := range rounds {
			values = append(values, figure(r))
		}
		return stats.Median(values)
	}
	level, change := 1.0, 1.0
	if len(wholes) > 0 && p.hasTime() {
		wholeSeconds := median(wholes, func(r record.Round) float64 { return r.Sides[record.Old].Seconds })
		level = wholeSeconds / median(p.Rounds, oldSeconds)
		change = p.Time(stats.Alpha).Value / median(p.Rounds, head)
	}
	for i, r := range p.Rounds {
		counted := r
		if !r.IsWhole && len(wholes) > 0 {
			counted = wholes[i%len(wholes)]
		}
		seconds := [2]float64{level * oldSeconds(r), level * oldSeconds(r) * change * head(r)}
		for side := range sides {
			sides[side] = append(sides[side], withSeconds(counted.Sides[side], seconds[side]))
		}
	}
	return sides
}

// withSeconds scales all that follows from a sample's time.
func withSeconds(s record.Sample, seconds float64) record.Sample {
	scale := stats.Ratio(seconds, s.Seconds)
	s.Seconds, s.CPUSeconds, s.Cycles = seconds, s.CPUSeconds*scale, s.Cycles*scale
	if speed, hasSpeed := s.Reported[record.SpeedUnit]; hasSpeed {
		s.Reported = maps.Clone(s.Reported)
		s.Reported[record.SpeedUnit] = speed / scale
	}
	return s
}

// WholeCalls returns those of each side in a whole round.
func (p *Pair) WholeCalls() [2]int { return p.plan.whole }
