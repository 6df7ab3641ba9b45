package bench

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/enumerators/verify"
)

// Tours is the problem of counting Greek-key tours, with the built-in strategies and any others.
func Tours(others ...tour.Strategy) Problem[tour.Board, *big.Int] {
	p := Problem[tour.Board, *big.Int]{
		Name: "tour", Unit: "recursion",
		About: "How many paths start in a corner of a grid, step up, down, left or right, and visit every cell once? " +
			"A search finds them one by one, and a sweep counts them without drawing any.",
		Equal: sameCount, Args: boardArgs, Depths: treeDepths, Picture: tourPicture(),
		Heading: "Greek-key tours", Key: "board", Counts: "tours", Kernels: tour.Kernel(), History: thread(),
		Find: findBoard, Verified: smallBoards(), Plan: tourPlan, Typical: typicalBoard, Least: liveNodes,
		Small: []string{"2x2", "4x4", "4x5", "5x5"},
		Story: &Story{
			Case: "5x6", Variants: []string{"naive", "bytegrid", "bitboard", "iterative", "pruned"},
			Terms: "A recursion is one call of the search. pruned has the split rule: it refuses a move that would cut the free cells " +
				"in two. To see such a move, run: bench check 3x4 1 2 6 10",
		},
	}
	for _, s := range slices.Concat(tour.Strategies(), others) {
		p.Variants = append(p.Variants, tourVariant(s))
	}
	p.Cases = p.quickCases()
	return p
}

// smallBoards are those on which a program is verified. A strategy has the whole suite.
func smallBoards() (names []string) {
	const longestSide, mostCells = 8, 25
	for rows := 1; rows <= longestSide; rows++ {
		for cols := 1; cols <= longestSide && rows*cols <= mostCells; cols++ {
			names = append(names, fmt.Sprintf("%dx%d", rows, cols))
		}
	}
	return names
}

// liveNodes lists the tours, and so is for boards with few of them.
func liveNodes(ctx context.Context, b tour.Board) uint64 {
	const mostTours = 1_000_000
	published, isKnown := known.Tours(b)
	if !isKnown || published.Tours.Cmp(big.NewInt(mostTours)) > 0 {
		return 0
	}
	explored, err := tour.Explore(ctx, b, tour.Lookahead, 0)
	if err != nil {
		return 0
	}
	return explored.Live
}

func sameCount(got, want *big.Int) bool { return got != nil && want != nil && got.Cmp(want) == 0 }

func tourVariant(s tour.Strategy) Variant[tour.Board, *big.Int] {
	info := s.Info()
	v := Variant[tour.Board, *big.Int]{
		Name: info.Name, Idea: info.Idea, Improves: info.Improves, Tree: string(info.Tree), Threads: info.Threads,
		Supports: s.Supports, Inputs: info.Boards, Note: info.Note, Params: info.Params,
		Verify: func(ctx context.Context, o Options, effort verify.Effort) verify.Report {
			return verify.Tours(ctx, setStrategy{s, o.Params}, effort)
		},
		Solve: func(ctx context.Context, b tour.Board, o Options) (*big.Int, uint64, error) {
			result, err := s.Count(ctx, b, tour.Options{Threads: o.Threads, Params: o.Params})
			return result.Tours, result.Work, err
		},
		TooSlow: func(b tour.Board) bool {
			const sample, minutes = 100, 1e10
			var nodes float64
			for _, level := range tour.Levels(b, info.Tree, sample) {
				nodes += level
			}
			return nodes > minutes
		},
	}
	if info.Tree == tour.Frontier {
		v.Unit = info.Tree.Unit()
	}
	return v
}

// A setStrategy is a strategy with its parameters set. It tells whoever limits the time of a call when each begins.
type setStrategy struct {
	tour.Strategy
	params map[string]int
}

func (s setStrategy) Count(ctx context.Context, b tour.Board, o tour.Options) (tour.Result, error) {
	problem.BeatOf(ctx)()
	o.Params = s.params
	return s.Strategy.Count(ctx, b, o)
}

func findBoard(text string) (Case[tour.Board, *big.Int], error) {
	b, err := tour.OpenBoard(text)
	if err != nil {
		return Case[tour.Board, *big.Int]{}, err
	}
	return boardCase(b)
}

func boardCase(b tour.Board) (Case[tour.Board, *big.Int], error) {
	c := Case[tour.Board, *big.Int]{Name: strings.NewReplacer(" ", "-", ",", ".").Replace(b.String()), Input: b}
	if err := b.Validate(); err != nil {
		return c, err
	}
	const longestName = 40
	if len(c.Name) > longestName {
		c.Name = fmt.Sprintf("%dx%d-%.4x", b.Rows, b.Cols, sha256.Sum256([]byte(c.Name)))
	}
	if c.Name == fmt.Sprintf("%dx%[1]d", b.Rows) {
		c.Size = b.Rows
	}
	if published, ok := known.Tours(b); ok {
		c.Want, c.Source = &published.Tours, published.Source
	}
	return c, nil
}

// boardArgs accepts the boards that rows and columns describe in full.
func boardArgs(b tour.Board) map[string]string {
	if b.String() != (tour.Board{Rows: b.Rows, Cols: b.Cols}).String() {
		return nil
	}
	return map[string]string{"rows": strconv.Itoa(b.Rows), "cols": strconv.Itoa(b.Cols)}
}

func treeDepths(b tour.Board, tree string) []float64 {
	const everyNode = 1 << 16 // of a level of 5x5
	return tour.Levels(b, tour.Tree(tree), everyNode)
}

func typicalBoard(tree string) string {
	return cmp.Or(map[tour.Tree]string{tour.Frontier: "11x11", tour.Lookahead: "7x7", tour.Split: "6x7"}[tour.Tree(tree)], "5x6")
}

func tourPicture() *Picture {
	p := &Picture{Caption: "One of the 22,144 tours of 6x6", Rows: 6, Cols: 6, Dots: [][2]int{{0, 0}}}
	p.Line = [][2]int{{0, 0}, {5, 0}, {5, 5}, {0, 5}, {0, 1}, {4, 1}, {4, 4}, {1, 4}, {1, 2}, {3, 2}, {3, 3}, {2, 3}}
	return p
}

func thread() *History {
	h := &History{
		About: "Historical figures are from an old sci.math thread, in which Thomas Womack and a poster called QSCGZ counted these tours.",
		Claims: []Claim{
			{Workload: "5x8", From: "bytegrid", To: "pruned", Then: "41x, QSCGZ"},
			{Workload: "6x7", From: "bytegrid", To: "pruned", Then: "53x, QSCGZ"},
			{Workload: "5x9", From: "naive", To: "womack", Then: "13x, Womack"},
			{Workload: "7x7", To: "pruned", Then: "25 s, QSCGZ"},
		},
	}
	womack, qscgz := known.Thread()
	for _, p := range []known.Posting{womack, qscgz} {
		h.Records = append(h.Records, Posting{
			Workload: "10x4", Name: p.Poster, Machine: p.Machine, Work: p.Recursions, Seconds: p.Seconds, Cycles: p.CyclesPerRecursion,
		})
	}
	return h
}
