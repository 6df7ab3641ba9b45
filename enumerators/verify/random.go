package verify

import (
	"context"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/tourbench/tourbench/enumerators/tour"
)

// A randomCase is a board with the tours and the nodes that naive finds on it, and the sizes of the pruned trees.
type randomCase struct {
	board      tour.Board
	tours      *big.Int
	recursions map[tour.Tree]uint64
}

// randomCases are the same for every strategy, so the references run once.
var randomCases = [...]func() []randomCase{
	Quick:    sync.OnceValue(func() []randomCase { return drawCases(60, 16) }),
	Standard: sync.OnceValue(func() []randomCase { return drawCases(300, 20) }),
	Long:     sync.OnceValue(func() []randomCase { return drawCases(2000, 25) }),
}

func drawCases(count, maxCells int) []randomCase {
	random := rand.New(rand.NewPCG(uint64(count), uint64(maxCells)))
	var cases []randomCase
	for len(cases) < count {
		b := drawBoard(random, maxCells)
		plain, err := tour.Named("naive").Count(context.Background(), b, tour.Options{})
		// Most random boards have no tour, and those test little.
		if err != nil || plain.Tours.Sign() == 0 && random.IntN(6) > 0 {
			continue
		}
		c := randomCase{b, plain.Tours, treeSizesOf(b)}
		c.recursions[tour.Full] = plain.Work
		cases = append(cases, c)
	}
	slices.SortStableFunc(cases, func(a, b randomCase) int { return a.board.Rows*a.board.Cols - b.board.Rows*b.board.Cols })
	return cases
}

// drawBoard may return a board that is not valid.
func drawBoard(random *rand.Rand, maxCells int) tour.Board {
	b := tour.Board{Rows: 1 + random.IntN(6)}
	longest := min(maxCells/b.Rows, 8)
	b.Cols = 1 + max(random.IntN(longest), random.IntN(longest))
	cell := func() tour.Cell { return tour.Cell{Row: 1 + random.IntN(b.Rows), Col: 1 + random.IntN(b.Cols)} }
	for range max(0, random.IntN(7)-2) {
		b.Holes = append(b.Holes, cell())
	}
	if random.IntN(3) > 0 {
		b.Start = cell()
	}
	switch random.IntN(3) {
	case 0:
		b.End = cell()
	case 1:
		b.Closed = true
	}
	return b
}
