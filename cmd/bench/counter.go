package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// A counter answers questions with the strategy that the user named, or else with the fastest.
type counter struct {
	strategy string
	params   map[string]string
	options  tour.Options
	byLength bool
}

// A tally is a count, with the strategy that made it.
type tally struct {
	tour.Result
	by       tour.Info
	byLength []*big.Int
}

func (t *tally) add(other tally) {
	t.Tours, t.Work, t.by = new(big.Int).Add(cmp.Or(t.Tours, new(big.Int)), other.Tours), t.Work+other.Work, other.by
}

func (c counter) count(ctx context.Context, q question) (tally, error) {
	isForGraphs := graph.Named(c.strategy) != nil
	switch {
	case q.maxLength != nil || c.byLength || c.strategy == graph.LengthSweep || c.strategy == graph.LengthSearch:
		return c.countLengths(ctx, q)
	case c.sweepsDensely(q):
		return c.countSelfAvoiding(ctx, q)
	case c.strategy != "" && !isForGraphs && tour.Named(c.strategy) == nil:
		return tally{}, unknownStrategy("tour strategy", c.strategy)
	case isForGraphs || !q.isPlainGrid():
		return c.countGraph(ctx, q)
	case q.anyStart && !q.isClosed():
		return c.countAnyStart(ctx, q.board)
	}
	return c.countBoard(ctx, q.board)
}

// boardStrategy chooses the strategy for a board, and gives it its options.
func (c counter) boardStrategy(b tour.Board, needsShards bool) (s tour.Strategy, o tour.Options, err error) {
	switch {
	case c.strategy != "":
		s = tour.Named(c.strategy)
	case needsShards || c.options.Confirm || len(c.params) > 0:
		s = tour.FastestSharded(b)
	default:
		s = tour.Fastest(b)
	}
	if s == nil {
		return nil, o, unknownStrategy("tour strategy", c.strategy)
	}
	o, err = c.optionsFor(s.Info())
	return s, o, err
}

func (c counter) optionsFor(info tour.Info) (tour.Options, error) {
	o := c.options
	if o.Confirm && info.Name != "frontier" {
		return o, fmt.Errorf("--confirm needs --strategy frontier: %s uses no moduli", info.Name)
	}
	o.Params = map[string]int{}
	for name, text := range c.params {
		value, err := paramValue(info, name, text)
		if err != nil {
			return o, err
		}
		o.Params[name] = value
	}
	return o, info.CheckParams(o.Params)
}

// paramValue reads a number, or the name of one.
func paramValue(info tour.Info, name, text string) (int, error) {
	for _, p := range info.Params {
		if p.Name != name || p.Names == nil {
			continue
		}
		if at := slices.Index(p.Names, text); at >= 0 {
			return p.Values[at], nil
		}
		return 0, fmt.Errorf("the parameter %s of %s must be one of %s", name, info.Name, strings.Join(p.Names, ", "))
	}
	value, err := strconv.Atoi(text)
	if err != nil {
		return 0, fmt.Errorf("--param %s=%s: the value must be a whole number", name, text)
	}
	return value, nil
}

func (c counter) countBoard(ctx context.Context, b tour.Board) (tally, error) {
	s, o, err := c.boardStrategy(b, false)
	if err != nil {
		return tally{}, err
	}
	result, err := s.Count(ctx, b, o)
	if c.strategy == "" && errors.Is(err, tour.ErrOtherCheckpoint) { // it may be that of a strategy with shards
		s = tour.FastestSharded(b)
		result, err = s.Count(ctx, b, o)
	}
	return tally{Result: result, by: s.Info()}, err
}

func (c counter) countAnyStart(ctx context.Context, b tour.Board) (sum tally, _ error) {
	if c.strategy == "" || c.strategy == "frontier" {
		info := tour.Named("frontier").Info()
		o, err := c.optionsFor(info)
		if err != nil {
			return sum, err
		}
		result, err := tour.CountAnyStart(ctx, b, o)
		return tally{Result: result, by: info}, err
	}
	if c.options.Checkpoint != "" {
		return sum, errors.New("with --start any, only frontier takes --checkpoint")
	}
	for _, b.Start = range freeCells(b) {
		one, err := c.countBoard(ctx, b)
		if err != nil {
			return sum, err
		}
		sum.add(one)
	}
	return sum, nil
}

