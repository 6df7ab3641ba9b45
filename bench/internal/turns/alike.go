package turns

import "slices"

// This file treats the two sides of a match alike. Their paces are rough, and whatever one side alone
// got on account of its own, a longer warm-up or a collection, would read as a difference in every round.

// farApart is the ratio past which the slower side is not made to keep up with the faster.
const farApart = 4

// calls gives both sides the same number, since the cost of a call can depend on it, unless they have shown themselves far apart.
func (m *Match) calls(seconds float64) [2]int {
	calls := [2]int{m.Sides[Old].Pace.CallsIn(seconds), m.Sides[New].Pace.CallsIn(seconds)}
	if m.apart {
		return calls
	}
	same := min(max(calls[Old], calls[New]), farApart*min(calls[Old], calls[New]))
	return [2]int{same, same}
}

// checkApart starts again with a number of calls for each side, if the first rounds bear out paces that are far apart.
func (m *Match) checkApart() {
	const telling = 2
	if m.apart || m.Brief || len(m.Rounds) != telling {
		return
	}
	isApart := func(a, b float64) bool { return max(a, b) > farApart*min(a, b) }
	isNear := func(round [2]Reading) bool { return !isApart(round[Old].Seconds(), round[New].Seconds()) }
	if isApart(m.Sides[Old].Pace.perCall(), m.Sides[New].Pace.perCall()) && !slices.ContainsFunc(m.Rounds, isNear) {
		m.apart, m.Rounds, m.hearing = true, nil, nil
	}
}

// checkPaces starts again if calls prove far cheaper than the survey thought, as when it took a set-up
// for them. The turns were then much shorter than was meant.
func (m *Match) checkPaces() {
	if m.Brief || len(m.Rounds) != 1 {
		return
	}
	var measured [2]float64
	for side, reading := range m.Rounds[0] {
		measured[side] = reading.Wall.Seconds() / float64(reading.Calls)
	}
	const misjudged = 3
	isCheaper := func(side int) bool { return measured[side] > 0 && misjudged*measured[side] < m.Sides[side].Pace.Call }
	if !isCheaper(Old) || !isCheaper(New) {
		return
	}
	for side, b := range m.Sides {
		b.Pace.Call, b.Pace.Untimed = measured[side], b.Pace.Untimed*measured[side]/b.Pace.Call
	}
	m.Rounds, m.hearing = nil, nil
}

// pace is the one that a side is treated by.
func (m *Match) pace(side int) Pace {
	own, other := m.Sides[side].Pace, m.Sides[1-side].Pace
	if m.apart {
		return own
	}
	return Pace{
		Call: max(own.Call, other.Call), Opening: max(own.Opening, other.Opening),
		Untimed: max(own.Untimed, other.Untimed), Overhead: max(own.Overhead, other.Overhead),
		Whole: own.Whole || other.Whole, Threaded: own.Threaded || other.Threaded, FirstCounts: own.FirstCounts && other.FirstCounts,
	}
}

// warmUps returns the calls of a side's first turns. RunParallel sizes its batches by the turn
// before, so it takes two to get them right. After a long first call, none is needed.
func (m *Match) warmUps(side int) (turns []int) {
	const dear = 0.05
	pace, whole := m.pace(side), max(m.Sides[Old].Pace.warmUp(), m.Sides[New].Pace.warmUp())
	for _, length := range []float64{whole / 10, whole} {
		if pace.perCall() < length && pace.Seconds(1) < dear {
			turns = append(turns, m.calls(length)[side])
		}
	}
	return turns
}

// order collects first only before a long turn, as go test does. Short ones must meet the collector in its stride.
func (m *Match) order(side, calls, core int) Order {
	const long, manyCalls = 0.1, 100
	pace := m.pace(side)
	return Order{
		Calls: calls, Core: core, Collect: float64(calls)*pace.perCall() >= long,
		Wake: pace.Threaded && calls >= manyCalls, // a few long calls may each have to wake them
	}
}
