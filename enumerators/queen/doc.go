// Package queen walks a chess piece over the primes of the square spiral: OEIS A336402 and its family.
//
//	17 16 15 14 13
//	18  5  4  3 12
//	19  6  1  2 11
//	20  7  8  9 10
//	21 22 23 24 25
//
// Along each of its lines the piece's candidate is the first unvisited prime, unless a square
// that it has landed on comes first. A [Rule] says which candidate it takes. With none it is trapped.
// The knight and the king have no lines: they leap to one of their eight squares.
//
// A [Strategy] computes a [Walk]. [Walk.Summary] gives its figures, and [Walk.Lines] proves a
// trap. [Survey] walks from many starts. No strategy gives up on a line after some distance: a
// line is followed until it meets a prime or a visited square, or is shown to hold no prime.
package queen
