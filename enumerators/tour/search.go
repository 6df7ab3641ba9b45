package tour

import (
	"context"
	"fmt"
	"math/big"

	"github.com/tourbench/tourbench/enumerators/internal/batch"
	"github.com/tourbench/tourbench/enumerators/internal/cost"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
	"github.com/tourbench/tourbench/internal/memory"
)

const (
	// maxSearchCells bounds the free cells, and so the depth of the recursion.
	maxSearchCells = 10_000
	// maxSearchBox bounds the box round them, which keeps a cell within 16 bits.
	maxSearchBox  = maxSearchSide * maxSearchSide
	maxSearchSide = 250
)

// A search is a strategy that walks a tree. It supplies the hot loop, and gets threads, shards,
// checkpoints and progress from here.
type search struct {
	name, idea string
	improves   string
	tree       tree.Kind
	oneWord    bool // the free cells must fit 64 bits
	copies     bool // every node on the path owns a copy of the board
	params     []Param
	note       string
	// start returns a counter for one thread.
	start func(g grid.Grid, o Options) subtreeCounter
}

// A subtreeCounter counts the subtree at the end of a path from the start, that node included.
type subtreeCounter func(path []int, poll poller) tally

// A poller is told of the recursions so far in a subtree, and returns false to stop the search.
type poller = func(recursions uint64) bool

// pollMask spaces the calls to a poller: a search polls when its recursions have none of these bits.
// That is every few tens of microseconds, which lets a caller's context cut the search into slices.
const pollMask = 1<<12 - 1

// A tally has room for centuries of search.
type tally struct {
	Tours      uint64 `json:"tours"` // a closed tour counts in each direction
	Recursions uint64 `json:"recursions"`
}

func (t *tally) add(other tally) {
	t.Tours += other.Tours
	t.Recursions += other.Recursions
}

var treeNames = map[tree.Kind]Tree{tree.Full: Full, tree.Womack: Womack, tree.Split: Split, tree.Lookahead: Lookahead}

func (s *search) usesSplitRule() bool { return s.tree == tree.Womack || s.tree == tree.Split }

const wordCells = 64

func (s *search) maxCells() int {
	if s.oneWord {
		return wordCells
	}
	return maxSearchCells
}

func (s *search) Info() Info {
	boards := fmt.Sprintf("up to %d cells", s.maxCells())
	if s.usesSplitRule() {
		boards += ", no holes, edge start"
	}
	return Info{
		Name: s.name, Idea: s.idea, Improves: s.improves, Tree: treeNames[s.tree], Boards: boards,
		Threads: true, Params: s.params, Note: s.note,
	}
}

func (s *search) Supports(b Board) error {
	_, err := s.accept(b)
	return err
}

// accept returns the grid of b, cropped to its free cells. That changes no tree.
// Cost is that of cost.Estimator. The other searches never beat lookahead.
func (s *search) Cost(b Board, best cost.Cost) cost.Cost {
	g, err := b.grid()
	if err != nil || s.tree != tree.Lookahead {
		return cost.Never
	}
	return searchCost(g, best)
}

func (s *search) accept(b Board) (grid.Grid, error) {
	g, err := b.grid()
	if err != nil {
		return g, err
	}
	g = cropped(g)
	switch {
	case g.Free() > s.maxCells():
		err = refuse(s.name, b, 0, fmt.Sprintf("it takes at most %d cells", s.maxCells()))
	case g.Cells() > maxSearchBox && g.Free() > 0:
		err = refuse(s.name, b, 0, fmt.Sprintf("its free cells must lie in a box of at most %d cells", maxSearchBox))
	case s.usesSplitRule() && !g.Solid():
		err = refuse(s.name, b, 0, "the split rule is unsound with holes or an inner start")
	}
	return g, err
}

func cropped(g grid.Grid) grid.Grid {
	if free := g.Free(); free == 0 || free == g.Cells() {
		return g
	}
	return g.Cropped().Grid
}

// threadsThatFit lowers the threads until their stacks and boards fit the memory. It fails if one does not.
func (s *search) threadsThatFit(g grid.Grid, o Options) (int, error) {
	const (
		frameBytes  = 512 // a stack doubles as it grows
		threadBytes = 64 << 10
		pathBytes   = 3 * 64 * 8 // a subtree's path, and the garbage of the levels above it
	)
	free, cells := float64(g.Free()), float64(g.Cells())
	each := threadBytes + free*frameBytes + 32*cells + 2*stride*float64(max(g.Rows, g.Cols))
	if s.copies {
		each += 2 * free * (free + cells/8) // the collector lets the heap double
	}
	if s.params != nil {
		each += batch.Bytes(g, o.Param(batchSize))
	}
	for threads := o.threads(); ; threads /= 2 {
		need := float64(threads) * each
		if threads > 1 {
			need += float64(jobCount(g)) * pathBytes
		}
		if err := memory.Check(need, o.Memory); err == nil || threads == 1 {
			return threads, err
		}
	}
}

func (s *search) Count(ctx context.Context, b Board, o Options) (Result, error) {
	total, _, err := s.countShare(ctx, b, o, share{1, 1})
	if err != nil {
		return Result{}, err
	}
	if b.Closed {
		total.Tours /= 2
	}
	return Result{new(big.Int).SetUint64(total.Tours), total.Recursions}, nil
}
