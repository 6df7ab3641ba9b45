// Package reach finds the benchmarks that a change cannot have touched.
//
// It compares machine code, and so sees through comments, renamed variables, inlining and constants.
// The compiler lists each function and datum with its bytes and the symbols that it refers to:
//
//	BenchmarkFind ──► Find ──► table        if these are the same on both sides,
//	                    └────► hash         Find is unchanged, whatever happened to Sort
//	BenchmarkSort ──► Sort ──► less
//
// Both sides are walked in step from a benchmark's function. The walk follows every reference, taken
// or not, so a rare path counts like a common one. A type that is put into an interface brings all
// its methods, since any of them may be called through it. A generic type brings only those that some interface has.
// What init or TestMain can reach counts
// for every benchmark.
//
// What the listing cannot show is a doubt, and a doubt means that everything is timed: assembly, C,
// embedded files, data files, other versions of a dependency or of Go, and any changed file that a
// benchmark is seen to open.
package reach
