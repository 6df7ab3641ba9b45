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
	"sync"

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

// Count answers a question. A strategy that is named either answers, or refuses with the reason.
func (r Request) Count(ctx context.Context, question Question) (Answer, error) {
	q := pose(question, r.Options)
	chosen, err := r.chosen(q, false)
	if err != nil {
		return Answer{}, err
	}
	if len(chosen) > 1 {
		return r.countSideBySide(ctx, chosen, q)
	}
	a, err := r.countBy(ctx, chosen[0], q)
	if r.Strategy != "" || !errors.Is(err, tour.ErrOtherCheckpoint) {
		return a, err
	}
	// The folder may be that of a strategy which an earlier release chose.
	for _, name := range []string{"frontier", "frontier-map", "lookahead", graphSweepName} {
		s, _ := Named(name)
		if s.refuses(q) != "" {
			continue
		}
		if a, err := r.countBy(ctx, s, q); !isForAnother(err) {
			return a, err
		}
	}
	return a, err
}

// isForAnother is true of an error that only says that the count, or its checkpoint, is not for that strategy.
func isForAnother(err error) bool {
	_, isRefusal := errors.AsType[*tour.UnsupportedError](err)
	return isRefusal || errors.Is(err, tour.ErrOtherCheckpoint)
}

// prepare checks that a strategy takes a question, and returns it with the strategy's settings.
func (r Request) prepare(s Strategy, q *posed) (_ *posed, err error) {
	if reason := s.refuses(q); reason != "" {
		return nil, withAdvice(fmt.Errorf("%s %s", s.Name, reason), s, q)
	}
	own := *q
	own.Options, err = s.withSettings(q.Options, slices.Concat(strings.Split(r.Strategy, ":")[1:], r.Settings))
	return &own, err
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

func (r Request) countBy(ctx context.Context, s Strategy, q *posed) (Answer, error) {
	q, err := r.prepare(s, q)
	if err != nil {
		return Answer{}, err
	}
	if !q.Partial && q.excludesWholeTours() {
		return Answer{Result: tour.Result{Tours: new(big.Int)}, By: s.Info}, nil
	}
	a, err := s.count(ctx, q)
	if refusal, isRefusal := errors.AsType[*tour.UnsupportedError](err); isRefusal && refusal.Try == "" {
		return Answer{}, withAdvice(err, s, q)
	}
	if err != nil {
		return Answer{}, err
	}
	a.By = s.Info
	if q.ByLength && !q.Partial && a.Tours.Sign() > 0 { // all have one length
		for range q.wholeLength() {
			a.ByLength = append(a.ByLength, new(big.Int))
		}
		a.ByLength = append(a.ByLength, a.Tours)
	}
	return a, nil
}

// countSideBySide returns the first answer. Only the first strategy reports its progress.
func (r Request) countSideBySide(ctx context.Context, all []Strategy, q *posed) (Answer, error) {
	if _, err := r.prepare(all[0], q); err != nil {
		return Answer{}, err
	}
	if _, err := q.lengths(); err != nil {
		return Answer{}, err
	}
	racing, stop := context.WithCancel(ctx)
	defer stop()
	answers, errs := make(chan Answer, len(all)), make([]error, len(all))
	var counts sync.WaitGroup
	for i, s := range all {
		own := *q
		if i > 0 {
			own.Progress = nil
		}
		counts.Go(func() {
			a, err := r.countBy(racing, s, &own)
			if err != nil {
				errs[i] = fmt.Errorf("%s: %w", s.Name, err)
				return
			}
			answers <- a
			stop()
		})
	}
	counts.Wait()
	if len(answers) == 0 {
		return Answer{}, cmp.Or(ctx.Err(), errors.Join(errs...))
	}
	return <-answers, nil
}

// Shard does part k of n of a count.
func (r Request) Shard(ctx context.Context, question Question, k, n int) (tour.Shard, error) {
	q := pose(question, r.Options)
	isOneCount := q.IsGrid() && !q.AnyStart && !q.isThroughStart() && !q.ByLength && q.MaxLength == nil
	if !isOneCount {
		return tour.Shard{}, errors.New("--shard divides only a count of the plain grid from one start: use --threads and --checkpoint")
	}
	chosen, err := r.chosen(q, true)
	if err != nil {
		return tour.Shard{}, err
	}
	s := chosen[0]
	if q, err = r.prepare(s, q); err != nil {
		return tour.Shard{}, err
	}
	if !s.hasShards {
		return tour.Shard{}, fmt.Errorf("%s has no shards: use --threads and --checkpoint, or try frontier", s.Name)
	}
	return s.shard(ctx, q, k, n)
}
