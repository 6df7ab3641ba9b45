package bench

import (
	"time"

	"github.com/tourbench/tourbench/enumerators/tour"
)

// A Config says what to compare. The zero Config is the default suite on the built-in strategies.
type Config struct {
	Suite string // quick, default, historic or full

	// Problems, if any are given, run in place of the built-in ones.
	Problems []Any
	// Boards, if any are given, replace the suite's cases.
	Boards []tour.Board
	// Strategies names the built-in strategies to run; all of them if it is empty. Settings may
	// follow a name, as in lookahead:threads=2 or batch:batch=128.
	Strategies []string
	// Counters run beside those.
	Counters []tour.Strategy

	Baseline string        // by default the plainest strategy on each workload
	Rounds   int           // by default the suite decides
	Timeout  time.Duration // for one call; by default 30 times a second more than its first call
	Dir      string        // by default a new folder under results
}
