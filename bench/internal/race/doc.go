// Package race is a run from start to end. It chooses the contenders and workloads, verifies
// the contenders, finds each one's pace, times them in rounds, profiles them, and writes the run folder.
//
// The contenders come from problems ([Problems]) or from a package's ordinary benchmarks
// ([Package]). From the pace on, nothing tells the two apart.
package race
