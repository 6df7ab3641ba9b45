package turns

import (
	"math"

	"github.com/tourbench/tourbench/bench/internal/sample"
)

const (
	// votes is how many rounds in a row the referee must object in the same way. Once may be the luck of a process.
	votes = 3
	// trustedTurn is long enough to need no referee, and so is a single call of trustedCall.
	trustedTurn, trustedCall = 0.06, 0.008
)

// A hearing is what the referee has found of a match's present turns.
type hearing struct {
	rounds   int
	standing objectionSet // raised in every one of them
}

// refereedRound takes a round of short turns. Until the referee has agreed with them, it takes a long turn too.
func (v *visit) refereedRound() ([2]Reading, error) {
	short, err := v.shortTurns()
	hasAgreed := v.hearing.rounds > 0 && v.hearing.standing == 0
	if err != nil || v.Brief || hasAgreed || v.length >= trustedTurn || v.longestCall() >= trustedCall {
		return short, err
	}
	const leastLengthening = 4
	length := max(v.table.refereeLength(), leastLengthening*v.length)
	var taken [2][]Turn
	if err := v.exchange(v.calls(length), &taken); err != nil {
		return short, err
	}
	long := v.readings(taken)
	if v.hearing.rounds == 0 {
		v.hearing.standing = everyObjection
	}
	v.hearing.rounds++
	v.hearing.standing &= objections(short, long)
	if v.hearing.standing == 0 || v.hearing.rounds < votes {
		return short, nil
	}
	v.lengthen(length)
	return long, nil
}

// lengthen starts the match again with longer turns. At the longest, the sides are kept apart too.
func (v *visit) lengthen(long float64) {
	const mostLengthening = 16
	v.length, v.hearing, v.Rounds = min(long, mostLengthening*v.length), hearing{}, nil
	if v.length >= trustedTurn {
		v.length = long
		v.descend("a call costs something else in short turns than in long ones")
	}
}

// An objectionSet has two bits for each figure: too high in short turns, and too low.
type objectionSet uint

const everyObjection = ^objectionSet(0)

func objections(short, long [2]Reading) (found objectionSet) {
	const timeTolerance, ratioTolerance, allocsTolerance = 0.08, 0.05, 0.02
	// A long turn that had to share its core is no sure witness.
	var doubt float64
	for _, r := range long {
		doubt = max(doubt, r.Queued.Seconds()/r.Wall.Seconds()/4)
	}
	check := func(inShort, inLong, tolerance float64) {
		tolerance += doubt
		found <<= 2
		switch difference := math.Log(inShort / inLong); {
		case difference > tolerance:
			found |= 1
		case difference < -tolerance:
			found |= 2
		}
	}
	for side := range short {
		check(short[side].Seconds(), long[side].Seconds(), timeTolerance)
		check(short[side].Values[sample.AllocsUnit], long[side].Values[sample.AllocsUnit], allocsTolerance)
	}
	check(short[New].Seconds()/short[Old].Seconds(), long[New].Seconds()/long[Old].Seconds(), ratioTolerance)
	return found
}
