// Package sweep counts tours without drawing any. It enters the cells one at a time, and keeps, for each
// way in which pieces of a tour can cross the boundary of the cells so far, the number of ways to get there.
// The example in example_test.go traces a 3x3 board.
//
// # States
//
// The sweep snakes through the grid. The last cell entered is the vertex. The cut is the vertex,
// and the vertical edge below the entered cells in each other column. A fragment is a piece of a
// tour above the cut, and a plug is where a fragment crosses it. Here two fragments have three plugs:
//
//	o-o-o o-E     o is a cell, V the vertex, and E an end of the tour
//	|   | |
//	o-o V |
//	  |   |
//
//	  ( ) |       the word
//
// A state has three parts:
//
//   - The mask says which vertical edges are used.
//   - The need is how many more edges the vertex must get: 0, 1 or 2. A vertex that needs one is a plug too.
//   - The word says how the plugs are joined. ( and ) are the two ends of one fragment, and | is a
//     loose end, whose fragment stops at an end of the tour. Fragments cannot cross, so brackets are enough.
//
// # No keys
//
// States are not hashed, because each one's place can be worked out. A block is the counts for one mask,
// with the words in lexicographic order.
//
// Colour the grid as a chessboard. Every edge joins a black cell to a white one, so the colours of the used
// edges must make up for the colours of the cells above them. That leaves a mask at most one possible need,
// and most masks none. Because the sweep snakes, each bit of the mask keeps its colour, and so each block
// its place. A slab is the blocks for one need, and a layer is the three slabs for one number of loose ends.
//
// # A step
//
// Entering a cell exchanges one bit of the mask: the edge above the new vertex for the edge
// below the old one. Let A and B be the blocks with that bit off and on. Two operations edit a word:
//
//	cup   opens a fragment:                   (|)   becomes  (()|)
//	cap   joins two plugs that are adjacent:  ()()  becomes  ()      and  ()|  becomes  |
//
// cap drops a word in which it would close a loop. By the need in A:
//
//	1      A, B = A+B, A                  the fragment goes on or turns
//	2      A, B = cap(B), B+cup(A)        two plugs join, or a new fragment opens
//
// and otherwise nothing moves. Masks that differ outside the bits of a few steps never meet. So those steps,
// a stage, run together on one group of blocks while it is in the cache, and threads take groups without locks.
//
// # Variations
//
// partial.go lets cells stay empty, for self-avoiding paths and cycles. border.go saves most of the states
// where both ends are on the border, and corner.go where one is a corner and the other is free.
//
// # Exactness
//
// A pass is one sweep in one arithmetic. A count that fits four words takes one pass in whole numbers (limbs.go).
// Otherwise a first pass in floating point only adds numbers that are not negative, so its rounding error has a
// proved bound, and it puts the count in a narrow interval. Passes modulo 63-bit primes follow until their
// product exceeds the width of the interval. Where memory is tight, both use half a word (halves.go).
//
// The unit of work is an update: one count carried past one cell in one pass. Updates are worked out from the
// plan, as the size of the layers at each step. They are not counted, and include blocks that a step leaves alone.
package sweep
