package graph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
	"github.com/tourbench/tourbench/enumerators/internal/lengths"
	"github.com/tourbench/tourbench/enumerators/internal/subsets"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/memory"
)

// NoLimit is a greatest length that allows any.
const NoLimit = -1

// The methods that know lengths. See enumerators/internal/lengths.
const (
	LengthSweep  = "length-sweep"
	LengthSearch = "length-search"
	LengthWalk   = "length-walk"
)

// Lengths say which tours of a query count, by their numbers of edges. They are no part of a Query, since a Strategy cannot know them.
type Lengths struct {
	Max    int    // or NoLimit
	Each   bool   // a count for each length is wanted, and not only their sum
	Method string // one of LengthMethods, or graph-subsets; by default the fastest
}

// A LengthResult is a count within some Lengths.
type LengthResult struct {
	tour.Result
	ByLength []*big.Int // if it was wanted; it ends with the last that is not 0
	By       tour.Info
}

// LengthMethods describes those.
func LengthMethods() []tour.Info {
	return []tour.Info{
		{Name: LengthWalk, Idea: "every short path, one by one", Boards: "any graph"},
		{Name: LengthSearch, Idea: "a search that remembers what lies within reach", Boards: fmt.Sprintf("graphs of up to %d vertices", lengths.MaxSearchVertices)},
		{Name: LengthSweep, Idea: "a sweep with a count for each length", Tree: tour.Frontier, Boards: "any graph"},
	}
}

func lengthMethod(name string) tour.Info {
	for _, info := range LengthMethods() {
		if info.Name == name {
			return info
		}
	}
	return tour.Info{}
}

// CountLengths counts the tours of q that are no longer than a limit.
func CountLengths(ctx context.Context, q Query, l Lengths, o tour.Options) (r LengthResult, err error) {
	isKnown := l.Method == subsetsName || lengthMethod(l.Method).Name != ""
	switch {
	case q.Validate() != nil:
		return r, q.Validate()
	case l.Max < NoLimit:
		return r, errors.New("a length cannot be negative")
	case l.Method != "" && !isKnown:
		return r, fmt.Errorf("%s knows no lengths: choose %s or %s, or neither", l.Method, LengthSweep, LengthSearch)
	case l.Max == NoLimit || l.Max > q.wholeLength():
		l.Max = max(0, q.wholeLength())
	}
	limitsNothing := !l.Each && l.Max >= q.wholeLength() && l.Method == ""
	switch {
	case !q.Partial || limitsNothing:
		return countWhole(ctx, q, l, o)
	case o.Checkpoint != "":
		return r, errors.New("a count by length has no checkpoints")
	case l.Method == subsetsName && q.Vertices > subsets.MaxVertices:
		return r, fmt.Errorf("%s takes at most %d vertices; try %s", subsetsName, subsets.MaxVertices, LengthSweep)
	case l.Method == subsetsName || l.Method == "" && q.Vertices <= mostForSubsets && !q.suitsWalk(l.Max):
		r.By = overSubsets{}.Info()
		r.ByLength, r.Work, err = subsets.Count(ctx, q.problem(), o.Memory)
	default:
		r, err = race(ctx, q, l, o)
	}
	if err != nil {
		return LengthResult{}, err
	}
	r.ByLength = r.ByLength[:min(len(r.ByLength), l.Max+1)]
	r.Tours = total(r.ByLength)
	for len(r.ByLength) > 0 && (!l.Each || r.ByLength[len(r.ByLength)-1].Sign() == 0) {
		r.ByLength = r.ByLength[:len(r.ByLength)-1]
	}
	return r, nil
}

const mostForSubsets = 20 // vertices, which take a fraction of a second

// countWhole needs no method of its own: tours through every vertex all have one length.
func countWhole(ctx context.Context, q Query, l Lengths, o tour.Options) (r LengthResult, err error) {
	s := Fastest(q)
	r.By, r.Tours = s.Info(), new(big.Int)
	if l.Max >= q.wholeLength() {
		r.Result, err = s.Count(ctx, q, o)
	}
	if err == nil && l.Each && r.Tours.Sign() > 0 {
		r.ByLength = append(zeroCounts(q.wholeLength()), r.Tours)
	}
	return r, err
}

func zeroCounts(n int) []*big.Int {
	counts := make([]*big.Int, n)
	for i := range counts {
		counts[i] = new(big.Int)
	}
	return counts
}

// suitsWalk is true where the walk takes a moment, or where it takes seconds and the graph is too large for the others to be quick.
func (q Query) suitsWalk(limit int) bool {
	const moment, seconds, large = 1e7, 5e9, 2000
	p := lengths.Problem{Problem: q.problem(), Limit: limit}
	if p.Start == graphsweep.Anywhere {
		p.Start = p.End
	}
	steps := p.WalkSteps(seconds)
	return steps <= moment || steps <= seconds && q.Vertices > large && p.Start == graphsweep.Anywhere
}

