package tour

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
)

// A Beginning is what can be said of the first cells of a path.
type Beginning struct {
	// Completions counts the tours that begin so. A closed tour counts in the direction of the path.
	Completions *big.Int
	// Refused has, for each tree that lacks the path, the place in it, from 1, of the first cell that the tree refuses.
	// A tree whose rule does not hold on the board is left out.
	Refused map[Tree]int
	// Fault says why the cells are no path at all, if they are none. Every tree then refuses them.
	Fault error
	// Legal is how many of the cells are a path.
	Legal int
}

// Begin looks at the first cells of a path. It is an error if one is no free cell of the board.
func Begin(ctx context.Context, b Board, path Tour) (Beginning, error) {
	g, err := b.grid()
	if err != nil {
		return Beginning{}, err
	}
	isOff := func(cell int) bool { return cell < 1 || cell > g.Cells() || g.Hole[cell-1] }
	if at := slices.IndexFunc(path, isOff); at >= 0 || len(path) == 0 {
		return Beginning{}, fmt.Errorf("a path takes free cells of the board, which are numbered from 1 to %d", g.Cells())
	}
	found := Beginning{Completions: new(big.Int), Refused: map[Tree]int{}}
	found.Legal, found.Fault = legalCells(g, path)
	for _, t := range []Tree{Full, Womack, Split, Lookahead} {
		cursor, err := rootOf(b, t)
		if _, isUnsupported := errors.AsType[*UnsupportedError](err); isUnsupported {
			continue
		} else if err != nil {
			return found, err
		}
		accepted := min(1, found.Legal)
		for accepted < found.Legal && slices.Contains(cursor.Moves(nil), path[accepted]-1) {
			cursor.Push(path[accepted] - 1)
			accepted++
		}
		if accepted < len(path) {
			found.Refused[t] = accepted + 1
		}
	}
	if len(found.Refused) == 0 { // the rules are sound, so nothing that they refuse needs counting
		found.Completions, err = completions(ctx, b, g, path)
	}
	return found, err
}

func legalCells(g grid.Grid, path Tour) (legal int, fault error) {
	if path[0] != g.Start+1 {
		return 0, fmt.Errorf("it does not begin on the start, which is %d", g.Start+1)
	}
	for legal = 1; legal < len(path); legal++ {
		switch from, to := path[legal-1], path[legal]; {
		case slices.Contains(path[:legal], to):
			return legal, fmt.Errorf("it comes to %d twice", to)
		case !g.Adjacent(from-1, to-1):
			return legal, fmt.Errorf("%d is not next to %d", to, from)
		}
	}
	return legal, nil
}

// completions counts the tours of the board that is left, from the head of the path to each cell on which a tour may end.
func completions(ctx context.Context, b Board, g grid.Grid, path Tour) (*big.Int, error) {
	cellAt := func(number int) Cell { return Cell{(number-1)/b.Cols + 1, (number-1)%b.Cols + 1} }
	head, goals, total := path[len(path)-1], g.Goals(), new(big.Int)
	if len(path) == g.Free() {
		if goals[head-1] {
			total.SetInt64(1)
		}
		return total, nil
	}
	rest := Board{Rows: b.Rows, Cols: b.Cols, Holes: slices.Clone(b.Holes), Start: cellAt(head)}
	for _, cell := range path[:len(path)-1] {
		rest.Holes = append(rest.Holes, cellAt(cell))
	}
	ends := []Cell{{}}
	if g.Closed || g.End != grid.Anywhere {
		ends = nil
		for cell, isGoal := range goals {
			if isGoal && !slices.Contains(path, cell+1) {
				ends = append(ends, cellAt(cell+1))
			}
		}
	}
	for _, rest.End = range ends {
		result, err := Fastest(rest).Count(ctx, rest, Options{})
		if err != nil {
			return nil, err
		}
		total.Add(total, result.Tours)
	}
	return total, nil
}
