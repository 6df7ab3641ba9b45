package tour

import (
	"context"
	"fmt"
	"math/big"

	"github.com/tourbench/tourbench/enumerators/internal/batch"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// maxSearchCells bounds the depth of the recursion, and keeps a cell within 16 bits.
const maxSearchCells = 10_000

// A search is a strategy that walks a tree. It supplies the hot loop, and gets threads, shards,
// checkpoints and progress from here.
type search struct {
	name, idea string
	tree       tree.Kind
	oneWord    bool // the board must fit 64 bits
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

func (s *search) maxCells() int {
	if s.oneWord {
		return batch.MaxCells
	}
	return maxSearchCells
}

func (s *search) Info() Info {
	boards := fmt.Sprintf("up to %d cells", s.maxCells())
	if s.usesSplitRule() {
		boards += ", no holes, edge start"
	}
	return Info{Name: s.name, Idea: s.idea, Tree: treeNames[s.tree], Boards: boards, Threads: true, Params: s.params, Note: s.note}
}

func (s *search) Supports(b Board) error {
	_, err := s.accept(b)
	return err
}

func (s *search) accept(b Board) (grid.Grid, error) {
	g, err := b.grid()
	switch {
	case err != nil:
	case g.Cells() > s.maxCells():
		err = refuse(s.name, b, fmt.Sprintf("it takes at most %d cells", s.maxCells()))
	case s.usesSplitRule() && !g.Solid():
		err = refuse(s.name, b, "the split rule is unsound with holes or an inner start")
	}
	return g, err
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