func (c counter) countGraph(ctx context.Context, q question) (tally, error) {
	query, err := q.query()
	if err != nil {
		return tally{}, err
	}
	s := graph.Named(c.strategy)
	switch {
	case c.strategy == "" && c.options.Checkpoint != "":
		s = graph.Named("graph-sweep")
	case c.strategy == "":
		s = graph.Fastest(query)
	case s == nil:
		return tally{}, fmt.Errorf("%s counts only the wazir's tours of a flat board: leave out --strategy, or try graph-sweep", c.strategy)
	}
	if c.options.Confirm {
		return tally{}, fmt.Errorf("--confirm is for plain grids: %s counts exactly, and uses no moduli", s.Info().Name)
	}
	o, err := c.optionsFor(s.Info())
	if err != nil {
		return tally{}, err
	}
	result, err := s.Count(ctx, query, o)
	return tally{Result: result, by: s.Info()}, err
}

// sweepsDensely reports whether a question about self-avoiding paths goes to frontier. It cannot keep cycles to one start.
func (c counter) sweepsDensely(q question) bool {
	isThroughStart := q.isClosed() && !q.anyStart && q.board.Start != tour.Cell{}
	isPossible := q.partial && q.fromFile == nil && q.moves.ArePlain() && !isThroughStart
	return isPossible && (c.strategy == "frontier" || c.strategy == "" && tour.PrefersDenseSweep(q.board))
}

func (c counter) countSelfAvoiding(ctx context.Context, q question) (tally, error) {
	info, count := tour.Named("frontier").Info(), tour.SelfAvoiding().Count
	if q.anyStart {
		count = tour.CountSelfAvoidingAnyStart
	}
	o, err := c.optionsFor(info)
	if err != nil {
		return tally{}, err
	}
	result, err := count(ctx, q.board, o)
	if c.strategy == "" && errors.Is(err, tour.ErrOtherCheckpoint) { // it may be that of the graph sweep
		return c.countGraph(ctx, q)
	}
	return tally{Result: result, by: info}, err
}

func (c counter) countLengths(ctx context.Context, q question) (tally, error) {
	query, err := q.query()
	if err != nil {
		return tally{}, err
	}
	limit := *cmp.Or(q.maxLength, new(graph.NoLimit))
	wholeLength := query.Vertices - 1
	if query.Closed {
		wholeLength++
	}
	if isLongEnough := limit == graph.NoLimit || limit >= wholeLength; isLongEnough && c.strategy == "" && (!q.partial || !c.byLength) {
		return c.countUnlimited(ctx, q, wholeLength)
	}
	if c.options.Confirm || len(c.params) > 0 {
		return tally{}, errors.New("a count by length takes neither --confirm nor --param")
	}
	result, err := graph.CountLengths(ctx, query, graph.Lengths{Max: limit, Each: c.byLength, Method: c.strategy}, c.options)
	return tally{result.Result, result.By, result.ByLength}, err
}

// countUnlimited is for a limit that every tour keeps to. If the lengths are wanted, they are all the one given.
func (c counter) countUnlimited(ctx context.Context, q question, length int) (tally, error) {
	wantsLengths := c.byLength
	q.maxLength, c.byLength = nil, false
	t, err := c.count(ctx, q)
	if err == nil && wantsLengths && t.Tours.Sign() > 0 {
		t.byLength = append(slices.Repeat([]*big.Int{new(big.Int)}, length), t.Tours)
	}
	return t, err
}

// part returns a counter whose progress is part i of n.
func (c counter) part(i, n int) counter {
	if whole := c.options.Progress; whole != nil {
		c.options.Progress = func(done float64) { whole((float64(i) + done) / float64(n)) }
		c.options.Progress(0)
	}
	return c
}
