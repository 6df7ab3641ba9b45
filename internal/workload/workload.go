// Package workload is the body of every benchmark: one call of a strategy on a board or a walk,
// with its answer checked. Go benchmarks, bench run and bench tune all time this same body.
package workload

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/big"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/enumerators/verify"
	"github.com/tourbench/tourbench/internal/runfile"
)

// A Workload is a board or a walk, with the answer that every timed call must give.
type Workload struct {
	runfile.Workload
	Board tour.Board
	Rule  queen.Rule
	Terms int // the limit of a walk; 0 if it ends in a trap

	entry string // a walk's in the OEIS
	tours *big.Int
	walk  queen.Walk
}

// ForBoard returns the workload of counting b.
func ForBoard(b tour.Board) *Workload {
	name := strings.NewReplacer(" ", "-", ",", ".").Replace(b.String())
	if len(name) > 40 {
		name = fmt.Sprintf("%dx%d-%.4x", b.Rows, b.Cols, sha256.Sum256([]byte(name)))
	}
	w := &Workload{Workload: runfile.Workload{Kind: runfile.Tour, Name: name}, Board: b}
	if name == fmt.Sprintf("%dx%[1]d", b.Rows) {
		w.Side = b.Rows
	}
	return w
}

// ForWalk returns the workload of a published walk, such as A336402. An endless one takes a number of terms, as in A330979:1000000.
func ForWalk(name string) (*Workload, error) {
	id, limit, limited := strings.Cut(strings.ToUpper(name), ":")
	published, err := Published(id)
	if err != nil {
		return nil, err
	}
	w := &Workload{Workload: runfile.Workload{Kind: runfile.Walk, Name: id}, Rule: published.Rule, entry: id}
	if !published.Trapped {
		w.Terms = published.Terms
	}
	if limited {
		if w.Terms, err = strconv.Atoi(limit); err != nil || w.Terms < 2 || published.Trapped {
			return nil, fmt.Errorf("%q is not a walk: only an endless one takes a number of terms, as in A330979:1000000", name)
		}
		w.Name = fmt.Sprintf("%s-%d", id, w.Terms)
	}
	return w, nil
}

// Published returns a walk by its number in the OEIS.
func Published(id string) (known.Walk, error) {
	var ids []string
	for _, w := range known.Walks() {
		if strings.EqualFold(w.ID, id) {
			return w, nil
		}
		ids = append(ids, w.ID)
	}
	return known.Walk{}, fmt.Errorf("there is no walk %q: choose from %s", id, strings.Join(slices.Compact(ids), ", "))
}

// Prepare finds the answer. Where none is published it comes from a strategy that is not among
// those to be timed, or else from two strategies that agree.
func (w *Workload) Prepare(ctx context.Context, timed []string, progress func(float64)) error {
	if w.Kind == runfile.Walk {
		return w.prepareWalk(ctx)
	}
	if published, ok := known.Tours(w.Board); ok {
		w.tours, w.Answer, w.Check = published.Tours, published.Tours.String(), "published in "+published.Source
		return nil
	}
	references := []string{tour.Fastest(w.Board).Info().Name}
	if slices.Contains(timed, references[0]) {
		references = append(references, map[string]string{"frontier": "frontier-map", "lookahead": "bytegrid"}[references[0]])
	}
	for _, name := range references {
		result, err := tour.Named(name).Count(ctx, w.Board, tour.Options{Threads: runtime.GOMAXPROCS(0), Progress: progress})
		if err != nil {
			return fmt.Errorf("cannot cross-check %s: %w", w.Name, err)
		}
		if w.tours != nil && w.tours.Cmp(result.Tours) != 0 {
			return fmt.Errorf("%s disagree on %s: %w", strings.Join(references, " and "), w.Name, ErrWrong)
		}
		w.tours = result.Tours
	}
	w.Answer, w.Check = w.tours.String(), "cross-checked by "+strings.Join(references, " and ")
	return nil
}

func (w *Workload) prepareWalk(ctx context.Context) (err error) {
	options := queen.Options{Terms: w.Terms}
	if w.walk, err = queen.Fastest().Walk(ctx, w.Rule, options); err != nil {
		return err
	}
	w.Answer = strconv.Itoa(len(w.walk.Terms))
	for _, published := range known.Walks() {
		if published.ID == w.entry && (published.Trapped || published.Terms == w.Terms) {
			w.Check = "published in " + w.entry
			return wrong(published.Check(w.walk))
		}
	}
	second, err := queen.Named("queen-sieve").Walk(ctx, w.Rule, options)
	if err != nil {
		return err
	}
	w.Check = "cross-checked by queen-sieve and " + queen.Fastest().Info().Name
	return wrong(verify.SameWalk(second, w.walk))
}

// ErrWrong marks a wrong answer.
var ErrWrong = errors.New("wrong answer")

func wrong(difference error) error {
	if difference == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrWrong, difference)
}

// Call runs c once on a prepared workload, and returns its work if the answer is right.
func (w *Workload) Call(ctx context.Context, c *Contender) (work uint64, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	if w.Kind == runfile.Walk {
		got, err := c.Walker.Walk(ctx, w.Rule, queen.Options{Terms: w.Terms})
		if err != nil {
			return 0, err
		}
		return got.Examined, wrong(verify.SameWalk(got, w.walk))
	}
	got, err := c.Counter.Count(ctx, w.Board, c.Options)
	if err == nil && (got.Tours == nil || got.Tours.Cmp(w.tours) != 0) {
		err = wrong(fmt.Errorf("%v tours on %s, want %v", got.Tours, w.Name, w.tours))
	}
	return got.Work, err
}

// Caller returns Call in the form that a profiler takes.
func (w *Workload) Caller(c *Contender) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := w.Call(ctx, c)
		return err
	}
}