// race runs the sweep and the search side by side, since nothing tells beforehand which will be faster.
func race(ctx context.Context, q Query, l Lengths, o tour.Options) (LengthResult, error) {
	methods := []string{LengthSweep, LengthSearch}
	if l.Method != "" {
		methods = []string{l.Method}
	} else if q.suitsWalk(l.Max) {
		methods = []string{LengthWalk}
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	type outcome struct {
		LengthResult
		err error
	}
	outcomes, account := make(chan outcome, len(methods)), &memory.Account{Limit: o.Memory}
	for i, method := range methods {
		job := lengths.Job{Account: account, OnlySum: !l.Each}
		if i == 0 {
			job.Progress = o.Progress
		}
		go func() {
			c := lengthCounter{ctx: ctx, method: method, job: job, counts: zeroCounts(l.Max + 1)}
			err := c.count(q, l.Max)
			outcomes <- outcome{LengthResult{tour.Result{Work: c.work}, c.counts, lengthMethod(method)}, err}
		}()
	}
	var winner *outcome
	var errs []error
	for range methods {
		switch next := <-outcomes; {
		case next.err != nil:
			errs = append(errs, fmt.Errorf("%s: %w", next.By.Name, next.err))
		case winner == nil:
			winner = &next
			stop()
		}
	}
	if winner == nil {
		return LengthResult{}, cmp.Or(ctx.Err(), errors.Join(errs...))
	}
	return winner.LengthResult, nil
}

// A lengthCounter puts a query to one method, in the forms that the method takes.
type lengthCounter struct {
	ctx    context.Context
	method string
	job    lengths.Job
	counts []*big.Int
	work   uint64
}

func (c *lengthCounter) count(q Query, limit int) error {
	p := lengths.Problem{Problem: q.problem(), Limit: limit}
	for _, order := range q.Orders {
		p.Hints = append(p.Hints, renumbered(slices.Clone(order), -1))
	}
	if !q.Closed && p.Start == graphsweep.Anywhere {
		p.Start, p.End = p.End, p.Start
	}
	switch {
	case q.Closed && c.method == LengthWalk:
		return c.add(p, 1)
	case q.Closed && p.Start != graphsweep.Anywhere:
		return c.addCycles(p, p.Start, 0)
	case q.Closed && c.method == LengthSearch:
		for lowest := range q.Vertices {
			if err := c.addCycles(p, lowest, lowest); err != nil {
				return err
			}
		}
		return nil
	case q.Closed:
		return c.add(p, 1)
	case p.Start == graphsweep.Anywhere:
		c.counts[0].SetInt64(int64(q.Vertices))
		return c.add(p, 2)
	case p.End == graphsweep.Anywhere || p.End == p.Start:
		c.counts[0].SetInt64(1)
	}
	if p.Start == p.End {
		return nil
	}
	return c.add(p, 1)
}

func (c *lengthCounter) add(p lengths.Problem, times int64) error {
	counts, err := c.run(p)
	for length, count := range counts {
		c.counts[length].Add(c.counts[length], count.Mul(count, big.NewInt(times)))
	}
	return err
}

func (c *lengthCounter) run(p lengths.Problem) ([]*big.Int, error) {
	method := lengths.Walk
	switch c.method {
	case LengthSweep:
		method, p = lengths.Sweep, p.Pruned()
	case LengthSearch:
		method, p = lengths.Search, p.Pruned()
	}
	counts, work, err := method(c.ctx, p, c.job)
	c.work += work
	return counts, cmp.Or(err, c.ctx.Err())
}

// addCycles counts those through a vertex that keep to the vertices from a lowest on. Each is two paths from it to a copy of it.
func (c *lengthCounter) addCycles(p lengths.Problem, through, lowest int) error {
	twin := len(p.Neighbours)
	neighbours := make([][]int, twin+1)
	for v := lowest; v < twin; v++ {
		neighbours[v] = slices.DeleteFunc(slices.Clone(p.Neighbours[v]), func(next int) bool { return next < lowest })
	}
	neighbours[twin] = neighbours[through]
	for _, next := range neighbours[twin] {
		neighbours[next] = append(neighbours[next], twin)
	}
	const shortestCycle = 3
	if p.Limit < shortestCycle || len(neighbours[twin]) < 2 {
		return nil
	}
	open := lengths.Problem{Problem: graphsweep.Problem{Neighbours: neighbours, Start: through, End: twin, Partial: true}, Limit: p.Limit}
	for _, hint := range p.Hints {
		open.Hints = append(open.Hints, slices.Insert(slices.Clone(hint), slices.Index(hint, through), twin))
	}
	counts, err := c.run(open)
	if err != nil {
		return err
	}
	// There and back along one edge is no cycle.
	thereAndBack := counts[2]
	if c.job.OnlySum && c.method == LengthSearch {
		thereAndBack = counts[len(counts)-1]
	}
	thereAndBack.Sub(thereAndBack, big.NewInt(int64(len(neighbours[twin]))))
	for length, count := range counts {
		c.counts[length].Add(c.counts[length], count.Rsh(count, 1))
	}
	return nil
}
