// Package graphsweep counts the paths and cycles of any graph, without drawing them.
//
// The sweep takes the vertices in some order, and settles all the edges of each. The frontier is
// the vertices still to come that have a neighbour among those already taken. All that the rest of
// the sweep needs to know of the edges so far is a state: for each vertex of the frontier, whether it is
//
//	bare    it has no edge yet
//	done    it has both
//	an end  of a fragment, together with its mate, the fragment's other end
//
// An end whose fragment stops at an end of the whole path has the mate "loose". A layer holds a
// count for each state. Here a and b have been taken, and c, d and e are the frontier:
//
//	c - a          With these four edges chosen, c is an end with the mate e,
//	    |          d is done, and e is an end with the mate c.
//	    d - b - e
//
// Taking a vertex changes whether its neighbours are bare, done or ends, but not what any other
// vertex is. So states that differ in that never meet, and a layer is kept in buckets by a hash of it.
// A thread takes one bucket through a table that fits its cache, and deals the results into the
// buckets of the next layer. No thread waits for another, and no table holds a whole layer.
//
// The unit of work is an update: one state carried past one vertex.
package graphsweep
