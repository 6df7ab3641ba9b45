package bench

import (
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// treeOrder lists the trees from the most work to the least.
var treeOrder = []tour.Tree{tour.Full, tour.Womack, tour.Split, tour.Lookahead, tour.Frontier}

// from is a board for the strategies whose tree is no larger than one. A strategy with a tree of its own tries every board.
func from(largest tour.Tree, board string, except ...string) Workload {
	r := Workload{Case: board, Skip: except}
	for _, s := range tour.Strategies() {
		if rank := slices.Index(treeOrder, s.Info().Tree); rank >= 0 && rank < slices.Index(treeOrder, largest) {
			r.Skip = append(r.Skip, s.Info().Name)
		}
	}
	return r
}

// only is a board for two of the built-in strategies.
func only(board string, names ...string) Workload {
	r := Workload{Case: board}
	for _, s := range tour.Strategies() {
		if !slices.Contains(names, s.Info().Name) {
			r.Skip = append(r.Skip, s.Info().Name)
		}
	}
	return r
}

func (r Workload) with(contenders ...string) Workload {
	r.Add = contenders
	return r
}

// otherKernels are the batched strategies with each kernel that is not the default here.
func otherKernels() (contenders []string) {
	for _, s := range tour.Strategies() {
		for _, p := range s.Info().Params {
			for i, name := range p.Names {
				if p.Values[i] != p.Default {
					contenders = append(contenders, fmt.Sprintf("%s:%s=%s", s.Info().Name, p.Name, name))
				}
			}
		}
	}
	return contenders
}

func tourPlan(suite string) []Workload {
	const plainSweep = "frontier-map"
	switch suite {
	case "quick":
		return []Workload{
			from(tour.Full, "4x4"), from(tour.Full, "5x5"), from(tour.Split, "6x6"), from(tour.Split, "10x4"),
			from(tour.Frontier, "10x10", plainSweep),
		}
	case "historic":
		return []Workload{
			from(tour.Womack, "10x4"), only("5x8", "bytegrid", "pruned"), only("6x7", "bytegrid", "pruned"), only("5x9", "naive", "womack"),
			from(tour.Split, "7x7"),
		}
	case "full":
		return []Workload{
			from(tour.Full, "5x5"), from(tour.Full, "5x6"), from(tour.Full, "6x6"), from(tour.Womack, "10x4"),
			from(tour.Split, "7x7").with(append(otherKernels(), "pruned:threads=2", "batch:threads=2")...),
			from(tour.Lookahead, "8x8").with("lookahead:threads=2"),
			from(tour.Frontier, "10x10"), from(tour.Frontier, "12x12"), from(tour.Frontier, "14x14", plainSweep),
			from(tour.Frontier, "16x16", plainSweep).with("frontier:threads=2"),
		}
	case problem.BenchmarkSuite:
		return []Workload{from(tour.Full, "5x5"), from(tour.Womack, "10x4"), from(tour.Lookahead, "7x7"), from(tour.Frontier, "11x11")}
	}
	return []Workload{
		only("4x4", "naive", "womack"), from(tour.Full, "5x5"), from(tour.Full, "5x6"), from(tour.Full, "6x6", "naive", "womack"),
		from(tour.Womack, "10x4"), from(tour.Split, "6x7"),
		from(tour.Frontier, "10x10"), from(tour.Frontier, "14x14", plainSweep),
	}
}

func walkPlan(suite string) []Workload {
	trapped := []Workload{{Case: "A336402"}, {Case: "A336446"}}
	switch suite {
	case "quick":
		return trapped
	case "historic":
		return nil
	case "full":
		plain := []string{"queen-naive", "queen-sieve"}
		return append(trapped, Workload{Case: "A330979:1000000", Skip: []string{"queen-naive"}}, Workload{Case: "A330979"},
			Workload{Case: "A330979:10000000", Skip: plain}, Workload{Case: "A336494:7"}, Workload{Case: "A336494:13", Skip: plain})
	}
	return append(trapped, Workload{Case: "A330979"})
}

func graphPlan(suite string) []Workload {
	const blocks = "graph-blocks" // a knight's graph is one block, which it would hand to the sweep
	switch suite {
	case "historic":
		return nil
	case "full":
		return []Workload{{Case: "knight-5x5", Skip: []string{blocks}}, {Case: "knight-6x6-closed", Skip: []string{"graph-backtrack", blocks}}}
	}
	return []Workload{{Case: "knight-5x5", Skip: []string{blocks}}}
}

// quickCases returns those of a built-in problem's quick suite. It takes any other that a user names too.
func (p Problem[In, Out]) quickCases() (cases []Case[In, Out]) {
	for _, w := range p.Plan("quick") {
		if c, err := p.Find(w.Case); err == nil {
			cases = append(cases, c)
		}
	}
	return cases
}
