// Package race is bench run: it verifies some contenders, times them in rounds, and profiles them.
//
// The contenders are variants of problems ([Problems]), or a package's ordinary benchmarks ([Package]).
// Once each has been surveyed, they go through the same steps. A run returns its record, and prints nothing.
package race
