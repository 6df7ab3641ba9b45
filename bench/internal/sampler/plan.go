package sampler

import (
	"math"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

// Turns says what ends a side's turn.
type Turns string

// The ways, from the best to the worst.
const (
	// AtSlices is for a benchmark with a loop. The sides hand over to each other.
	AtSlices Turns = "slices"
	// ByClock is for one with long calls or no loop. The harness pauses it, which suits only code that never waits.
	ByClock Turns = "clock"
	// NoTurns runs one side after the other, while both are alive.
	NoTurns Turns = "none"
	// Apart is NoTurns with one process at a time, for what holds a lock or a port, or works while it should be paused.
	Apart Turns = "apart"
)

// The lengths, in seconds.
const (
	// sliceLength makes reading the clock cost about a thousandth.
	sliceLength = 25e-6
	// turnLength is shorter than most spells of another tenant's, and ten times the cost of handing over.
	turnLength = 0.5e-3
	// clockTurn is longer, since pausing a process costs more.
	clockTurn = 2e-3
	// longestSlice is the longest that cancels more noise than turns by the clock.
	longestSlice = 12e-3
	// shortRound is about as long as it takes to start a process.
	shortRound = 0.016
	// shortRoundWithoutSlices is longer, since a total is far noisier than a median of slices.
	shortRoundWithoutSlices = 0.05
)

// A plan is the calls of a pair's rounds. Each array has the old side and the new.
type plan struct {
	short, whole [2]int
	step         [2]int
	lead         int
	// headSlices is the number that every round has. It is 0 if they are too few for a median.
	headSlices int
}

func (t Turns) String() string {
	return map[Turns]string{AtSlices: "turns of slices", ByClock: "turns by the clock", NoTurns: "one after the other", Apart: "one side at a time"}[t]
}

func (p *Pair) paces() [2]Pace { return [2]Pace{p.Sides[record.Old].Pace, p.Sides[record.New].Pace} }

func (p *Pair) both(holds func(*Benchmark) bool) bool {
	return holds(p.Sides[record.Old]) && holds(p.Sides[record.New])
}

func (p *Pair) bestTurns() Turns {
	canTurn := p.both(func(b *Benchmark) bool { return b.Suite.Side.TakesTurns() && !b.UsesOwnClock })
	hasLoop := p.both(func(b *Benchmark) bool { return b.Pace.LeastStep > 0 })
	hasShortSlices := p.both(func(b *Benchmark) bool { return float64(b.Pace.LeastStep)*b.Pace.Wall <= longestSlice })
	canBePaused := p.both(func(b *Benchmark) bool {
		mayReadTimer := len(b.First.Reported) > 1 || len(b.First.Reported) == 1 && b.First.Reported[record.SpeedUnit] == 0
		onlyComputes := computesAlone(b.Pace.Cores) && !b.Pace.MayWait // a sleep would pass unseen during a pause
		return onlyComputes && !b.Pace.HasGoroutines && !b.Pace.StopsTimer && !mayReadTimer
	})
	switch {
	case !canTurn:
		return NoTurns
	case hasLoop && (hasShortSlices || !canBePaused):
		return AtSlices
	case canBePaused:
		return ByClock
	}
	return NoTurns
}

// farApart is the ratio past which the slower side is not made to keep up with the faster.
const farApart = 4

// callsIn gives both sides the same number, since the cost of a call can depend on it, unless they are far apart.
func (p *Pair) callsIn(seconds float64) [2]int {
	paces := p.paces()
	own := [2]int{paces[record.Old].CallsIn(seconds), paces[record.New].CallsIn(seconds)}
	if max(paces[0].Wall, paces[1].Wall) > farApart*min(paces[0].Wall, paces[1].Wall) {
		return own
	}
	same := int(math.Round(math.Sqrt(float64(own[0]) * float64(own[1]))))
	return [2]int{same, same}
}

// makePlan takes the seconds of a whole round, or else its calls.
func (p *Pair) makePlan(wholeSeconds float64, wholeCalls int) plan {
	pl := plan{whole: p.callsIn(wholeSeconds), short: p.callsIn(shortRoundWithoutSlices)}
	if wholeCalls > 0 {
		pl.whole = [2]int{wholeCalls, wholeCalls}
	}
	if p.Turns == AtSlices {
		p.planSlices(&pl)
	}
	// A short round that saves little may as well be whole.
	if 2*pl.short[record.Old] >= pl.whole[record.Old] && 2*pl.short[record.New] >= pl.whole[record.New] {
		pl.short, pl.headSlices = pl.whole, 0
	}
	return pl
}

func (p *Pair) planSlices(pl *plan) {
	paces := p.paces()
	// Both sides need the same number of slices, so the coarser one decides.
	slices := math.MaxInt
	for side, pace := range paces {
		slices = min(slices, pl.whole[side]/max(pace.LeastStep, pace.CallsIn(sliceLength)))
	}
	slices = min(max(1, slices), agent.MostSlices/2)
	var seconds float64 // of a slice
	for side, pace := range paces {
		pl.step[side] = max(1, pl.whole[side]/slices)
		seconds += float64(pl.step[side]) * pace.Wall / 2
	}
	pl.lead = max(1, int(math.Round(turnLength/2/seconds)))

	if head := headSlices(seconds); head > 0 {
		pl.headSlices, pl.short = head, [2]int{head * pl.step[record.Old], head * pl.step[record.New]}
	}
}

// headSlices is the number in a short round, given the seconds of one. It is 0 if too few are affordable for a median.
func headSlices(seconds float64) int {
	const fewest, enough, mostSeconds = 12, 48, 0.1
	if fewest*seconds > mostSeconds {
		return 0
	}
	affordable := int(shortRoundWithoutSlices / seconds)
	return max(fewest, min(enough, affordable), int(shortRound/seconds))
}

// order is for one side of a round.
func (p *Pair) order(side int, isWhole bool) agent.Order {
	o := agent.Order{Action: agent.Measure, Calls: p.plan.calls(isWhole)[side], Call: duration(p.Sides[side].Pace.Call)}
	if p.Turns == AtSlices {
		o.Step, o.Lead, o.Second = p.plan.step[side], p.plan.lead, side != p.firstSide()
	}
	return o
}

// canShareACore is true where pinning takes nothing from either side. The collector's threads stay free.
func (p *Pair) canShareACore() bool {
	const oneThread = 1.03
	return p.both(func(b *Benchmark) bool { return b.Pace.Cores < oneThread })
}

func (pl plan) calls(isWhole bool) [2]int {
	if isWhole {
		return pl.whole
	}
	return pl.short
}

// firstSide changes with each round, so that a steady drift cancels.
func (p *Pair) firstSide() int { return len(p.Rounds) % 2 }

// seconds is the expected length of a round.
func (p *Pair) seconds(isWhole bool) (seconds float64) {
	for side, pace := range p.paces() {
		seconds += pace.Seconds(p.plan.calls(isWhole)[side])
	}
	return seconds
}
