// Package sampler measures benchmarks, variants and programs. The truth that it is after is what go test -bench gives,
// alone on a quiet machine.
//
// A [Side] is one build. Each round starts it as a fresh process, which runs a benchmark once, with a b.N that the
// sampler chooses. Package agent, inside that process, cuts the calls into slices of about 25 µs.
//
//	survey.go      runs a side by itself, and finds its benchmarks and their [Pace]
//	plan.go        chooses the calls of a [Pair] of benchmarks, and what ends a turn
//	round.go       takes one round of some pairs; slices.go reduces its slices to a record.Round
//	queueing.go    allows for its waits for a core; rewarming.go finds turns that were unfair
//	comparison.go  takes rounds until each pair is settled; budget.go says which comes next
//	rotation.go    samples variants by themselves; quiet.go finds their cost on an undisturbed core
//
// Whatever disturbs a shared machine can come and go within a millisecond. There are two answers to that. Two sides
// take turns of half a millisecond, so that it falls on both. Or the core is probed between slices, and only the quiet ones count.
package sampler
