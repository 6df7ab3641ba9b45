// Package measure is the engine behind every figure: run, compare, tune and the published tables.
//
// A [Subject] is one contender on one case. It answers an [Order] with a [Reading], wherever it
// runs: in a worker, in a test binary, as a program, or in this process. A first reading, its
// pace, shows how it behaves, and so which of three ways suits it:
//
//	sliced       Its calls are cut into slices of about 25 µs, with a probe of the core between
//	             them. Only the slices between two quiet probes count. See quiet.go.
//	shared core  It runs at the same time as an anchor, on one core, and each is charged its own
//	             CPU time. The kernel swaps them every few milliseconds, so both meet the same machine.
//	alternated   It runs just before or after its anchor, by the wall clock. This is for code
//	             that uses threads or waits, and for systems that cannot pin.
//
// A [Loop] takes one sample of each subject a round, in an order that rotates.
package measure
