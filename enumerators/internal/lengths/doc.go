// Package lengths counts self-avoiding paths and cycles by their number of edges, up to a limit.
// It has three methods, which share no more than the pruning of the graph and the adding of numbers.
//
// The sweep decides the edges one at a time, as Knuth's SIMPATH does. A state says of each vertex of the
// frontier whether it is bare, done, or the end of a fragment with some mate. It carries a count for each
// length so far, but only for those that can still be finished:
//
//	s - a ... b - c ... t      The ends a, b, c and t must still be joined in pairs, which takes at least
//	                           half the sum of each one's distance to the nearest that is not its mate.
//
// The search follows paths from the start. What it finds beyond a vertex depends only on that vertex,
// the length that is left, and the vertices that so short a path to the end could still use. So it
// remembers its counts by those three. Twins, which have the same neighbours, are entered in a fixed order
// and counted together.
//
// The walk follows every path, and counts triangles and squares without following them. It pays only for what the limit reaches.
//
// The sweep suits a narrow graph with a long limit, the search a wide or dense one with a short limit, and the walk
// a large, sparse one with a very short limit.
package lengths
