package race

import "time"

// An allowance is the time that a suite may spend.
type allowance struct {
	// round is the length of one. Each process has its own luck, so many short rounds tell more than a few long ones.
	round time.Duration
	// share is the time of one contender on one workload. It gets leastRounds even if they take longer.
	share                   time.Duration
	leastRounds, mostRounds int
	// patience is the time, in all, for more rounds of the contenders that are still imprecise.
	patience time.Duration
	// profile is the length of each.
	profile time.Duration
	// slowCall keeps a contender off the cases on which a call takes longer, unless it was asked for.
	slowCall time.Duration
	// announces says that the expected time is given first.
	announces bool
}

// Six rounds are the fewest whose median has a 95% interval.
var allowances = map[string]allowance{
	"quick": {round: 8 * time.Millisecond, leastRounds: 6, mostRounds: 6, profile: 200 * time.Millisecond, slowCall: time.Second / 2},
	"default": {
		round: 15 * time.Millisecond, share: 220 * time.Millisecond, leastRounds: 6, mostRounds: 30, patience: 8 * time.Second,
		profile: 450 * time.Millisecond, slowCall: 10 * time.Second,
	},
	"historic": {
		round: 15 * time.Millisecond, share: time.Second, leastRounds: 2, mostRounds: 30, patience: 20 * time.Second,
		profile: time.Second, slowCall: 5 * time.Minute, announces: true,
	},
	"full": {
		round: 15 * time.Millisecond, share: time.Second, leastRounds: 7, mostRounds: 40, patience: time.Minute,
		profile: time.Second, slowCall: 30 * time.Second, announces: true,
	},
}
