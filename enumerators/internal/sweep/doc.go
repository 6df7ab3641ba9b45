// Package sweep counts tours with a frontier sweep over dense, ranked states, in place.
//
// # The cut
//
// The sweep snakes through the grid. Its cut is the last cell entered, the vertex, and one
// vertical edge in each other column:
//
//	. . . . .
//	. . V | |     V is the vertex; each bar is an edge that a state uses or not
//	| |
//
// A state is the mask of used edges, the number of edges that the vertex still needs (0, 1 or
// 2), and a word that says how the used edges, the plugs, are joined above the cut. A vertex
// that needs one edge is a plug too. In a word, ( and ) are the two ends of a fragment, and |
// is a loose end: a fragment that stops at an end of the tour.
//
// # No keys
//
// Each mask owns a block with a count for every word, in lexicographic order. Every edge joins
// a black cell to a white one, so the colours of the used edges must make up for the colours
// of the cells above them. That leaves a mask at most one possible need, and most masks none.
// Because the sweep snakes, each bit of the mask keeps its colour, and each block its place.
// The blocks of one colour sum form a slab, and the three slabs for the three needs a layer.
//
// # A step
//
// Entering a cell exchanges one bit of the mask: the edge above the new vertex for the edge
// below the old one. Let A and B be the blocks with that bit off and on. By the need in A:
//
//	0, 3   nothing moves
//	1      A, B = A+B, A                  the fragment goes on or turns
//	2      A, B = cap(B), B+cup(A)        two plugs join, or a new fragment opens
//
// Masks that differ outside the bits of a few steps never meet. So those steps run together on
// one group of blocks while it is in the cache, and threads take groups without locks.
//
// # Exactness
//
// A first pass in floating point only adds numbers that are not negative, so its rounding error
// has a proved bound, and it puts the count in a narrow interval. Passes modulo 63-bit primes
// follow until their product exceeds the width of the interval.
//
// The unit of work is an update: one count carried past one cell in one pass.
package sweep
