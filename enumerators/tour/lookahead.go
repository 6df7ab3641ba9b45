package tour

import (
	"github.com/tourbench/tourbench/enumerators/internal/batch"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/kernel"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// lookahead reaches every tour, with no symmetry and no memory of earlier nodes, but makes only
// the moves after which
//
//   - the free cells are still connected,
//   - at most one of them is a dead end, and
//   - a tour can end on that one: it has the right colour, and is the fixed end if there is one.
//
// A refused move is no recursion. On a board of up to 128 cells, the head's eight neighbours decide
// connectivity in the same kind of kernel as batch's, with a flood fill only while the free cells
// surround an island. On a larger one a plain search walks the same tree.
var lookahead = &search{
	name:     "lookahead",
	idea:     "batches that also refuse dead ends",
	improves: "batch",
	tree:     tree.Lookahead,
	params:   []Param{batchSize, kernelParam},
	note:     withoutVectors("portable Go"),
	start: func(g grid.Grid, o Options) subtreeCounter {
		if g.Cells() <= batch.MaxCells {
			return batched(g, tree.Lookahead, o, kernel.Kind(o.Param(kernelParam)))
		}
		cursor := tree.New(g, tree.Lookahead)
		return func(path []int, poll poller) (found tally) {
			cursor.Seek(path)
			cursor.Walk(func() bool {
				found.Recursions++
				if cursor.IsTour() {
					found.Tours++
				}
				return found.Recursions%1024 != 0 || poll(found.Recursions) // a flood fill can be slow
			})
			return found
		}
	},
}
