package tour

import (
	"github.com/tourbench/tourbench/enumerators/internal/batch"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/kernel"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// A recursive search spends its time on mispredicted branches. batch-go and batch walk pruned's
// tree with none: they expand hundreds of nodes at a time with shifts and masks, and store every
// child whether it is wanted or not. The kernels are in internal/batch. The board must fit 64
// bits and suit the split rule. Each entry taken from a batch is a recursion.
var (
	batchGo = &search{
		name:     "batch-go",
		idea:     "branch-free batches in portable Go",
		improves: "pruned",
		tree:     tree.Split,
		oneWord:  true,
		params:   []Param{batchSize},
		start:    func(g grid.Grid, o Options) subtreeCounter { return batched(g, tree.Split, o, kernel.Portable) },
	}
	batchVector = &search{
		name:     "batch",
		idea:     "branch-free batches in vector assembly",
		improves: "batch-go",
		tree:     tree.Split,
		oneWord:  true,
		params:   []Param{batchSize, kernelParam},
		note:     withoutVectors("batch-go"),
		start: func(g grid.Grid, o Options) subtreeCounter {
			return batched(g, tree.Split, o, kernel.Kind(o.Param(kernelParam)))
		},
	}
)

var batchSize = Param{Name: "batch", Default: 1024, Values: []int{32, 128, 256, 512, 1024, 4096}}

func batched(g grid.Grid, kind tree.Kind, o Options, kernels kernel.Kind) subtreeCounter {
	searcher := batch.New(g, kind, o.Param(batchSize), kernels)
	return func(path []int, poll poller) tally {
		tours, nodes := searcher.Count(path, poll)
		return tally{tours, nodes}
	}
}
