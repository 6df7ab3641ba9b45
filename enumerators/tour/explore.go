package tour

import (
	"context"
	"fmt"

	"github.com/tourbench/tourbench/enumerators/internal/tree"
	"github.com/tourbench/tourbench/internal/human"
)

// MostExplored is the largest tree that Explore goes through, in nodes. That takes several seconds.
const MostExplored = 1e8

// An Exploration is a search tree, counted exactly.
type Exploration struct {
	*Node
	// ByDepth has the nodes at each depth, from the start down.
	ByDepth []uint64
}

// A Node is a path from the start, with the subtree below it.
type Node struct {
	// Cell is the last of the path, numbered as in a Tour.
	Cell       int    `json:"cell"`
	Recursions uint64 `json:"recursions"`
	// Live counts the nodes that lie on some tour. No rule that refuses moves can leave fewer.
	Live uint64 `json:"live"`
	// Tours counts a closed tour in each direction.
	Tours    uint64  `json:"tours"`
	Children []*Node `json:"children,omitempty"`
}

// rootOf returns the root of a tree, unless its rule does not hold on the board.
func rootOf(b Board, t Tree) (*tree.Cursor, error) {
	for _, s := range Strategies() {
		if walker, isSearch := s.(*search); isSearch && s.Info().Tree == t && !walker.oneWord {
			g, err := walker.accept(b)
			if err == nil && g.Free() == 0 {
				err = ErrNoTours
			}
			if err != nil {
				return nil, err
			}
			return tree.New(g, walker.tree), nil
		}
	}
	return nil, fmt.Errorf("%q is no search tree: a sweep counts without one", t)
}

// Explore goes through a search tree. It keeps the subtrees that have about a share of its nodes or more, or none if that is 0.
// It refuses at once a tree that is estimated to pass MostExplored.
func Explore(ctx context.Context, b Board, t Tree, share float64) (Exploration, error) {
	cursor, err := rootOf(b, t)
	if err != nil {
		return Exploration{}, err
	}
	const sample = 1000
	var estimate float64
	for _, nodes := range Levels(b, t, sample) {
		estimate += nodes
	}
	if estimate > MostExplored {
		const refusal = "the %s tree of %s has an estimated %s nodes or more, and the limit is %s"
		return Exploration{}, fmt.Errorf(refusal, t, b.brief(), human.Figure(estimate), human.Figure(MostExplored))
	}
	e := explorer{Cursor: cursor, isCancelled: func() bool { return ctx.Err() != nil }, leastKept: MostExplored * 2}
	if share > 0 {
		e.leastKept = uint64(share * estimate)
	}
	root := e.visit(cursor.Path(nil)[0], 0)
	return Exploration{&root, e.byDepth}, ctx.Err()
}

type explorer struct {
	*tree.Cursor
	isCancelled func() bool
	leastKept   uint64
	byDepth     []uint64
}

func (e *explorer) visit(cell, depth int) Node {
	if depth == len(e.byDepth) {
		e.byDepth = append(e.byDepth, 0)
	}
	e.byDepth[depth]++
	node := Node{Cell: cell + 1, Recursions: 1}
	if e.IsTour() {
		node.Tours = 1
	}
	var room [4]int
	for _, next := range e.Moves(room[:0]) {
		if node.Recursions > pollMask && e.isCancelled() {
			break
		}
		e.Push(next)
		child := e.visit(next, depth+1)
		e.Pop()
		node.Recursions, node.Live, node.Tours = node.Recursions+child.Recursions, node.Live+child.Live, node.Tours+child.Tours
		if child.Recursions >= e.leastKept {
			node.Children = append(node.Children, new(child))
		}
	}
	if node.Tours > 0 {
		node.Live++
	}
	return node
}
