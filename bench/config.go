package bench

import (
	"time"

	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// A Config says what to compare. The zero Config is the default suite on the built-in strategies.
type Config struct {
	Suite string // quick, default, historic or full

	// Problems, if any are given, run in place of the built-in ones. Cases then names the cases to time, in place of the suite's.
	Problems []Any
	Cases    []string

	// Boards and Walks, if either is given, replace the suite's. A walk is a number in the OEIS,
	// with the terms of an endless one after a colon.
	Boards []tour.Board
	Walks  []string

	// Strategies names the built-in strategies to run; all of them if it is empty. Settings may
	// follow a name, as in lookahead:threads=2 or batch:batch=128.
	Strategies []string
	// Counters, Walkers and Programs run beside those. A program is NAME=PROGRAM {rows} {cols}.
	Counters []tour.Strategy
	Walkers  []queen.Strategy
	Programs []string

	Baseline    string        // by default the plainest strategy on each workload
	Rounds      int           // by default the suite's
	Threads     int           // by default 1
	Timeout     time.Duration // for one call; by default a minute for a program, and else 30 times a second more than its first call
	ProfileTime time.Duration // for each strategy; by default the suite's
	ProfileOnly bool          // verify and profile, but time nothing, so that a board need not be finished
	Dir         string        // by default a new folder under results

	Progress func(done float64)   // is told of the estimated fraction done
	Notify   func(message string) // is told of failures as they happen, and of the expected time
}
