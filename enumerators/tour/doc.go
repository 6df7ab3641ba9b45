// Package tour counts, lists and checks Greek-key tours: paths that move up, down, left or right
// and visit every cell of a board once.
//
// A [Board] states the problem, and a [Strategy] counts its tours. [Strategies] lists the
// built-in ones, from the plainest to the fastest, and [Fastest] picks one for a board. Each
// opens with its idea in a file of its own.
//
// A search visits the nodes of a [Tree], and a visit is a recursion. The start cell and completed
// tours count. A fixed end and closure are tested at full length, and a closed tour is found in
// both directions and counted once. Strategies on one tree agree on recursions exactly.
//
// Beyond counting, [All] lists tours, [Sample] draws them uniformly, [Board.Check] checks one,
// and [Strip] gives the counts for every length of a strip. [CountShard] and [Merge] spread a
// count over independent jobs.
package tour
