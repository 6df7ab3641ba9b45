package gate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/bench/internal/turns"
	"github.com/tourbench/tourbench/internal/human"
)

// A contender is one package on both sides. A side may have failed to build it, or may not have it.
type contender struct {
	importPath string
	procs      int
	sides      [2]turns.Side
	failures   [2]string
	scope      scope
}

// A scope knows which benchmarks a change can reach, once it has watched both sides run.
type scope interface {
	Watching(side int, run func())
	Reaches(benchmark string) (reached bool, reason string)
}

// A source is where a series is measured.
type source struct {
	*turns.Benchmark
	scope scope
}

// measure surveys both sides, plays their benchmarks against each other, and judges them.
func (c *Comparison) measure(ctx context.Context, contenders []contender, now turns.Clock) error {
	began := now()
	c.measured = true
	sources := c.survey(ctx, contenders, now)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	c.match()
	if len(c.sides[0].Series) == 0 && len(c.pairs) == 0 {
		c.warn("the old side has none of these benchmarks, so there is nothing to compare yet")
		return nil
	}
	if err := c.checkPairs(); err != nil {
		return err
	}

	contest := &turns.Contest{
		Budget: c.Budget - (now() - began), Rounds: c.Rounds, FirstLayout: c.FirstLayout, Sieve: c.Sieve, Repeats: c.Repeats,
		Timeout: c.Limit(), Now: now, Progress: c.Progress("comparing"),
	}
	if c.gates(record.TimeUnit) {
		contest.LostBudget = c.LostBudget
	}
	for _, p := range c.pairs {
		if p.fault() != "" {
			continue
		}
		p.match = &turns.Match{Sides: [2]*turns.Benchmark{sources[p.old].Benchmark, sources[p.new].Benchmark}, Threshold: c.threshold(p.new.Name)}
		if reached, reason := sources[p.new].scope.Reaches(p.new.Name); !reached {
			p.match.Brief, p.unchanged = true, reason
		}
		contest.Matches = append(contest.Matches, p.match)
	}
	err := contest.Play(ctx)
	if c.Interrupted = ctx.Err() != nil; c.Interrupted {
		c.warn("interrupted, so these are the rounds so far")
	} else if err != nil {
		return err
	}

	c.pairs = slices.DeleteFunc(c.pairs, func(p *pair) bool { return p.match != nil && !c.takeRounds(p) })
	if err := c.checkPairs(); err != nil {
		return err
	}
	c.noteMethods()
	families := c.families()
	c.addRows(func(row *Row, before, after []float64) {
		judgeRounds(row, before, after, families[row.Unit]*max(1, c.Repeats))
	})
	return nil
}

// survey fills both sides with what each benchmark shows in a moment.
func (c *Comparison) survey(ctx context.Context, contenders []contender, now turns.Clock) map[*record.Series]source {
	sources := map[*record.Series]source{}
	c.sides = [2]*record.Set{{}, {}}
	progress := c.Progress("surveying")
	for done, each := range contenders {
		for side, set := range c.sides {
			progress((float64(done) + float64(side)/2) / float64(len(contenders)))
			suite := &turns.Suite{Crash: each.failures[side]}
			if each.sides[side] != nil {
				each.scope.Watching(side, func() { suite = turns.Survey(ctx, each.sides[side], now, c.Limit()) })
			}
			for _, b := range suite.Benchmarks {
				s := &record.Series{ID: record.ID{Package: each.importPath, Name: b.Name, Procs: each.procs}, Failure: b.Failure, Skip: b.Skip}
				if b.Runs() {
					s.Samples = []record.Sample{b.Glance}
					store.Describe(s, nil)
				}
				set.Series = append(set.Series, s)
				sources[s] = source{b, each.scope}
			}
			if suite.Crash != "" {
				id := record.ID{Package: each.importPath, Name: "(the package)"}
				set.Series = append(set.Series, &record.Series{ID: id, Failure: suite.Crash, Whole: true})
			}
		}
	}
	return sources
}

