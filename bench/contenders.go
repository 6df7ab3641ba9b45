package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/enumerators/verify"
	"github.com/tourbench/tourbench/internal/external"
	"github.com/tourbench/tourbench/internal/verdict"
	"github.com/tourbench/tourbench/internal/workload"
)

const (
	programTimeout = time.Minute
	// tinyTimeout is for a program on the boards of the verification, which take milliseconds.
	tinyTimeout = 10 * time.Second
)

// A contender is a strategy in a run, with what the run has learned of it.
type contender struct {
	*workload.Contender
	program *external.Program
	named   bool    // the user asked for it by name
	failure string  // once set, it is neither timed nor shown with a time
	startup float64 // of a program, in seconds
	pace    pace
}

// chooseContenders returns the built-in strategies that cfg names, from the plainest, and then the user's own.
func chooseContenders(cfg Config) ([]*contender, error) {
	programs := map[string]*external.Program{}
	counters := slices.Clone(cfg.Counters)
	for _, spec := range cfg.Programs {
		program, err := external.Parse(spec)
		if err != nil {
			return nil, err
		}
		programs[program.Info().Name], counters = program, append(counters, program)
	}
	builtin, own := workload.Builtin(), workload.Contenders(counters, cfg.Walkers)
	all := slices.Concat(builtin, own)
	rank := map[string]int{}
	for i, c := range all {
		if _, taken := rank[c.Name]; taken || c.Name == "" {
			return nil, fmt.Errorf("the name %q is empty or taken: give each strategy its own", c.Name)
		}
		if rank[c.Name] = i; c.Counter != nil && c.Counter.Info().Threads {
			c.Options.Threads = cfg.Threads
		}
	}
	var chosen []*contender
	add := func(c *workload.Contender, named bool) {
		if !slices.ContainsFunc(chosen, func(other *contender) bool { return other.Label == c.Label }) {
			chosen = append(chosen, &contender{Contender: c, program: programs[c.Name], named: named})
		}
	}
	for _, label := range cfg.Strategies {
		c, err := workload.Find(all, label)
		if err != nil {
			return nil, err
		}
		add(c, true)
	}
	if len(cfg.Strategies) == 0 {
		for _, c := range builtin {
			add(c, false)
		}
	}
	for _, c := range own {
		if program := programs[c.Name]; program != nil {
			c.ChildCPU = program.CPU
		}
		add(c, true)
	}
	slices.SortStableFunc(chosen, func(a, b *contender) int { return rank[a.Name] - rank[b.Name] })
	return chosen, nil
}

// qualify verifies a contender and takes its pace. Nothing is timed that has not passed.
func (c *contender) qualify(ctx context.Context, timeout time.Duration) error {
	if c.program != nil {
		c.program.Timeout = cmp.Or(timeout, tinyTimeout)
		defer func() { c.program.Timeout = cmp.Or(timeout, programTimeout) }()
	}
	if report := c.Verify(ctx, verify.Quick); len(report.Failures) > 0 {
		return fmt.Errorf("failed verification on %w", report.Failures[0])
	}
	if c.program != nil {
		var starts []float64
		for range 9 {
			began := time.Now()
			if _, err := c.program.Count(ctx, size(1, 1), tour.Options{}); err != nil {
				return err
			}
			starts = append(starts, time.Since(began).Seconds())
		}
		c.startup = verdict.Median(starts, verdict.Alpha).Value
	}
	return c.takePace(ctx)
}
