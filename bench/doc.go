// Package bench compares ways to solve a problem: it checks that each is right, and then finds
// which is faster and why.
//
// A [Problem] is cases with known answers, and variants that solve them. Package cli turns one
// into a command line, and [Test] and [Benchmark] into a Go test and Go benchmarks.
// examples/queens is a whole example.
//
// [Tours], [Walks] and [Graphs] are the built-in problems, and take strategies of your own.
// [Run] races the first two inside the caller's process, and [Tour] times one strategy.
package bench
