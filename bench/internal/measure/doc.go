// Package measure times the variants of a problem, and programs, for bench run. Ordinary benchmarks,
// and any two builds that are set against each other, go to package turns.
//
// A [Subject] is one contender on one case. It answers an [Order] with a [Reading], wherever it
// runs: in a worker, as a program, or in this process. A first reading, its pace, shows how it
// behaves, and so which method suits it:
//
//	sliced.go      Its calls are cut into slices of about 25 µs, with a probe of the core between
//	               them. Only the slices between two quiet probes count. See quiet.go.
//	sharedcore.go  It runs at the same time as an anchor, on one core, and each is charged its own
//	               CPU time. They swap every 700 µs, so both meet the same machine.
//	alternated.go  It runs just before or after its anchor, by the wall clock. This is the referee
//	               of a shared core, and takes its place where the two disagree.
//	wall.go        It runs by itself, by the wall clock.
//
// A [Loop] takes one sample of each subject a round, in an order that rotates.
package measure
