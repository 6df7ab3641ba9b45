package verify

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// Graphs runs the suite on a strategy that counts the tours of graphs.
func Graphs(ctx context.Context, s graph.Strategy, effort Effort) Report {
	effort = min(max(effort, Quick), Long)
	report := Report{Strategy: s.Info().Name}
	isSweep := s.Info().Tree == tour.Frontier
	// Such a strategy takes twice as long for each vertex, however few the edges.
	isForSmallGraphs := s.Supports(graph.Query{Graph: graph.Graph{Vertices: 32}}) != nil
	for _, c := range slices.Concat(publishedGraphs(isSweep, effort), gridGraphs(effort), randomGraphs(effort)) {
		check := func(threads int) error {
			if s.Supports(c.query) != nil || isForSmallGraphs && c.query.Vertices > [...]int{12, 16, 20}[effort] {
				return errRefused
			}
			got, err := s.Count(ctx, c.query, tour.Options{Threads: threads})
			if err != nil {
				return err
			}
			if got.Tours == nil || c.term(got.Tours).Cmp(c.want) != 0 {
				return fmt.Errorf("%v tours, want %v (%s)", got.Tours, c.want, c.source)
			}
			return nil
		}
		report.check(ctx, c.name, func() error { return check(1) })
		if s.Info().Threads {
			report.check(ctx, c.name+" on 3 threads", func() error { return check(3) })
		}
	}
	return report.finish(ctx)
}

type graphCase struct {
	name, source string
	query        graph.Query
	want         *big.Int
	term         func(tours *big.Int) *big.Int // turns a count into what the source lists
}

func unchanged(tours *big.Int) *big.Int { return tours }

// publishedGraphs are the terms of the tables, as far as their edges are few enough.
func publishedGraphs(isSweep bool, effort Effort) (cases []graphCase) {
	mostEdges := [...]int{31, 42, 50}[effort]
	if isSweep {
		mostEdges = [...]int{50, 84, 120}[effort]
	}
	for _, f := range known.Families() {
		for i, want := range f.Terms {
			n := f.First + i
			q, err := f.Query(n)
			if err != nil || len(q.Edges) > mostEdges {
				break
			}
			term := func(tours *big.Int) *big.Int { return f.Term(n, tours) }
			cases = append(cases, graphCase{fmt.Sprintf("%s's %v", f.Moves.Piece.Name, f.Board(n)), f.ID, q, want, term})
		}
	}
	side := 5
	if isSweep && effort == Long {
		side = 6
	}
	knight, _ := graph.ParsePiece("knight")
	q, _ := graph.Moves{Piece: knight}.On(tour.Board{Rows: side, Cols: side})
	byStart, source := known.KnightsByStart(side)
	for cell, want := range byStart[:[...]int{1, side, len(byStart)}[effort]] {
		q.Start = cell + 1
		name := fmt.Sprintf("knight's %dx%[1]d from cell %d", side, q.Start)
		cases = append(cases, graphCase{name, source, q, big.NewInt(want), unchanged})
	}
	return cases
}

// gridGraphs are the random boards of [Tours], with the wazir.
func gridGraphs(effort Effort) (cases []graphCase) {
	wazir, _ := graph.ParsePiece("wazir")
	for _, c := range randomCases[effort]() {
		if q, err := (graph.Moves{Piece: wazir}).On(c.board); err == nil {
			cases = append(cases, graphCase{"wazir's " + c.board.String(), "naive", q, c.tours, unchanged})
		}
	}
	return cases
}

func randomGraphs(effort Effort) (cases []graphCase) {
	random := rand.New(rand.NewPCG(5, 6))
	for range [...]int{60, 400, 4000}[effort] {
		q := drawQuery(random, [...]int{7, 8, 9}[effort])
		name := fmt.Sprintf("%d vertices with the edges %v, from %d to %d (closed: %t, partial: %t)",
			q.Vertices, q.Edges, q.Start, q.End, q.Closed, q.Partial)
		cases = append(cases, graphCase{name, "trying every path", q, big.NewInt(countByDefinition(q)), unchanged})
	}
	return cases
}

func drawQuery(random *rand.Rand, mostVertices int) graph.Query {
	q := graph.Query{Closed: random.IntN(3) == 0, Partial: random.IntN(3) == 0}
	q.Vertices = 1 + max(random.IntN(mostVertices), random.IntN(mostVertices))
	density := 0.3 + 0.6*random.Float64()
	for a := 1; a <= q.Vertices; a++ {
		for b := 1; b < a; b++ {
			if random.Float64() < density {
				q.Edges = append(q.Edges, [2]int{a, b})
			}
		}
	}
	if random.IntN(2) == 0 {
		q.Start = 1 + random.IntN(q.Vertices)
	}
	if !q.Closed && random.IntN(2) == 0 {
		q.End = 1 + random.IntN(q.Vertices)
	}
	return q
}

// countByDefinition tries every path, and shares no code with the strategies.
func countByDefinition(q graph.Query) (tours int64) {
	joined := map[[2]int]bool{}
	for _, edge := range q.Edges {
		joined[edge], joined[[2]int{edge[1], edge[0]}] = true, true
	}
	isTour := func(path []int) bool {
		first, last := path[0], path[len(path)-1]
		switch {
		case !q.Partial && len(path) < q.Vertices:
			return false
		case q.Closed:
			isCycle := len(path) >= 3 && joined[[2]int{last, first}]
			isItsFirstSpelling := isCycle && first == slices.Min(path) && path[1] < last
			return isItsFirstSpelling && (q.Start == graph.Anywhere || slices.Contains(path, q.Start))
		}
		return (q.Start == graph.Anywhere || q.Start == first) && (q.End == graph.Anywhere || q.End == last)
	}
	var extend func(path []int)
	extend = func(path []int) {
		if len(path) > 0 && isTour(path) {
			tours++
		}
		for next := 1; next <= q.Vertices; next++ {
			if len(path) == 0 || !slices.Contains(path, next) && joined[[2]int{path[len(path)-1], next}] {
				extend(append(path, next))
			}
		}
	}
	extend(make([]int, 0, q.Vertices))
	return tours
}
