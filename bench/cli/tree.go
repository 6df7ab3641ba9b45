package cli

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/human"
)

// tourProblem is the name of bench.Tours, whose searches tree and check show.
const tourProblem = "tour"

// A treeJSON has nodes of a search tree.
type treeJSON struct {
	Board      string    `json:"board"`
	Strategy   string    `json:"strategy"`
	Tree       tour.Tree `json:"tree"`
	Recursions uint64    `json:"recursions"`
	Live       uint64    `json:"live"`
	ByDepth    []uint64  `json:"by_depth"`
}

func (a *app) treeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tree BOARD",
		Short: "Draw a strategy's search tree, and say how much of it leads to no tour",
		Long: "Count the nodes of a search tree, and those that lie on some tour, which no pruning rule can go below.\n" +
			"The page draws it as a flame graph. A tree of more than " + human.Figure(tour.MostExplored) + " nodes is refused.",
		Example: "  bench tree 5x5 --strategy bytegrid --out tree.html",
		Args:    console.Args(1, 1, "one board"),
	}
	strategy := cmd.Flags().String("strategy", "pruned", "the search of `NAME`")
	output := newOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		board, boardErr := tour.OpenBoard(args[0])
		c, err := a.problems.Contender(*strategy)
		if err := cmp.Or(boardErr, err); err != nil {
			return err
		}
		if c.Problem.Name != tourProblem || !c.WalksTree() {
			return fmt.Errorf("%s walks none of the search trees of tours: bench list shows which do", c.Name)
		}
		const smallestDrawn = 1.0 / 1000 // of the tree, which is about a pixel
		explored, err := tour.Explore(cmd.Context(), board, tour.Tree(c.Tree), smallestDrawn)
		if err != nil {
			return err
		}
		data := treeJSON{board.String(), c.Label, tour.Tree(c.Tree), explored.Recursions, explored.Live, explored.ByDepth}
		root, err := json.Marshal(explored.Node)
		if err != nil {
			return err
		}
		return show(output, view.Tree(view.SearchTree{
			Board: data.Board, Strategy: c.Label, Recursions: data.Recursions, Live: data.Live, ByDepth: data.ByDepth,
			Rows: board.Rows, Cols: board.Cols, Holes: holesOf(board), Root: root,
		}), data)
	}
	return cmd
}

func holesOf(b tour.Board) (cells []int) {
	for _, hole := range b.Holes {
		cells = append(cells, (hole.Row-1)*b.Cols+hole.Col)
	}
	return cells
}
