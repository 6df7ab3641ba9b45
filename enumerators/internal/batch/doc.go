// Package batch searches a tree of tours without branching on the data, hundreds of nodes at a time.
//
// An entry is two boards: the free cells, and the moves from the head that are still to be tried.
// For each entry of a batch, a kernel takes the lowest move, puts the entry on a stack if it has
// moves left, and replaces it with the child if that has any. A kernel always stores, and advances
// its write position by 0 or 1. The stack then refills the batch. One entry taken is one recursion.
//
// # The algebra
//
// A board has a bit for each cell, row by row, so a shift moves every cell to its neighbour at once.
// Here the head H has just moved right, # is occupied, and the head still counts as free:
//
//	board      across       along        sideways   upright
//	# H . .    0 0 1 0      0 0 0 0      1 0 1 0    0 0 0 0
//	. . . .    0 1 1 0      0 1 1 1      0 0 0 0    0 1 0 0
//	. . . .    0 1 1 0      0 0 0 0      0 0 0 0    0 0 0 0
//
// across is free>>1 & free<<1, the cells with a free neighbour on the left and on the right, and along is
// the same for above and below. sideways and upright are the head, shifted. The split rule refuses a sideways
// move to a cell that is along but not across, since the cell beyond it is occupied and those beside it are
// free; likewise an upright move to a cell that is across but not along. Here both moves stand.
//
// The lookahead rule goes round a cell clockwise. Its free neighbours form arcs, and an arc stops
// at each free side that no free 2x2 square joins to the next side:
//
//	# . .     one arc: north, east and south        # . #     two arcs: north, and south
//	# X .     are joined by two squares             # X #     so entering X cuts the board
//	# . .                                           # . #
//
// That is exact unless the free cells surround an island: a hole, or a path that has not met the
// border yet. islands.go searches those nodes one at a time, and hands the rest to the kernels.
//
// The vector kernels are written by ../asmgen/batchgen. portable.go and wide.go have their twins.
package batch
