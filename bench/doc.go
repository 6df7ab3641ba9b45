// Package bench compares strategies: the built-in ones, your own Go values, and programs in any language.
//
// [Run] verifies each contender, times them in interleaved rounds with every answer checked,
// profiles them, and writes a run folder with bench.txt, run.json and report.html. [Tour] and
// [Walk] time the same calls as ordinary Go benchmarks.
//
// A strategy from another module implements tour.Strategy or queen.Strategy, is tested with
// package verify, and comes here through [Config.Counters] or [Config.Walkers].
package bench
