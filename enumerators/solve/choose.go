package solve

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
	"github.com/tourbench/tourbench/internal/param"
)

// A Request says how a question is to be answered.
type Request struct {
	// Strategy is a name, which settings may follow, as in batch:kernel=avx2. If it is empty the fastest is chosen.
	Strategy string
	// Settings are more of those, each as NAME=VALUE.
	Settings []string
	tour.Options
}

// Named returns a strategy of the table, and whether there is one.
func Named(name string) (Strategy, bool) {
	all := Strategies()
	at := slices.IndexFunc(all, func(s Strategy) bool { return s.Name == name })
	if at < 0 {
		return Strategy{}, false
	}
	return all[at], true
}

// choose is the one place where a strategy is chosen. It returns no name for a count by length, whose methods run side by side.
// With isSharded it keeps to the choice that shards and old checkpoints have, which must never change.
func choose(q Question, o tour.Options, isSharded bool) (string, error) {
	needsGraphCheckpoint := q.isThroughStart() && o.Checkpoint != ""
	canBeDense := q.IsGrid() && tour.PrefersDenseSweep(q.Board) && !needsGraphCheckpoint
	switch {
	case q.needsLengths():
		return "", nil
	case q.Partial && canBeDense:
		return densePaths, nil
	case q.Partial || !q.IsGrid():
		query, err := q.Query()
		if err != nil || o.Checkpoint != "" {
			return graphSweep, err
		}
		return graph.Fastest(query).Info().Name, nil
	case q.AnyStart && !q.Board.Closed:
		return denseSweep, nil
	case isSharded:
		return tour.FastestSharded(q.Board).Info().Name, nil
	}
	return tour.Fastest(q.Board).Info().Name, nil
}

// prepare returns the strategy for a question, with its options.
func (r Request) prepare(q Question, isSharded bool) (s Strategy, o tour.Options, err error) {
	parts := strings.Split(r.Strategy, ":")
	name, settings := parts[0], slices.Concat(parts[1:], r.Settings)
	if name == "" {
		if name, err = choose(q, r.Options, isSharded || r.Confirm || len(settings) > 0); err != nil {
			return s, o, err
		}
	}
	s, isKnown := Named(name)
	switch {
	case name == "":
		s.Name = "a count by length"
		s.refusal = func(_ Question, o tour.Options) string { return noCheckpoints(o) }
		s.count = func(ctx context.Context, q Question, o tour.Options) (Answer, error) {
			return countLengths(ctx, q, "", o)
		}
	case !isKnown:
		return s, o, fmt.Errorf("there is no tour strategy %q: bench list shows them all", name)
	}
	if reason := s.refusal(q, r.Options); reason != "" {
		return s, o, fmt.Errorf("%s %s%s", s.Name, reason, suggestion(q, r.Options))
	}
	if r.Confirm && !s.hasModuli {
		return s, o, fmt.Errorf("--confirm needs --strategy frontier, on a plain grid: %s uses no moduli", s.Name)
	}
	o, err = s.withSettings(r.Options, settings)
	return s, o, err
}

// suggestion names a strategy that would take the question, if there is one.
func suggestion(q Question, o tour.Options) string {
	name, err := choose(q, o, false)
	if s, isKnown := Named(cmp.Or(name, graph.LengthSweep)); err == nil && isKnown && s.refusal(q, o) == "" {
		return "; try " + s.Name
	}
	return ""
}

func (s Strategy) withSettings(o tour.Options, settings []string) (tour.Options, error) {
	o.Params = map[string]int{}
	for _, setting := range settings {
		if text, isThreads := strings.CutPrefix(setting, "threads="); isThreads && s.Threads {
			threads, err := strconv.Atoi(text)
			o.Threads = threads
			if err != nil || threads < 1 {
				return o, fmt.Errorf("%q is not a number of threads", text)
			}
			continue
		}
		name, value, err := param.Parse(s.Name, s.Params, setting)
		if err != nil {
			return o, err
		}
		o.Params[name] = value
	}
	return o, nil
}

func zero() *big.Int { return new(big.Int) }

// Count answers a question. A strategy that is named either answers, or refuses with the reason.
func (r Request) Count(ctx context.Context, q Question) (Answer, error) {
	a, err := r.count(ctx, q, false)
	if r.Strategy != "" || !errors.Is(err, tour.ErrOtherCheckpoint) || !q.IsGrid() {
		return a, err
	}
	// The folder may be that of the strategy which an earlier release chose.
	if q.Partial {
		r.Strategy = graphSweep
	}
	return r.count(ctx, q, true)
}

func (r Request) count(ctx context.Context, q Question, isSharded bool) (Answer, error) {
	s, o, err := r.prepare(q, isSharded)
	if err != nil {
		return Answer{}, err
	}
	if !q.Partial && q.excludesWholeTours() {
		return Answer{Result: tour.Result{Tours: zero()}, By: s.Info}, nil
	}
	a, err := s.count(ctx, q, o)
	if refusal, isRefusal := errors.AsType[*tour.UnsupportedError](err); isRefusal && refusal.Try == "" {
		return Answer{}, fmt.Errorf("%w%s", err, suggestion(q, r.Options))
	}
	if err != nil {
		return Answer{}, err
	}
	if a.By.Name == "" {
		a.By = s.Info
	}
	if q.ByLength && !q.Partial && a.Tours.Sign() > 0 {
		a.ByLength = append(slices.Repeat([]*big.Int{zero()}, q.wholeLength()), a.Tours)
	}
	return a, nil
}

// Shard does part k of n of a count.
func (r Request) Shard(ctx context.Context, q Question, k, n int) (tour.Shard, error) {
	s, o, err := r.prepare(q, true)
	if err != nil {
		return tour.Shard{}, err
	}
	if s.shards == nil || q.AnyStart || q.isThroughStart() || q.ByLength || q.MaxLength != nil {
		return tour.Shard{}, errors.New("--shard divides only a count of the plain grid from one start: use --threads and --checkpoint")
	}
	return tour.CountShard(ctx, s.shards(q), q.Board, o, k, n)
}
