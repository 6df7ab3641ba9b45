package tour

import (
	"github.com/tourbench/tourbench/enumerators/internal/batch"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// lookahead reaches every tour, with no symmetry and no memory of earlier nodes, but makes only
// the moves after which
//
//   - the free cells are still connected,
//   - at most one of them is a dead end, and
//   - a tour can end on that one: it has the right colour, and is the fixed end if there is one.
//
// A refused move is no recursion. On a board that suits batch, the head's eight neighbours
// decide connectivity and the same kind of kernel runs. On any other a plain search walks the
// same tree, with a flood fill where the neighbours cannot tell.
var lookahead = &search{
	name:   "lookahead",
	idea:   "batches pruned by connectivity, dead ends and colour",
	tree:   tree.Lookahead,
	params: []Param{batchSize},
	note:   withoutVectors("portable Go"),
	start: func(g grid.Grid, o Options) subtreeCounter {
		if g.Solid() && g.Cells() <= batch.MaxCells {
			return batched(g, tree.Lookahead, o, true)
		}
		cursor := tree.New(g, tree.Lookahead)
		return func(path []int, poll poller) (found tally) {
			cursor.Seek(path)
			cursor.Walk(func() bool {
				if found.Recursions++; cursor.IsTour() {
					found.Tours++
				}
				return found.Recursions%1024 != 0 || poll(found.Recursions) // a flood fill can be slow
			})
			return found
		}
	},
}
