package workload

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/enumerators/verify"
	"github.com/tourbench/tourbench/internal/runfile"
)

// A Contender is a strategy with its settings. It has a Counter or a Walker.
type Contender struct {
	Label   string // the strategy's name, and any settings: lookahead:threads=2
	Name    string
	Counter tour.Strategy
	Walker  queen.Strategy
	Options tour.Options
	Tree    tour.Tree
	// ChildCPU is set for an external program, and gives the CPU time that it has used.
	ChildCPU func() time.Duration
}

// Contenders wraps strategies, the counters first.
func Contenders(counters []tour.Strategy, walkers []queen.Strategy) []*Contender {
	var all []*Contender
	for _, s := range counters {
		info := s.Info()
		all = append(all, &Contender{Label: info.Name, Name: info.Name, Counter: s, Tree: info.Tree})
	}
	for _, s := range walkers {
		all = append(all, &Contender{Label: s.Info().Name, Name: s.Info().Name, Walker: s})
	}
	return all
}

// Builtin returns a contender for every built-in strategy.
func Builtin() []*Contender { return Contenders(tour.Strategies(), queen.Strategies()) }

// UnknownStrategy returns the error for a name that is not that of the kind of strategy wanted.
func UnknownStrategy(kind, name string) error {
	return fmt.Errorf("there is no %s %q: bench list shows them all", kind, name)
}

// Find returns the contender with a label: a name from all, then any settings, each as :KEY=N.
// The keys are threads and the strategy's parameters.
func Find(all []*Contender, label string) (*Contender, error) {
	if i := slices.IndexFunc(all, func(c *Contender) bool { return c.Label == label }); i >= 0 {
		return all[i], nil
	}
	parts := strings.Split(label, ":")
	i := slices.IndexFunc(all, func(c *Contender) bool { return c.Label == parts[0] })
	if i < 0 {
		return nil, UnknownStrategy("strategy", parts[0])
	}
	c := *all[i]
	c.Label, c.Options.Params = label, map[string]int{}
	for _, setting := range parts[1:] {
		key, text, _ := strings.Cut(setting, "=")
		switch value, err := strconv.Atoi(text); {
		case err != nil || value < 1 || c.Counter == nil:
			return nil, fmt.Errorf("%q is not a setting of %s: write one as in lookahead:threads=2", setting, c.Name)
		case key == "threads" && c.Counter.Info().Threads:
			c.Options.Threads = value
		default:
			c.Options.Params[key] = value
		}
	}
	return &c, c.Counter.Info().CheckParams(c.Options.Params)
}

// Verify runs the suite on the contender, with its parameters.
func (c *Contender) Verify(ctx context.Context, effort verify.Effort) verify.Report {
	if c.Walker != nil {
		return verify.Walks(ctx, c.Walker, effort)
	}
	return verify.Tours(ctx, tuned{c.Counter, c.Options.Params}, effort)
}

type tuned struct {
	tour.Strategy
	params map[string]int
}

func (t tuned) Count(ctx context.Context, b tour.Board, o tour.Options) (tour.Result, error) {
	o.Params = t.params
	return t.Strategy.Count(ctx, b, o)
}

// Solves reports whether the workload is of the contender's problem.
func (c *Contender) Solves(w *Workload) bool { return (c.Walker != nil) == (w.Kind == runfile.Walk) }

// Supports returns nil if the contender can do a workload that it Solves.
func (c *Contender) Supports(w *Workload) error {
	if c.Walker != nil {
		return c.Walker.Supports(w.Rule)
	}
	return c.Counter.Supports(w.Board)
}

// Entry returns an entry for the contender, with no samples yet.
func (c *Contender) Entry() *runfile.Entry {
	return &runfile.Entry{Strategy: c.Label, Tree: string(c.Tree), Threads: max(1, c.Options.Threads), External: c.ChildCPU != nil}
}

// Typical returns a workload on which the contender takes from milliseconds to a fraction of a second.
func (c *Contender) Typical() *Workload {
	if c.Walker != nil {
		w, _ := ForWalk("A336446")
		return w
	}
	switch c.Tree {
	case tour.Frontier:
		return ForBoard(tour.Board{Rows: 11, Cols: 11})
	case tour.Lookahead:
		return ForBoard(tour.Board{Rows: 7, Cols: 7})
	case tour.Split:
		return ForBoard(tour.Board{Rows: 6, Cols: 7})
	default:
		return ForBoard(tour.Board{Rows: 5, Cols: 6})
	}
}
