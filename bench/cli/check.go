package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/human"
)

// A checkJSON says what becomes of a path.
type checkJSON struct {
	Board       string            `json:"board"`
	Path        tour.Tour         `json:"path"`
	IsTour      bool              `json:"tour"`
	Completions string            `json:"completions"`
	Refused     map[tour.Tree]int `json:"refused"`
}

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check BOARD CELL...",
		Short: "Draw a path, and say how many tours begin so and which rule refuses which move",
		Long: "Cells are numbered from 1, row by row, as bench tours prints them.\n" +
			"The exit status is 0 if some tour begins so, and 1 if none does.",
		Example: "  bench check 3x4 1 2 6 10\n  bench check 3x3 1 2 5 4 7 8 9 6 3",
		Args:    console.Args(2, 1<<20, "a board, and the cells of a path"),
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		board, boardErr := tour.OpenBoard(args[0])
		path, pathErr := parsePath(args[1:])
		if err := cmp.Or(boardErr, pathErr); err != nil {
			return err
		}
		found, err := tour.Begin(cmd.Context(), board, path)
		if err != nil {
			return err
		}
		data := checkJSON{board.String(), path, board.Check(path) == nil, found.Completions.String(), found.Refused}
		if *asJSON {
			err = console.PrintJSON(data)
		} else {
			console.Print(describePath(board, path, found))
		}
		if found.Completions.Sign() == 0 {
			return console.Failure(errors.New("no tour begins so"))
		}
		return err
	}
	return cmd
}

// parsePath also takes the cells in one argument, or with commas between, as they are pasted.
func parsePath(args []string) (path tour.Tour, _ error) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(args, " "), ",", " ")) {
		cell, err := strconv.Atoi(word)
		if err != nil {
			return nil, fmt.Errorf("%q is not the number of a cell", word)
		}
		path = append(path, cell)
	}
	return path, nil
}

// rules say what each tree refuses.
var rules = map[tour.Tree]string{
	tour.Womack:    "it has seen a split, one move late",
	tour.Split:     "the cell beyond is taken and those to its left and right are free, so the free cells would be cut in two",
	tour.Lookahead: "the free cells would be cut in two, or be left with two dead ends, or with no cell on which to end",
}

// describePath draws the beginning of a path, and says what becomes of it.
func describePath(b tour.Board, path tour.Tour, found tour.Beginning) string {
	var lines []string
	switch {
	case b.Check(path) == nil:
		lines = []string{"That is a tour."}
	case found.Fault != nil:
		lines = []string{"That is not a tour: " + found.Fault.Error() + "."}
	case found.Completions.Sign() == 0:
		lines = []string{"That is not a tour, and no tour begins so."}
	default:
		lines = []string{"That is not yet a tour. The number of tours that begin so is " + human.Commas(found.Completions.String()) + "."}
	}
	for _, tree := range []tour.Tree{tour.Split, tour.Womack, tour.Lookahead} {
		if place, isRefused := found.Refused[tree]; isRefused && place <= found.Legal {
			lines = append(lines, fmt.Sprintf("The %s rule refuses the move from %d to %d: %s.", tree, path[place-2], path[place-1], rules[tree]))
		}
	}
	if len(found.Refused) == 0 {
		lines = append(lines, "No pruning rule refuses a move of it.")
	}
	return drawPath(b, path[:max(1, found.Legal)]) + "\n" + strings.Join(lines, "\n") + "\n"
}

// drawPath numbers the cells of a path, joins them, and puts the last in brackets. A free cell is a dot, and a hole is #.
func drawPath(b tour.Board, path tour.Tour) string {
	areJoined := func(from, to int) bool {
		at, next := slices.Index(path, from), slices.Index(path, to)
		return at >= 0 && next >= 0 && (at-next == 1 || next-at == 1)
	}
	width := len(fmt.Sprint(b.Rows*b.Cols)) + 2
	var text strings.Builder
	for row := range b.Rows {
		var cells, links string
		for col := range b.Cols {
			cell := row*b.Cols + col + 1
			label, across, down := ". ", " ", " "
			switch {
			case cell == path[len(path)-1]:
				label = fmt.Sprintf("[%d]", cell)
			case slices.Contains(path, cell):
				label = fmt.Sprint(cell, " ")
			case slices.Contains(holesOf(b), cell):
				label = "# "
			}
			if col+1 < b.Cols && areJoined(cell, cell+1) {
				across = "-"
			}
			if areJoined(cell, cell+b.Cols) {
				down = "|"
			}
			cells, links = cells+fmt.Sprintf("%*s%s", width, label, across), links+fmt.Sprintf("%*s  ", width-1, down)
		}
		text.WriteString(strings.TrimRight(cells, " ") + "\n")
		if row+1 < b.Rows {
			text.WriteString(strings.TrimRight(links, " ") + "\n")
		}
	}
	return text.String()
}
