package turns

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// A Pace is what a turn of n calls costs, in seconds: Opening + n·Call on the timer, and Overhead + n·Untimed off it.
type Pace struct {
	Call, Opening     float64
	Untimed, Overhead float64

	Bytes, HeapGoal float64 // allocated by a call, and the heap at which a collection is due
	Whole           bool    // each turn must run the benchmark's function from its start
	Threaded        bool    // it uses several cores at once
	FirstCounts     bool    // a call is so long that the first is as good as any
}

const (
	shortestTurn = 2e-3
	threadedTurn = 6e-3 // threads take a while to start and to finish
	longestTurn  = 0.75
	mostCalls    = 1e9 // as in go test
)

func (p Pace) perCall() float64 { return max(p.Call+p.Untimed, 1e-12) }

// CallsIn is the number of calls that fill so many seconds.
func (p Pace) CallsIn(seconds float64) int {
	return int(min(max(1, math.Round(seconds/p.perCall())), mostCalls))
}

// Seconds is the whole length of a turn.
func (p Pace) Seconds(calls int) float64 { return p.Opening + p.Overhead + float64(calls)*p.perCall() }

// Limit is how long a turn may take, if one call may take timeout.
func (p Pace) Limit(calls int, timeout time.Duration) time.Duration {
	const slack = 10
	return timeout + duration(slack*float64(calls-1)*p.perCall())
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

// findPace sets a turn of one call against a longer one, and returns that too.
func findPace(p Process, first Turn, timeout time.Duration) (pace Pace, last Turn, err error) {
	one, err := quickestCall(p, timeout)
	if err != nil {
		return pace, last, err
	}
	const longCall = 1
	if one.seconds() >= longCall {
		isAlike := math.Abs(first.seconds()/one.seconds()-1) < 0.2
		return Pace{Call: one.seconds(), Overhead: untimed(one), FirstCounts: isAlike}, one, nil
	}

	wanted := min(max(shortestTurn, 4*one.seconds()), 0.25)
	tolerable := 0.02 + 1.5*untimed(one)
	last = one
	for last.Calls == 1 || last.seconds() < wanted && untimed(last) < tolerable && last.Calls < mostCalls {
		growth := min(max(2, 1.2*wanted/last.seconds()), 100)
		if untimed(last) > 2*untimed(one) {
			growth = min(growth, max(2, 1.2*tolerable/untimed(last)))
		}
		calls := int(min(growth*float64(last.Calls), mostCalls))
		if last, err = p.Take(Order{Calls: calls, Core: AnyCore, Wake: true}, timeout+duration(10*growth*last.seconds())); err != nil {
			return pace, last, err
		}
	}

	calls := float64(last.Calls)
	pace = Pace{Call: last.seconds() / calls, Overhead: untimed(one), Bytes: last.Bytes / calls, HeapGoal: last.HeapGoal}
	pace.Threaded = last.Demand > last.Wall*14/10
	pace.Untimed = max(0, untimed(last)-1.2*untimed(one)) / calls
	if one.seconds() > 1.5*pace.Call && last.seconds() > 2*one.seconds() {
		pace.Call = (last.seconds() - one.seconds()) / (calls - 1)
		pace.Opening = one.seconds() - pace.Call
	}
	return pace, last, nil
}

func untimed(t Turn) float64 { return max(0, t.Total-t.Wall).Seconds() }

// quickestCall takes turns of one call, several if they are cheap.
func quickestCall(p Process, timeout time.Duration) (Turn, error) {
	const tries, cheap = 3, 20 * time.Millisecond
	var taken []Turn
	for len(taken) == 0 || len(taken) < tries && taken[0].Total < cheap {
		turn, err := p.Take(Order{Calls: 1, Core: AnyCore, Wake: true}, timeout)
		if err != nil {
			return turn, err
		}
		taken = append(taken, turn)
	}
	return slices.MinFunc(taken, func(a, b Turn) int { return cmp.Compare(a.seconds(), b.seconds()) }), nil
}

// leastTurn is the shortest turn that is mostly the benchmark's calls, and holds the collections that they cause.
func (p Pace) leastTurn() float64 {
	const openings, overheadShare, longestForOverhead = 50, 0.5, 0.1
	length := max(shortestTurn, openings*p.Opening, min(overheadShare*p.Overhead, longestForOverhead))
	if p.Threaded {
		length = max(length, threadedTurn)
	}
	if period := p.collectionPeriod(); period > 0 {
		// A collection that starts near the end of a turn finishes unseen.
		const collections, longestForPeriod = 8, 8e-3
		length = max(length, collections*p.collection(), min(period, longestForPeriod))
	}
	return min(length, longestTurn)
}

// warmUp is the seconds of calls after which a fresh process has touched the heap that it will go on using.
func (p Pace) warmUp() float64 {
	const shortest, longest, periods = 1e-3, 0.025, 1.5
	return min(max(shortest, periods*p.collectionPeriod()), longest)
}

// collection estimates the seconds that one takes, from the live heap.
func (p Pace) collection() float64 {
	const smallestGoal, fixed, perByte = 4 << 20, 0.3e-3, 1e-9
	return fixed + perByte*max(0, p.HeapGoal-smallestGoal)/2
}

// collectionPeriod estimates the seconds between collections. It is 0 if they cost too little to matter.
func (p Pace) collectionPeriod() float64 {
	const negligible = 0.005
	if p.Bytes < 1 {
		return 0
	}
	period := p.HeapGoal / 2 / p.Bytes * p.perCall()
	if p.collection() < negligible*period {
		return 0
	}
	return period
}
