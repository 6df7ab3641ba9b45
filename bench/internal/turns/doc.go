// Package turns measures two sides of a benchmark against each other. The truth that it is after is
// what go test -bench gives for each side, alone on a quiet machine.
//
// A side is a process that runs its benchmarks in order, on their own timers, and stops in one when
// it is told to. There it makes so many calls, a turn, and waits while the other side has one:
//
//	old   warm-up . ██ . . ██ ██ . . ██
//	new   . warm-up . ██ ██ . . ██ ██ .     two milliseconds each
//
// Whatever disturbs the machine lasts longer than that, and so falls on both. A side's time is the
// sum of its turns by the wall clock, less its wait for a core. So a sleep or a lock counts, and a
// neighbour does not.
//
// [Survey] runs a side by itself, and finds its benchmarks and their pace. A [Match] is one benchmark
// from each side. A [Contest] plays rounds of matches, each in fresh processes under a new link
// layout, until they are settled or its time is up.
//
// Short turns can lie, for instance when each side empties the other's cache. So long turns referee
// the first rounds, and where they disagree the turns grow. A match descends through three methods:
//
//	together.go  both sides are alive, and take turns
//	alone.go     one side at a time, for what holds a lock or a port, or keeps working between turns
//	plain.go     whole runs of the test binary, for a toolchain whose package testing cannot be edited
package turns
