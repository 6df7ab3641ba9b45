package turns

import (
	"math"

	"github.com/tourbench/tourbench/bench/internal/sample"
)

const (
	refereedRounds = 2
	// votes is how often in a row the referee must disagree in the same way. Once may be the machine.
	votes = 3
	// trustedTurn is long enough to need no referee, and so is a single call of trustedCall.
	trustedTurn, trustedCall = 0.06, 0.008
	lengthening              = 4
)

// refereedRound takes a round of short turns. In the first rounds it sets long ones against them,
// and makes the turns longer until the two agree.
func (v *visit) refereedRound() ([2]Reading, error) {
	needsReferee := !v.Brief && v.refereed < refereedRounds && v.length < trustedTurn && v.longestCall() < trustedCall
	if !needsReferee {
		return v.shortTurns()
	}
	v.refereed++
	for v.length < trustedTurn {
		round, agreed, err := v.consult()
		if agreed || err != nil {
			return round, err
		}
		v.length *= lengthening
		v.Rounds = nil
	}
	v.length = max(v.length, v.table.refereeLength())
	v.descend("a call costs something else in short turns than in long ones")
	return [2]Reading{}, nil
}

func (v *visit) consult() (short [2]Reading, agreed bool, err error) {
	standing := everyObjection
	for range votes {
		if short, err = v.shortTurns(); err != nil {
			return short, false, err
		}
		long, err := v.alternate(1, max(v.table.refereeLength(), lengthening*v.length))
		if err != nil {
			return short, false, err
		}
		if standing &= objections(short, long); standing == 0 {
			return short, true, nil
		}
	}
	return short, false, nil
}

// An objectionSet has two bits for each figure: too high in short turns, and too low.
type objectionSet uint

const everyObjection = ^objectionSet(0)

func objections(short, long [2]Reading) (found objectionSet) {
	const timeTolerance, ratioTolerance, allocsTolerance = 0.06, 0.04, 0.02
	check := func(inShort, inLong, tolerance float64) {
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