// takeRounds moves a match's samples and faults into its pair, and reports whether the pair is still to be judged.
func (c *Comparison) takeRounds(p *pair) bool {
	m := p.match
	p.method = m.Method()
	if p.unchanged != "" && !m.Brief {
		c.warn("%s seemed to differ, and so was timed in full, though %s", p.label, p.unchanged)
		p.unchanged = ""
	}
	if len(m.Rounds) == 0 {
		p.method = "one glance"
	}
	for side, s := range [2]*record.Series{p.old, p.new} {
		switch fault := m.Faults[side]; {
		case fault != nil && fault.Kind == turns.Skipped:
			s.Skip = cmp.Or(fault.Message, "it gave no reason")
		case fault != nil:
			s.Failure = cmp.Or(fault.Message, "the benchmark reported a failure")
		case len(m.Rounds) > 0:
			s.Samples = m.Samples(side)
			store.Describe(s, nil)
		}
	}
	return !c.leaveOut(p)
}

// noteMethods names the benchmarks that could not be measured in the best way.
func (c *Comparison) noteMethods() {
	var reasons []string
	labels := map[string][]string{}
	note := func(reason string, p *pair) {
		if labels[reason] == nil {
			reasons = append(reasons, reason)
		}
		labels[reason] = append(labels[reason], p.label)
	}
	for _, p := range c.pairs {
		switch {
		case p.match == nil || p.fault() != "" || p.unchanged != "":
		case len(p.match.Rounds) < stats.LeastRounds && !c.Interrupted:
			note(fmt.Sprintf("the budget ended before %d rounds of", stats.LeastRounds), p)
		case p.match.Crowded():
			note("other programs kept cores from the threads of these, so their times are estimates, with wider intervals", p)
		case p.match.Reason() != "":
			note("measured one side at a time, which is noisier, as "+p.match.Reason(), p)
		}
	}
	for _, reason := range reasons {
		c.warn("%s: %s", reason, human.Some(labels[reason]))
	}
}

// judgeRounds judges values that were taken in pairs.
func judgeRounds(row *Row, before, after []float64, family int) {
	m := row.pair.match
	if len(before) != len(after) || slices.Contains(before, 0) || slices.Contains(after, 0) {
		row.judge(stats.Unpaired(after, before, stats.Alpha/float64(family)))
		return
	}
	observed := make([]stats.Observation, len(before))
	for round := range before {
		cost := row.asCost(stats.Exactly(after[round] / before[round]))
		observed[round] = stats.Observation{Ratio: cost.Value, Layout: row.pair.new.Samples[round].Layout}
	}
	found := stats.Question{Threshold: row.Threshold, Rows: family}.Look(observed)
	if row.Role == record.Time && len(m.Rounds) > 0 {
		found = m.Look(family)
	}
	row.Ratio, row.Verdict, row.Regression = row.asCost(found.Ratio), found.Verdict, found.Regression
	if row.Role != record.Count {
		row.Old, row.New = typical(before, after)
	}
}

// typical returns the geometric mean of each side over the same rounds: those that the ratio is taken from.
func typical(before, after []float64) (old, current float64) {
	rounds := make([][2]float64, len(before))
	for i := range rounds {
		rounds[i] = [2]float64{before[i], after[i]}
	}
	slices.SortFunc(rounds, func(a, b [2]float64) int { return cmp.Compare(a[1]/a[0], b[1]/b[0]) })
	trimmed := stats.Trimmed(len(rounds))
	var logs [2][]float64
	for _, round := range rounds[trimmed : len(rounds)-trimmed] {
		for side, value := range round {
			logs[side] = append(logs[side], math.Log(value))
		}
	}
	return math.Exp(stat.Mean(logs[0], nil)), math.Exp(stat.Mean(logs[1], nil))
}
