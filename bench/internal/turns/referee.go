package turns

import (
	"math"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// trustedTurn is long enough to need no referee, and so is a single call of trustedCall.
const trustedTurn, trustedCall = 0.06, 0.008

// refereedRound takes a round of short turns. Until the referee has agreed with them, it takes a long turn too.
func (v *visit) refereedRound() ([2]Reading, error) {
	short, err := v.shortTurns()
	needsNoReferee := v.Brief || v.table.Sieve == Screening || v.length >= trustedTurn || v.longestCall() >= trustedCall
	if err != nil || needsNoReferee || v.hearing.hasAgreed() {
		return short, err
	}
	const leastLengthening = 4
	length := max(v.table.refereeLength(), leastLengthening*v.length)
	var taken [2][]Turn
	if err := v.exchange(v.calls(length), &taken); err != nil {
		return short, err
	}
	long := v.readings(taken)
	v.hearing = append(v.hearing, objectionsTo(short, long))
	if !v.hearing.isUpheld() {
		return short, nil
	}
	v.lengthen(length)
	return long, nil
}

// lengthen starts the match again with longer turns. At the longest, the sides are kept apart too.
func (v *visit) lengthen(long float64) {
	const mostLengthening = 16
	v.length, v.hearing, v.Rounds = min(long, mostLengthening*v.length), nil, nil
	if v.length >= trustedTurn {
		v.length = long
		v.descend("a call costs something else in short turns than in long ones")
	}
}

// A hearing is what the referee has found of a match's present turns, in each round.
type hearing []objections

// objections are the logarithms of some figures in short turns over those in long ones. They are 0 where the two agree.
type objections [5]float64

// standing returns the sizes of each objection that every round has raised in the same direction.
func (h hearing) standing() (all [][]float64) {
	for figure := range len(objections{}) {
		var sizes []float64
		for _, round := range h {
			if round[figure]*h[0][figure] > 0 {
				sizes = append(sizes, math.Abs(round[figure]))
			}
		}
		if len(sizes) > 0 && len(sizes) == len(h) {
			all = append(all, sizes)
		}
	}
	return all
}

func (h hearing) hasAgreed() bool { return len(h) > 0 && len(h.standing()) == 0 }

// isUpheld tells a fault of short turns from noise, which on a busy host can object three times in a row too, but seldom alike.
func (h hearing) isUpheld() bool {
	const fewestVotes, alike = 3, 0.8
	const mostVotes = stats.LeastRounds - 1 // so that it is over by the first look, even where a long turn was the first round
	return len(h) >= fewestVotes && slices.ContainsFunc(h.standing(), func(sizes []float64) bool {
		isGross := slices.Min(sizes) > math.Ln2
		return isGross || slices.Min(sizes) > alike*slices.Max(sizes) || len(h) == mostVotes
	})
}

func objectionsTo(short, long [2]Reading) objections {
	const timeTolerance, ratioTolerance, allocsTolerance = 0.08, 0.05, 0.02
	// A long turn that had to share its core is no sure witness.
	var doubt float64
	for _, r := range long {
		doubt = max(doubt, r.Queued.Seconds()/r.Wall.Seconds()/4)
	}
	check := func(inShort, inLong, tolerance float64) float64 {
		if difference := math.Log(inShort / inLong); math.Abs(difference) > tolerance+doubt {
			return difference
		}
		return 0
	}
	return objections{
		check(short[Old].Seconds(), long[Old].Seconds(), timeTolerance),
		check(short[New].Seconds(), long[New].Seconds(), timeTolerance),
		check(short[Old].Values[record.AllocsUnit], long[Old].Values[record.AllocsUnit], allocsTolerance),
		check(short[New].Values[record.AllocsUnit], long[New].Values[record.AllocsUnit], allocsTolerance),
		check(short[New].Seconds()/short[Old].Seconds(), long[New].Seconds()/long[Old].Seconds(), ratioTolerance),
	}
}
